"""Stored bases: a cache of builds, which spares a restart or a new replica their work.

A base is written in many short transactions, so that edits get in between. Its row is claimed first. Whoever
deletes that row, be it an erasure or another process with the same base, thereby stops the writer.
"""

import secrets
from collections.abc import Iterator

import sqlalchemy as sa

from reibun_app.storage import projects
from reibun_app.storage.projects import Head
from reibun_app.storage.schema import base_parts, bases, revisions
from reibun_app.storage.versions import Snapshot

PART_BYTES = 2 << 20


def find(snapshot: Snapshot) -> str | None:
    """The id of the base that was built of this revision, if all of it is stored."""
    own = (bases.c.project_id == snapshot.project_id) & (bases.c.revision == snapshot.revision)
    found: str | None = snapshot.connection.scalar(sa.select(bases.c.id).where(own, bases.c.is_whole))
    return found


def parts(connection: sa.Connection, base_id: str) -> Iterator[bytes]:
    own = base_parts.c.base_id == base_id
    for number in connection.scalars(sa.select(base_parts.c.number).where(own).order_by("number")).all():
        query = sa.select(base_parts.c.data).where(own, base_parts.c.number == number)
        yield connection.execute(query).scalar_one()


def claim(connection: sa.Connection, seen: Head, base: int, *, stale: str | None) -> str | None:
    """An id to store a base under, or None if it isn't wanted. `seen` is from before its content was read."""
    head = projects.head_of(connection, seen.name, lock=True)
    since = (revisions.c.project_id == head.id) & (revisions.c.number > seen.revision)
    is_erased = sa.exists().where(since, revisions.c.action == projects.ERASE)
    if base not in _in_use(connection, head) or connection.scalar(sa.select(is_erased)):
        return None
    if find(Snapshot(connection, head.id, base)) not in (None, stale):
        return None
    connection.execute(bases.delete().where(bases.c.project_id == head.id, bases.c.revision == base))
    base_id = secrets.token_hex(8)
    connection.execute(bases.insert().values(id=base_id, project_id=head.id, revision=base, is_whole=False))
    return base_id


def add_part(connection: sa.Connection, base_id: str, number: int, data: bytes) -> bool:
    """Say whether the claim still holds. A part that isn't full is the last."""
    # The update also locks the row against deletion, until the part is in.
    progress = bases.update().where(bases.c.id == base_id).values(is_whole=len(data) < PART_BYTES)
    is_claimed = connection.execute(progress).rowcount > 0
    if is_claimed:
        connection.execute(base_parts.insert(), {"base_id": base_id, "number": number, "data": data})
    return is_claimed


def unused(connection: sa.Connection, name: str) -> list[str]:
    """A base that has gone out of use comes back only if an old revision is published."""
    head = projects.head_of(connection, name)
    is_unused = (bases.c.project_id == head.id) & bases.c.revision.not_in(_in_use(connection, head))
    return list(connection.scalars(sa.select(bases.c.id).where(is_unused)))


def remove_some(connection: sa.Connection, base_id: str) -> bool:
    """Delete one part, or else the base's row, and say whether anything is left."""
    connection.execute(bases.update().where(bases.c.id == base_id).values(is_whole=False))
    own = base_parts.c.base_id == base_id
    last = connection.scalar(sa.select(sa.func.max(base_parts.c.number)).where(own))
    if last is None:
        connection.execute(bases.delete().where(bases.c.id == base_id))
    else:
        connection.execute(base_parts.delete().where(own, base_parts.c.number == last))
    return last is not None


def erase(project: Snapshot) -> None:
    project.connection.execute(bases.delete().where(bases.c.project_id == project.project_id))


def _in_use(connection: sa.Connection, head: Head) -> set[int]:
    if head.published is None:
        return {head.base}
    return {head.base, projects.base_of(Snapshot(connection, head.id, head.published))}
