"""Stored examples."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from reibun.examples import Example, settle
from reibun.tokens import words_of
from reibun_app.errors import ConflictError, NotFoundError
from reibun_app.storage.provenance import labelling_job
from reibun_app.storage.schema import example_tags, examples
from reibun_app.storage.versions import Changes, Condition, Draft, Snapshot, chunks, document_of


@dataclass(frozen=True, slots=True)
class Search:
    """What an example must have, all of it, to be found."""

    text: str | None = None
    intent: str | None = None
    label: str | None = None
    machine_labelled: bool | None = None
    job: str | None = None


def stream(snapshot: Snapshot) -> Iterator[Example]:
    """The documents are read now, and each is let go once it is parsed."""
    documents = deque(snapshot.documents(examples))
    return (Example.model_validate_json(documents.popleft()) for _ in range(len(documents)))


class Unparsed(Sequence[Example]):
    """Each look-up makes a new object."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._documents = snapshot.documents(examples)

    def __len__(self) -> int:
        return len(self._documents)

    def __getitem__(self, place: Any) -> Any:
        found, parse = self._documents[place], Example.model_validate_json
        return list(map(parse, found)) if isinstance(place, slice) else parse(found)


def get(snapshot: Snapshot, example_id: str) -> Example:
    document = snapshot.find(examples, example_id)
    if document is None:
        raise NotFoundError(f"There is no example {example_id!r}. An example's id changes with its words.")
    return Example.model_validate_json(document)


def find(snapshot: Snapshot, ids: Sequence[str]) -> dict[str, Example]:
    """Those of these ids that are stored."""
    documents = (
        each for some in chunks(ids) for each in snapshot.documents(examples, examples.c.key.in_(some))
    )
    return {example.id: example for example in map(Example.model_validate_json, documents)}


def page(snapshot: Snapshot, search: Search, *, offset: int, limit: int) -> tuple[list[Example], int]:
    """Some of the examples that are found, oldest first, and the number of them all."""
    conditions = _conditions(search)
    query = snapshot.select(examples, "document").where(*conditions).order_by(examples.c.id)
    documents = snapshot.connection.scalars(query.offset(offset).limit(limit))
    return list(map(Example.model_validate_json, documents)), snapshot.count(examples, *conditions)


def names_in_use(snapshot: Snapshot, kind: str) -> dict[str, int]:
    """For each `intent` or `label`, how many examples have it."""
    query = sa.select(example_tags.c.name, sa.func.count()).join(examples).group_by(example_tags.c.name)
    rows = snapshot.connection.execute(query.where(snapshot.holds(examples), example_tags.c.kind == kind))
    return dict(sorted((name, count) for name, count in rows))


def save(draft: Draft, given: Iterable[Example], *, replace: bool = False) -> Changes:
    """Store examples over those with the same ids or, with `replace`, instead of all."""
    given = list(given)
    in_order = {example.id: example for example in given}
    # Only where needed: its sort keeps all other threads waiting.
    if len(in_order) < len(given):
        in_order |= settle(given)
    rows = {
        key: {"document": document_of(example.to_dict()), "words": searchable(example.text)}
        for key, example in in_order.items()
    }
    changes = draft.store(examples, rows, replacing=sa.true() if replace else None)
    _tag(draft, in_order)
    return changes


def change(draft: Draft, example_id: str, example: Example) -> None:
    get(draft, example_id)
    if example.id != example_id:
        if draft.find(examples, example.id) is not None:
            raise ConflictError(
                f"The example {example.id!r} already has these words. Change that one, or delete it first."
            )
        draft.remove(examples, [example_id])
    save(draft, [example])


def remove(draft: Draft, example_id: str) -> None:
    get(draft, example_id)
    draft.remove(examples, [example_id])


def remove_found(draft: Draft, search: Search) -> Changes:
    keys = draft.connection.scalars(draft.select(examples, "key").where(*_conditions(search))).all()
    return draft.remove(examples, keys)


def has_tag(kind: str, *conditions: Condition) -> Condition:
    return sa.exists().where(
        example_tags.c.example_id == examples.c.id, example_tags.c.kind == kind, *conditions
    )


def searchable(text: str) -> str:
    return " ".join(words_of(text))


def _conditions(search: Search) -> list[Condition]:
    conditions: list[Condition] = [
        has_tag(kind, example_tags.c.name == name)
        for kind, name in (("intent", search.intent), ("label", search.label), ("job", search.job))
        if name is not None
    ]
    if search.machine_labelled is not None:
        conditions.append(has_tag("job") if search.machine_labelled else ~has_tag("job"))
    if search.text:
        conditions.append(examples.c.words.contains(searchable(search.text), autoescape=True))
    return conditions


def _tag(draft: Draft, saved: Mapping[str, Example]) -> None:
    untagged = ~sa.exists().where(example_tags.c.example_id == examples.c.id)
    query = draft.select(examples, "id", "key").where(examples.c.added == draft.revision, untagged)
    for rows in chunks(draft.connection.execute(query).all()):
        tags = [
            {"example_id": row_id, "kind": kind, "name": name}
            for row_id, key in rows
            if key in saved
            for kind, name in _tags_of(saved[key])
        ]
        if tags:
            draft.connection.execute(example_tags.insert(), tags)


def _tags_of(example: Example) -> set[tuple[str, str]]:
    labels = {("label", span.label) for span in example.spans or ()}
    job = labelling_job(example)
    return labels | ({("job", job)} if job else set()) | {("intent", name) for name in example.intents or ()}
