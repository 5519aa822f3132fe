"""A project as a flat set of items, which can be compared and merged one by one."""

import hashlib
import json
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from reibun.dataset import KIND_NAMES, DataKind, Dataset
from reibun.entities import as_entities
from reibun.examples import as_example
from reibun.formats.notes import quoted
from reibun.settings import Settings
from reibun.thesaurus import Thesaurus


class Key(NamedTuple):
    """An example, an entity type, one of its values, the thesaurus, or a setting that is not the default."""

    kind: DataKind
    name: str = ""
    value: str = ""


Items = dict[Key, Any]
Digests = dict[Key, str]


def items_of(dataset: Dataset) -> Items:
    items: Items = {Key("examples", example.id): example.to_dict() for example in dataset.examples}
    for name, entity in dataset.entities.items():
        items[Key("entities", name)] = entity.model_dump(mode="json", exclude={"values"})
        for value, synonyms in entity.values.items():
            items[Key("entities", name, value)] = list(dict.fromkeys(synonyms))
    if dataset.thesaurus is not None:
        items[Key("thesaurus")] = dataset.thesaurus.to_tree()
    if dataset.settings is not None:
        for name, setting in dataset.settings.model_dump(exclude_defaults=True).items():
            items[Key("settings", name)] = setting
    return items


def dataset_of(items: Items) -> Dataset:
    """In an order that follows from the content alone, so that a change shows as a small diff."""
    examples = [as_example(items[key]) for key in of_kinds(items, ["examples"])]
    examples.sort(key=lambda example: (example.intents or (), example.text.casefold(), example.id))
    entities: dict[str, Any] = {}
    for key in sorted(of_kinds(items, ["entities"])):
        entity = entities.setdefault(key.name, {"values": {}})
        if key.value:
            entity["values"][key.value] = items[key]
        else:
            entity |= items[key]
    tree = items.get(Key("thesaurus"))
    return Dataset(
        examples,
        as_entities(entities),
        Thesaurus.from_tree(tree) if tree else None,
        settings=Settings.model_validate({key.name: items[key] for key in of_kinds(items, ["settings"])}),
    )


def of_kinds(items: Mapping[Key, Any], kinds: Collection[DataKind]) -> Items:
    return {key: item for key, item in items.items() if key.kind in kinds}


def digests_of(items: Items) -> Digests:
    return {
        key: hashlib.blake2b(json.dumps(item, sort_keys=True).encode(), digest_size=8).hexdigest()
        for key, item in items.items()
    }


def differing(one: Digests, other: Digests) -> set[Key]:
    return {key for key, _ in one.items() ^ other.items()}


class Change(NamedTuple):
    """What happens to one item."""

    sign: str
    kind: DataKind
    title: str

    def __str__(self) -> str:
        return f"{self.sign} {self.title}"


def changes(before: Items, after: Items, keys: Collection[Key]) -> list[Change]:
    found = [
        Change(
            "+" if key not in before else "-" if key not in after else "~",
            key.kind,
            _title(key, after.get(key, before.get(key))),
        )
        for key in keys
    ]
    return sorted(found, key=lambda change: (list(KIND_NAMES).index(change.kind), change.title))


def _title(key: Key, item: Any) -> str:
    if key.kind == "examples":
        return f"example {quoted(item['text'])}"
    if key.kind == "entities":
        return f"{key.name} value {quoted(key.value)}" if key.value else f"{key.name} entity type"
    return f"setting {key.name}" if key.name else "thesaurus"
