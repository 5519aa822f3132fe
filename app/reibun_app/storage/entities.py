"""Stored entity types. Each value is a row, so that editing one costs the same in a list of any length."""

import json
from collections.abc import Iterable, Mapping

from reibun.entities import EntityType
from reibun_app.errors import NotFoundError
from reibun_app.storage.schema import entity_types, entity_values
from reibun_app.storage.versions import Changes, Draft, Rows, Snapshot, document_of, key_of

Values = Mapping[str, tuple[str, ...]]


def load(snapshot: Snapshot) -> dict[str, EntityType]:
    return {name: get(snapshot, name) for name in names(snapshot)}


def names(snapshot: Snapshot) -> list[str]:
    return sorted(snapshot.connection.scalars(snapshot.select(entity_types, "key")))


def get(snapshot: Snapshot, name: str) -> EntityType:
    """With its values in sorted order, so that nothing built from it depends on the order of writes."""
    options = _options(snapshot, name)
    rows = snapshot.documents(entity_values, entity_values.c.entity == name)
    return options.model_copy(update={"values": dict(sorted(map(value_of, rows)))})


def value_of(document: str) -> tuple[str, tuple[str, ...]]:
    value, synonyms = json.loads(document)
    return value, tuple(synonyms)


def put(draft: Draft, name: str, entity: EntityType) -> Changes:
    """Store a type instead of the one of that name. The changes count its values."""
    _put_options(draft, name, entity)
    return draft.store(entity_values, _rows(name, entity.values), replacing=entity_values.c.entity == name)


def replace_all(draft: Draft, entities: Mapping[str, EntityType]) -> Changes:
    changes = [remove(draft, name) for name in names(draft) if name not in entities]
    changes += [put(draft, name, entity) for name, entity in entities.items()]
    return sum(changes, Changes())


def merge(draft: Draft, entities: Mapping[str, EntityType]) -> Changes:
    """Add values, synonyms and patterns to the stored ones, and set the options that are given."""
    return sum((_merge_type(draft, name, entity) for name, entity in entities.items()), Changes())


def _merge_type(draft: Draft, name: str, entity: EntityType) -> Changes:
    if draft.find(entity_types, name) is None:
        return put(draft, name, entity)
    stored = get(draft, name)
    options = entity.model_dump(exclude={"values", "patterns"}, exclude_unset=True)
    options["patterns"] = _union(stored.patterns, entity.patterns)
    _put_options(draft, name, stored.model_copy(update=options))
    values = {value: _union(stored.values.get(value, ()), more) for value, more in entity.values.items()}
    return draft.store(entity_values, _rows(name, values))


def edit(draft: Draft, name: str, values: Values, removed: Iterable[str] = ()) -> Changes:
    """Remove some values, then give others exactly these synonyms."""
    _options(draft, name)
    changes = draft.remove(entity_values, [key_of(name, value) for value in removed])
    return changes + draft.store(entity_values, _rows(name, values))


def remove(draft: Draft, name: str) -> Changes:
    _options(draft, name)
    draft.remove(entity_types, [name])
    return draft.store(entity_values, {}, replacing=entity_values.c.entity == name)


def _options(snapshot: Snapshot, name: str) -> EntityType:
    document = snapshot.find(entity_types, name)
    if document is None:
        raise NotFoundError(f"The project has no entity type {name!r}. Create it with PUT.")
    return EntityType.model_validate({"values": {}, **json.loads(document)})


def _put_options(draft: Draft, name: str, entity: EntityType) -> None:
    document = document_of(entity.model_dump(mode="json", exclude={"values"}, exclude_defaults=True))
    draft.store(entity_types, {name: {"document": document}})


def _rows(name: str, values: Values) -> Rows:
    return {
        key_of(name, value): {"document": document_of([value, _union(synonyms)]), "entity": name}
        for value, synonyms in values.items()
    }


def _union(*lists: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(phrase for phrases in lists for phrase in phrases))
