"""Projects, their settings and their revisions. Every write goes through `revising`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from datetime import UTC, datetime

import sqlalchemy as sa

from reibun.settings import Settings
from reibun_app.errors import ConflictError, NotFoundError
from reibun_app.storage import schema
from reibun_app.storage.database import upsert
from reibun_app.storage.schema import api_keys, projects, revisions
from reibun_app.storage.versions import Changes, Draft, Snapshot, document_of

DEFAULT_PROJECT = "default"
ERASE = "erase"
"""The action of a revision that changed earlier ones."""

_MOST_ROWS_AS_EDITS = 1000
"""A larger write is quicker to build than to replay."""


@dataclass(frozen=True, slots=True)
class Head:
    """Where a project stands."""

    id: int
    name: str
    revision: int
    base: int
    """The revision whose content is built from scratch. Later writes are replayed on top of it."""
    next_base: int | None
    """The base that every process is building in the background, to change over together."""
    published: int | None
    """The revision that live traffic is pinned to."""
    pinned_at: int | None
    """The revision that published it, or a later one that erased a part of it."""
    inbox: str | None
    """The inbox's settings, as JSON."""


@dataclass(frozen=True, slots=True)
class Writer:
    """Who writes, and the revision that they had read, if the write depends on that."""

    name: str | None = None
    has_read: int | None = None


ANYONE = Writer()


# A deleted project keeps its row, so that its revisions go on rising if its name is used again.
_HEADS = sa.select(*(projects.c[field.name] for field in fields(Head))).where(~projects.c.deleted)


def missing(name: str) -> NotFoundError:
    return NotFoundError(f"There is no project {name!r}. Create it with PUT /projects/{name}.")


def heads(connection: sa.Connection) -> list[Head]:
    rows = connection.execute(_HEADS)
    return sorted((Head(*row) for row in rows), key=lambda head: head.name)


def head_of(connection: sa.Connection, name: str, *, lock: bool = False) -> Head:
    query = _HEADS.where(projects.c.name == name)
    row = connection.execute(query.with_for_update() if lock else query).first()
    if row is None:
        raise missing(name)
    return Head(*row)


def latest(connection: sa.Connection, name: str, *, lock: bool = False) -> Snapshot:
    head = head_of(connection, name, lock=lock)
    return Snapshot(connection, head.id, head.revision, is_latest=True)


@contextmanager
def revising(connection: sa.Connection, name: str, action: str, writer: Writer = ANYONE) -> Iterator[Draft]:
    """Lock a project and draft its next revision. If nothing changes, the draft ends as the old one."""
    head = head_of(connection, name, lock=True)
    draft = Draft(connection, head.id, head.revision + 1)
    yield draft
    if writer.has_read is not None:
        _check_undisturbed(draft, writer.has_read)
    if draft.rows_written == 0:
        draft.revision = head.revision
    elif draft.rebase or draft.rows_written > _MOST_ROWS_AS_EDITS:
        _advance(connection, head, action, base=draft.revision, author=writer.name)
    else:
        _advance(connection, head, action, base=head.base, author=writer.name)


def _check_undisturbed(draft: Draft, has_read: int) -> None:
    if has_read >= draft.revision:
        raise ConflictError(f"`if_revision` is {has_read}, but the latest revision is {draft.revision - 1}.")
    for table in schema.VERSIONED:
        if revision := draft.overwritten(table, has_read):
            raise ConflictError(
                f"Nothing was saved: since revision {has_read}, which you read, revision {revision} changed "
                f"the same {table.name.replace('_', ' ')}. Read it again, and repeat your change."
            )


def create(connection: sa.Connection, name: str) -> bool:
    """Make sure that a project exists, and say whether it is new."""
    statement = (
        upsert(connection, projects)
        .values(name=name, revision=0, base=0, deleted=False)
        .on_conflict_do_update(index_elements=["name"], set_={"deleted": False}, where=projects.c.deleted)
        .returning(projects.c.id)
    )
    return connection.execute(statement).first() is not None


def delete(connection: sa.Connection, name: str, author: str | None = None) -> int:
    """Erase a project with its history, and return its last revision. The default one stays, empty."""
    head = head_of(connection, name, lock=True)
    for table in (*schema.VERSIONED, revisions, *schema.UNVERSIONED):
        connection.execute(table.delete().where(table.c.project_id == head.id))
    _advance(connection, head, "delete", base=head.revision + 1, author=author)
    _update(connection, head, deleted=name != DEFAULT_PROJECT, published=None, pinned_at=None, inbox=None)
    if name != DEFAULT_PROJECT:
        # The name may go to somebody else.
        own = (api_keys.c.project == name) & api_keys.c.revoked_at.is_(None)
        connection.execute(api_keys.update().where(own).values(revoked_at=datetime.now(UTC)))
    return head.revision + 1


def load_settings(snapshot: Snapshot) -> Settings:
    return Settings.model_validate(json.loads(snapshot.find(schema.settings, "") or "{}"))


def change_settings(draft: Draft, given: Settings, *, replace: bool = False) -> Changes:
    """Fields that weren't given keep their values or, with `replace`, go back to their defaults."""
    stored = load_settings(draft).model_dump(exclude_unset=True)
    chosen = ({} if replace else stored) | given.model_dump(exclude_unset=True)
    if chosen == stored:
        return Changes(unchanged=1)
    draft.store(
        schema.settings, {"": {"document": document_of(chosen)}} if chosen else {}, replacing=sa.true()
    )
    draft.rebase = True
    return Changes(changed=1)


def publish(connection: sa.Connection, head: Head, number: int | None, author: str | None) -> int:
    """Pin live traffic to a revision, or with None let it go. It is a revision, so it can be awaited."""
    if number == head.published:
        return head.revision
    _advance(connection, head, "unpublish" if number is None else "publish", base=head.base, author=author)
    _update(connection, head, published=number, pinned_at=None if number is None else head.revision + 1)
    return head.revision + 1


def renew_pin(draft: Draft) -> None:
    """Have every process build the published revision again."""
    is_pinned = (projects.c.id == draft.project_id) & projects.c.published.is_not(None)
    draft.connection.execute(projects.update().where(is_pinned).values(pinned_at=draft.revision))


def base_of(snapshot: Snapshot) -> int:
    own = (revisions.c.project_id == snapshot.project_id) & (revisions.c.number == snapshot.revision)
    return snapshot.connection.scalar(sa.select(revisions.c.base).where(own)) or 0


def propose_base(connection: sa.Connection, name: str, replacing: int) -> None:
    """Have every process build the latest revision, unless another process has seen to that."""
    head = head_of(connection, name, lock=True)
    if head.base == replacing and head.next_base is None:
        _update(connection, head, next_base=head.revision)


def adopt_base(connection: sa.Connection, name: str, base: int) -> None:
    """Change over to a proposed base, unless it was overtaken. Answers may shift, so this is a revision."""
    head = head_of(connection, name, lock=True)
    if head.next_base == base:
        _advance(connection, head, "rebuild", base=base)


def _advance(
    connection: sa.Connection, head: Head, action: str, *, base: int, author: str | None = None
) -> None:
    number = head.revision + 1
    next_base = head.next_base if base == head.base else None
    _update(connection, head, revision=number, base=base, next_base=next_base)
    record = {"project_id": head.id, "number": number, "base": base, "action": action, "author": author}
    connection.execute(revisions.insert(), record | {"created_at": datetime.now(UTC)})


def _update(connection: sa.Connection, head: Head, **values: int | None) -> None:
    connection.execute(projects.update().where(projects.c.id == head.id).values(values))
