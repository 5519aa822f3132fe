"""Live utterances that wait for review. They change no answer, and so make no revision."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import from_json

from reibun.examples import Example
from reibun_app.errors import NotFoundError
from reibun_app.storage import examples, schema
from reibun_app.storage.database import upsert
from reibun_app.storage.schema import inbox, projects
from reibun_app.storage.versions import Condition, Snapshot, chunks, document_of

MAX_ITEMS = 5_000


class InboxSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    enabled: bool = Field(default=False, description="Whether declined and unsure utterances are kept.")
    retention_days: float = Field(
        default=14, gt=0, le=365, description="Counted from when one was last said."
    )
    max_items: int = Field(default=1000, ge=1, le=MAX_ITEMS, description="Those said longest ago go first.")
    unsure_below: float = Field(default=0.5, ge=0, le=1, description="The confidence of an intent or a span.")


@dataclass(frozen=True, slots=True)
class Item:
    """An utterance, with the last answer to it in the shape of an example's annotation."""

    id: str
    text: str
    expected: list[str]
    reason: Literal["declined", "unsure"]
    confidence: float | None
    intents: list[str]
    spans: list[dict[str, Any]]
    count: int
    first_seen: datetime
    last_seen: datetime


@functools.lru_cache
def settings_from(document: str | None) -> InboxSettings:
    return InboxSettings.model_validate_json(document or "{}")


def load_settings(project: Snapshot) -> InboxSettings:
    query = sa.select(projects.c.inbox).where(projects.c.id == project.project_id)
    return settings_from(project.connection.scalar(query))


def change_settings(project: Snapshot, given: InboxSettings) -> InboxSettings:
    """Fields that weren't given keep their values. The project must be locked."""
    chosen = load_settings(project).model_copy(update=given.model_dump(exclude_unset=True))
    update = projects.update().where(projects.c.id == project.project_id)
    project.connection.execute(update.values(inbox=chosen.model_dump_json()))
    trim(project)
    return chosen


def add(project: Snapshot, answers: Sequence[tuple[Example, float | None]]) -> None:
    """Keep answers, each with its confidence, or None if it declined. The project must be locked."""
    counts, now = Counter(answer.id for answer, _ in answers), datetime.now(UTC)
    known = examples.find(project, list(counts))
    rows = [
        {
            "key": key,
            "words": examples.searchable(answer.text),
            "document": document_of({"expected": [], **answer.to_dict(), "confidence": confidence}),
            "count": counts[key],
        }
        for key, (answer, confidence) in {pair[0].id: pair for pair in answers}.items()
        if key not in known
    ]
    insert = upsert(project.connection, inbox)
    insert = insert.values(project_id=project.project_id, first_seen=now, last_seen=now)
    again = {name: insert.excluded[name] for name in ("document", "last_seen")}
    again_counted = {**again, "count": inbox.c["count"] + insert.excluded["count"]}
    statement = insert.on_conflict_do_update(index_elements=["project_id", "key"], set_=again_counted)
    for some in chunks(rows):
        project.connection.execute(statement, some)


def trim(project: Snapshot) -> None:
    """Erase what the settings don't let the inbox keep."""
    settings = load_settings(project)
    newest = sa.select(inbox.c.key).where(_kept(project)).order_by(inbox.c.last_seen.desc(), inbox.c.key)
    _erase(project, inbox.c.key.not_in(newest.limit(settings.max_items if settings.enabled else 0)))


def load(project: Snapshot) -> list[Item]:
    """The most often said first. Those that have become examples are left out."""
    is_example = project.select(schema.examples, "id").where(schema.examples.c.key == inbox.c.key).exists()
    query = inbox.select().where(_kept(project), ~is_example)
    order = inbox.c["count"].desc(), inbox.c.last_seen.desc(), inbox.c.key
    return list(map(_item_of, project.connection.execute(query.order_by(*order)).mappings()))


def get(project: Snapshot, item_id: str) -> Item:
    query = inbox.select().where(_kept(project), inbox.c.key == item_id)
    row = project.connection.execute(query).mappings().first()
    if row is None:
        raise NotFoundError(f"The inbox has no utterance {item_id!r}. It was dealt with, or it has expired.")
    return _item_of(row)


def dismiss(project: Snapshot, ids: Sequence[str]) -> int:
    return sum(_erase(project, inbox.c.key.in_(some)) for some in chunks(ids))


def clear(project: Snapshot) -> int:
    return _erase(project, sa.true())


def _kept(project: Snapshot) -> Condition:
    earliest = datetime.now(UTC) - timedelta(days=load_settings(project).retention_days)
    return (inbox.c.project_id == project.project_id) & (inbox.c.last_seen > earliest)


def _erase(project: Snapshot, condition: Condition) -> int:
    return project.connection.execute(
        inbox.delete().where(inbox.c.project_id == project.project_id, condition)
    ).rowcount


def _item_of(row: sa.RowMapping) -> Item:
    answer = from_json(row["document"])
    return Item(
        id=row["key"],
        reason="declined" if answer["confidence"] is None else "unsure",
        **answer,
        **{name: row[name] for name in ("count", "first_seen", "last_seen")},
    )
