"""Stored logs of unlabelled utterances. They change no answer, and so make no revision."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from reibun.formats.corpus import Utterance
from reibun_app.errors import NotFoundError
from reibun_app.storage import parts
from reibun_app.storage.parts import PART_SIZE
from reibun_app.storage.schema import UNFINISHED, corpora, corpus_parts, jobs
from reibun_app.storage.versions import Snapshot, document_of


@dataclass(frozen=True, slots=True)
class StoredCorpus:
    id: int
    size: int


def named(project: Snapshot) -> dict[str, StoredCorpus]:
    query = corpora.select().where(corpora.c.project_id == project.project_id, corpora.c.name.is_not(None))
    return {row.name: StoredCorpus(row.id, row.size) for row in project.connection.execute(query)}


def get(project: Snapshot, name: str) -> StoredCorpus:
    stored = named(project)
    if name not in stored:
        raise NotFoundError(
            f"The project has no corpus {name!r}. Its corpora: {', '.join(sorted(stored)) or 'none'}. "
            "Upload one with PUT /projects/{project}/corpora/{name}."
        )
    return stored[name]


def utterances(connection: sa.Connection, corpus_id: int, offset: int, limit: int) -> Iterator[Utterance]:
    found = parts.lines(connection, corpus_parts, corpus_parts.c.corpus_id == corpus_id, offset, limit)
    return (Utterance(text, tuple(expected)) for text, expected in found)


def put(project: Snapshot, name: str | None, given: Sequence[Utterance]) -> StoredCorpus:
    """Store a corpus in place of any of that name. The project must be locked."""
    if name in named(project):
        remove(project, name)
    insert = corpora.insert().values(project_id=project.project_id, name=name, size=len(given))
    corpus_id = project.connection.execute(insert.returning(corpora.c.id)).scalar_one()
    for number, start in enumerate(range(0, len(given), PART_SIZE)):
        part = {"number": number, "document": document_of(given[start : start + PART_SIZE])}
        project.connection.execute(corpus_parts.insert(), {"corpus_id": corpus_id, **part})
    return StoredCorpus(corpus_id, len(given))


def remove(project: Snapshot, name: str) -> None:
    """Jobs that are under way go on with the corpus as it was."""
    project.connection.execute(
        corpora.update().where(corpora.c.id == get(project, name).id).values(name=None)
    )
    erase_unused(project.connection, project.project_id)


def erase_unused(connection: sa.Connection, project_id: int) -> None:
    is_read = sa.exists().where(jobs.c.corpus_id == corpora.c.id, jobs.c.status.in_(UNFINISHED))
    connection.execute(
        corpora.delete().where(corpora.c.project_id == project_id, corpora.c.name.is_(None), ~is_read)
    )
