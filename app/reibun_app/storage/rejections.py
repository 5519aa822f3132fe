"""Phrases that a person has said are not of a type. They steer bootstrap jobs, and change no answer."""

from collections.abc import Iterable, Mapping

from reibun.tokens import words_of
from reibun_app.storage.database import upsert
from reibun_app.storage.schema import rejections
from reibun_app.storage.versions import Snapshot, chunks, key_of

_Phrases = Mapping[str, Iterable[str]]


def load(project: Snapshot) -> dict[str, list[str]]:
    rows = project.connection.execute(
        rejections.select().where(rejections.c.project_id == project.project_id)
    )
    found: dict[str, list[str]] = {}
    for entity, phrase in sorted((row.entity, row.phrase) for row in rows):
        found.setdefault(entity, []).append(phrase)
    return found


def add(project: Snapshot, phrases: _Phrases) -> None:
    insert = upsert(project.connection, rejections).values(project_id=project.project_id)
    for rows in chunks(_rows(phrases)):
        project.connection.execute(insert.on_conflict_do_nothing(), rows)


def remove(project: Snapshot, phrases: _Phrases) -> None:
    delete = rejections.delete().where(rejections.c.project_id == project.project_id)
    for rows in chunks(_rows(phrases)):
        project.connection.execute(delete.where(rejections.c.key.in_([row["key"] for row in rows])))


def _rows(phrases: _Phrases) -> list[dict[str, str]]:
    return [
        {"key": key_of(entity, words_of(phrase)), "entity": entity, "phrase": phrase}
        for entity, own in phrases.items()
        for phrase in own
    ]
