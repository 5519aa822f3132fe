"""Long lists, stored as numbered JSON arrays, so that a million lines are a thousand rows."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json

from reibun_app.storage.versions import Condition

PART_SIZE = 1000


def lines(
    connection: sa.Connection, table: sa.Table, owner: Condition, offset: int, limit: int
) -> Iterator[Any]:
    """A stretch of a list, read a part at a time."""
    for number in range(offset // PART_SIZE, count_parts(offset + limit)):
        document = connection.scalar(sa.select(table.c.document).where(owner, table.c.number == number))
        if document is None:
            return
        first = offset - number * PART_SIZE
        yield from from_json(document)[max(first, 0) : first + limit]


def count_parts(size: int) -> int:
    return -(-size // PART_SIZE)
