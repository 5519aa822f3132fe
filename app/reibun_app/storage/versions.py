"""Reading versioned tables at a revision, and writing the next one."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic_core import from_json

from reibun.errors import InvalidDataError

Condition = sa.ColumnElement[bool]
Rows = Mapping[str, Mapping[str, str]]
"""By key: a `document`, and the other columns that the table has of its own."""

_Item = TypeVar("_Item")

_CHUNK = 1000
_compact_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


@dataclass(frozen=True, slots=True)
class Changes:
    """How many items a write added, changed, removed, and found to be as given."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0

    def __add__(self, other: "Changes") -> "Changes":
        return Changes(
            self.added + other.added,
            self.changed + other.changed,
            self.removed + other.removed,
            self.unchanged + other.unchanged,
        )


@dataclass
class Snapshot:
    """A project's content at one revision."""

    connection: sa.Connection
    project_id: int
    revision: int
    is_latest: bool = False

    def at(self, revision: int) -> "Snapshot":
        return Snapshot(self.connection, self.project_id, revision)

    def holds(self, table: sa.Table) -> Condition:
        """The condition on the rows that make up this revision."""
        live: Condition = table.c.removed.is_(None)
        if not self.is_latest:
            live = (table.c.added <= self.revision) & (live | (table.c.removed > self.revision))
        return (table.c.project_id == self.project_id) & live

    def select(self, table: sa.Table, *columns: str) -> sa.Select[*tuple[Any, ...]]:
        return sa.select(*(table.c[name] for name in columns)).where(self.holds(table))

    def documents(self, table: sa.Table, *conditions: Condition) -> Sequence[str]:
        """In the order in which they were written."""
        query = self.select(table, "document").where(*conditions).order_by(table.c.id)
        return self.connection.scalars(query).all()

    def find(self, table: sa.Table, key: str) -> str | None:
        found: str | None = self.connection.scalar(self.select(table, "document").where(table.c.key == key))
        return found

    def count(self, table: sa.Table, *conditions: Condition) -> int:
        query = sa.select(sa.func.count()).select_from(table).where(self.holds(table), *conditions)
        return self.connection.execute(query).scalar_one()


@dataclass
class Draft(Snapshot):
    """The revision that is being written. It reads as the project will, once it is committed."""

    is_latest: bool = True
    rows_written: int = 0
    rebase: bool = False
    """Whether this revision is built from scratch, and not served as edits of the one before."""

    def store(self, table: sa.Table, rows: Rows, *, replacing: Condition | None = None) -> Changes:
        """Add or change rows. Of the stored rows that meet `replacing`, remove those not given."""
        stored = self._stored(table, rows) if replacing is None else self._stored_where(table, replacing)
        same = {key for key, row in stored.items() if key in rows and rows[key]["document"] == row.document}
        self._retire(table, [row.id for key, row in stored.items() if key not in same])
        fresh = [key for key in rows if key not in same]
        shared = {"project_id": self.project_id, "added": self.revision}
        for keys in chunks(fresh):
            self.connection.execute(table.insert(), [{"key": key, **shared, **rows[key]} for key in keys])
        self.rows_written += len(fresh)
        changed = sum(key in stored for key in fresh)
        return Changes(len(fresh) - changed, changed, len(stored) - changed - len(same), len(same))

    def overwritten(self, table: sa.Table, after: int) -> int | None:
        """The last revision, of those after another, to have touched an item that this one touches."""

        def touches(first: int, last: int) -> sa.Subquery:
            own = table.c.project_id == self.project_id
            return sa.union_all(
                *(
                    sa.select(table.c.key, column.label("revision")).where(own, column.between(first, last))
                    for column in (table.c.added, table.c.removed)
                )
            ).subquery()

        ours, theirs = touches(self.revision, self.revision), touches(after + 1, self.revision - 1)
        query = sa.select(sa.func.max(theirs.c.revision)).where(theirs.c.key.in_(sa.select(ours.c.key)))
        found: int | None = self.connection.scalar(query)
        return found

    def remove(self, table: sa.Table, keys: Iterable[str]) -> Changes:
        ids = [row.id for row in self._stored(table, keys).values()]
        self._retire(table, ids)
        return Changes(removed=len(ids))

    def _stored(self, table: sa.Table, keys: Iterable[str]) -> dict[str, sa.Row[*tuple[Any, ...]]]:
        found: dict[str, sa.Row[*tuple[Any, ...]]] = {}
        for some in chunks(list(keys)):
            found |= self._stored_where(table, table.c.key.in_(some))
        return found

    def _stored_where(self, table: sa.Table, condition: Condition) -> dict[str, sa.Row[*tuple[Any, ...]]]:
        query = self.select(table, "id", "key", "document").where(condition)
        return {row.key: row for row in self.connection.execute(query)}

    def _retire(self, table: sa.Table, ids: list[int]) -> None:
        for some in chunks(ids):
            self.connection.execute(table.update().where(table.c.id.in_(some)).values(removed=self.revision))
        self.rows_written += len(ids)


def chunks(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    """Runs that are short enough for one statement."""
    return (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))


def document_of(value: object) -> str:
    """JSON that is sure to read back: a row that didn't would keep its whole project from loading."""
    try:
        document = _compact_json(value)
        from_json(document.encode())
    except ValueError as error:
        raise InvalidDataError(
            f"A value can't be stored as JSON ({error}). Remove infinite or huge numbers, "
            "halves of surrogate pairs and very deep nesting."
        ) from None
    return document


def key_of(*parts: object) -> str:
    """A key of fixed length, since Postgres can't index a long text."""
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()
