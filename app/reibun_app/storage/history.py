"""A project's past: its revisions, what they changed, and going back to one."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic_core import from_json

from reibun.dataset import KIND_NAMES, DataKind
from reibun_app.errors import NotFoundError
from reibun_app.storage import datasets, schema
from reibun_app.storage.schema import revisions
from reibun_app.storage.versions import Changes, Draft, Snapshot

Kind = Literal["settings", "examples", "entity_types", "entity_values", "thesaurus_rows"]


@dataclass(frozen=True, slots=True)
class Counts:
    added: int
    changed: int
    removed: int


@dataclass(frozen=True, slots=True)
class Revision:
    """One write."""

    number: int
    action: str
    author: str | None
    created_at: datetime
    changes: dict[Kind, Counts]


@dataclass(frozen=True, slots=True)
class Difference:
    """An item in two revisions. It is null in one that doesn't have it."""

    kind: Kind
    name: str
    before: Any
    after: Any


def past(project: Snapshot, number: int) -> Snapshot:
    query = revisions.select().where(
        revisions.c.project_id == project.project_id, revisions.c.number == number
    )
    if number != 0 and project.connection.execute(query).first() is None:
        raise NotFoundError(
            f"The project has no revision {number}. GET /projects/{{project}}/revisions lists those it has."
        )
    return project.at(number)


def page(project: Snapshot, offset: int, limit: int) -> tuple[list[Revision], int]:
    """Some of the revisions, newest first, and the number of them all."""
    connection, own = project.connection, revisions.c.project_id == project.project_id
    query = revisions.select().where(own).order_by(revisions.c.number.desc())
    rows = connection.execute(query.offset(offset).limit(limit)).all()
    changes: defaultdict[int, dict[Any, Counts]] = defaultdict(dict)
    for table in schema.VERSIONED if rows else ():
        for number, *counts in connection.execute(_counts(project, table, rows[-1].number, rows[0].number)):
            changes[number][table.name] = Counts(*counts)
    found = [
        Revision(row.number, row.action, row.author, row.created_at, changes[row.number]) for row in rows
    ]
    return found, connection.execute(sa.select(sa.func.count()).where(own)).scalar_one()


def differences(before: Snapshot, after: Snapshot) -> list[tuple[Any, str, str | None, str | None]]:
    """The kind and name of each item that differs, and its two documents, which `parsed` reads."""
    found = []
    for table in schema.VERSIONED:
        old, new = _only_in(before, after, table), _only_in(after, before, table)
        for key, (name, _) in (new | old).items():
            first, second = (side[key][1] if key in side else None for side in (old, new))
            if first != second:
                found.append((table.name, name, first, second))
    return found


def parsed(kind: Kind, name: str, before: str | None, after: str | None) -> Difference:
    return Difference(kind, name, before and from_json(before), after and from_json(after))


def summary(before: Snapshot, after: Snapshot) -> dict[Kind, Counts]:
    sides: defaultdict[Kind, list[tuple[bool, bool]]] = defaultdict(list)
    for kind, _, old, new in differences(before, after):
        sides[kind].append((old is not None, new is not None))
    cases = (False, True), (True, True), (True, False)
    return {kind: Counts(*map(pairs.count, cases)) for kind, pairs in sides.items()}


def roll_back(draft: Draft, number: int) -> dict[DataKind, Changes]:
    content = replace(datasets.load(past(draft, number)), declared=frozenset(KIND_NAMES))
    return datasets.save(draft, content, replace=True)


def _counts(project: Snapshot, table: sa.Table, first: int, last: int) -> sa.Select[*tuple[Any, ...]]:
    """For each revision, how many keys came, both came and went, and went."""
    events = sa.union_all(
        *(
            sa.select(column.label("number"), table.c.key, sa.literal_column(sign).label("sign")).where(
                table.c.project_id == project.project_id,
                column.between(first, last),
                table.c.removed.is_distinct_from(table.c.added),
            )
            for column, sign in ((table.c.added, "1"), (table.c.removed, "-1"))
        )
    ).subquery()
    net = sa.func.sum(events.c.sign).label("net")
    keys = sa.select(events.c.number, net).group_by(events.c.number, events.c.key).subquery()
    counts = (sa.func.count().filter(keys.c.net == sign) for sign in (1, 0, -1))
    return sa.select(keys.c.number, *counts).group_by(keys.c.number)


def _only_in(this: Snapshot, other: Snapshot, table: sa.Table) -> dict[str, tuple[str, str]]:
    """By key, the name and the document of each row that one revision has and the other hasn't."""
    if this.revision > other.revision:
        is_missing = table.c.added.between(other.revision + 1, this.revision)
    else:
        is_missing = table.c.removed.between(this.revision + 1, other.revision)
    name = table.c.get("entity", sa.literal("") if table is schema.thesaurus_rows else table.c.key)
    query = sa.select(table.c.id, table.c.key, name.label("name"), table.c.document)
    rows = this.connection.execute(query.where(this.holds(table), is_missing)).all()
    return {row.key: (row.name, row.document) for row in sorted(rows, key=lambda row: row.id)}
