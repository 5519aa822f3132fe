"""Stored jobs. A job is written to only while it is unfinished, so a cancel is final at once."""

import json
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic_core import from_json

from reibun_app.errors import NotFoundError
from reibun_app.storage import corpora, parts
from reibun_app.storage.database import upsert
from reibun_app.storage.schema import UNFINISHED, job_parts, jobs, projects
from reibun_app.storage.versions import Snapshot, document_of

Kind = Literal["bootstrap", "evaluate", "check"]
Status = Literal["queued", "running", "done", "failed", "cancelled"]

_JOBS = sa.select(jobs, projects.c.name.label("project")).join(projects)


@dataclass(frozen=True, slots=True)
class Job:
    id: str
    kind: Kind
    project: str
    project_id: int
    revision: int
    """The project's, when the job was asked for."""
    corpus_id: int | None
    status: Status
    options: dict[str, Any]
    progress: dict[str, Any]
    error: str | None
    created_at: datetime
    finished_at: datetime | None

    def snapshot(self, connection: sa.Connection) -> Snapshot:
        return Snapshot(connection, self.project_id, self.revision)


def create(project: Snapshot, kind: Kind, options: Mapping[str, Any], corpus_id: int | None = None) -> Job:
    """Queue a job on the project as it is now. The project must be locked."""
    job_id = secrets.token_hex(8)
    project.connection.execute(
        jobs.insert().values(
            id=job_id,
            kind=kind,
            project_id=project.project_id,
            revision=project.revision,
            corpus_id=corpus_id,
            status="queued",
            options=document_of(options),
            progress="{}",
            created_at=datetime.now(UTC),
        )
    )
    return get(project.connection, job_id, kind)


def find(connection: sa.Connection, job_id: str) -> Job | None:
    row = connection.execute(_JOBS.where(jobs.c.id == job_id)).first()
    return None if row is None else _job_of(row)


def get(connection: sa.Connection, job_id: str, kind: Kind) -> Job:
    job = find(connection, job_id)
    if job is None or job.kind != kind:
        raise NotFoundError(f"There is no {kind} job {job_id!r}. GET /{kind} lists them.")
    return job


def page(
    connection: sa.Connection, kind: Kind, project: str | None, status: Status | None, offset: int, limit: int
) -> tuple[list[Job], int]:
    """Some of the jobs that are found, newest first, and the number of them all."""
    wanted = ((jobs.c.kind, kind), (projects.c.name, project), (jobs.c.status, status))
    query = _JOBS.where(*(column == value for column, value in wanted if value is not None))
    rows = connection.execute(query.order_by(jobs.c.created_at.desc(), jobs.c.id).offset(offset).limit(limit))
    found = list(map(_job_of, rows))
    return found, connection.execute(sa.select(sa.func.count()).select_from(query.subquery())).scalar_one()


def of_project(project: Snapshot, *statuses: str) -> list[Job]:
    """All of them, or those with these statuses."""
    query = _JOBS.where(jobs.c.project_id == project.project_id)
    rows = project.connection.execute(query.where(jobs.c.status.in_(statuses)) if statuses else query)
    return list(map(_job_of, rows))


def tally(connection: sa.Connection) -> dict[tuple[str, str], int]:
    """How many jobs are stored, by kind and status."""
    query = sa.select(jobs.c.kind, jobs.c.status, sa.func.count()).group_by(jobs.c.kind, jobs.c.status)
    return {(kind, status): count for kind, status, count in connection.execute(query)}


def unfinished(connection: sa.Connection) -> list[str]:
    """Their ids, oldest first."""
    query = sa.select(jobs.c.id).where(jobs.c.status.in_(UNFINISHED)).order_by(jobs.c.created_at)
    return list(connection.scalars(query))


def hold(connection: sa.Connection, job_id: str) -> bool:
    """Mark an unfinished job as running, and lock it. False if it has ended or is gone."""
    return _update(connection, job_id, status="running") is not None


def set_progress(connection: sa.Connection, job_id: str, progress: Mapping[str, Any]) -> None:
    _update(connection, job_id, progress=document_of(progress))


def finish(connection: sa.Connection, job_id: str, status: Status, error: str | None = None) -> None:
    """End a job, unless it has ended, and erase what only its steps needed."""
    project_id = _update(connection, job_id, status=status, error=error, finished_at=datetime.now(UTC))
    if project_id is not None:
        is_spent = ~job_parts.c.is_result if status == "done" else sa.true()
        connection.execute(job_parts.delete().where(job_parts.c.job_id == job_id, is_spent))
        corpora.erase_unused(connection, project_id)


def delete(connection: sa.Connection, job_id: str) -> None:
    finish(connection, job_id, "cancelled")
    connection.execute(jobs.delete().where(jobs.c.id == job_id))


def put_part(
    connection: sa.Connection, job_id: str, name: str, value: object, number: int = 0, *, is_result: bool
) -> None:
    """A step that is repeated gives the same value again, so the first one stays."""
    row = {"job_id": job_id, "name": name, "number": number, "is_result": is_result}
    insert = upsert(connection, job_parts).on_conflict_do_nothing()
    connection.execute(insert, row | {"document": document_of(value)})


def part(connection: sa.Connection, job_id: str, name: str, number: int = 0) -> Any:
    query = sa.select(job_parts.c.document).where(_named(job_id, name), job_parts.c.number == number)
    document = connection.scalar(query)
    if document is None:
        raise NotFoundError(f"The job {job_id!r} has no {name} any more.")
    return from_json(document)


def lines(connection: sa.Connection, job_id: str, name: str, offset: int, limit: int) -> Iterator[Any]:
    return parts.lines(connection, job_parts, _named(job_id, name), offset, limit)


def _named(job_id: str, name: str) -> sa.ColumnElement[bool]:
    return (job_parts.c.job_id == job_id) & (job_parts.c.name == name)


def _update(connection: sa.Connection, job_id: str, **values: object) -> int | None:
    """The id of the job's project, if the job was unfinished."""
    update = jobs.update().where(jobs.c.id == job_id, jobs.c.status.in_(UNFINISHED)).values(values)
    project_id: int | None = connection.scalar(update.returning(jobs.c.project_id))
    return project_id


def _job_of(row: sa.Row[*tuple[Any, ...]]) -> Job:
    fields = row._asdict()
    for name in ("options", "progress"):
        fields[name] = json.loads(fields[name])
    return Job(**fields)
