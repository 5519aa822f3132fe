"""The routes that every kind of job has: list, look, cancel and delete."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated, Any, Literal, get_args

import sqlalchemy as sa
from fastapi import APIRouter, Path, Response
from pydantic import BaseModel, ConfigDict, Field

from reibun_app.access import Caller
from reibun_app.api.routing import ProjectName, Route, ShortText, TheCaller, TheService, TheWriter
from reibun_app.api.shapes import Erase, Page, Paging
from reibun_app.config import variable
from reibun_app.errors import ConflictError, TooManyError
from reibun_app.service import Service
from reibun_app.storage import erasure, jobs
from reibun_app.storage.jobs import Kind, Status
from reibun_app.storage.projects import DEFAULT_PROJECT
from reibun_app.storage.schema import UNFINISHED
from reibun_app.storage.versions import Snapshot

JobInPath = Annotated[ShortText, Path(examples=["9f2c51e07ab3d846"])]

BootstrapFile = Literal["entities.json", "candidates.jsonl", "patterns.jsonl", "labelled.jsonl"]

_RESULTS: Mapping[Kind, tuple[str, ...]] = {
    "bootstrap": (
        "candidates",
        "patterns",
        "labelled",
        *(f"files/{name}" for name in get_args(BootstrapFile)),
    ),
    "evaluate": ("report", "report.html"),
    "check": ("findings",),
}


class JobRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    project: ProjectName = DEFAULT_PROJECT


class Job(BaseModel):
    """How a job stands."""

    id: str = Field(examples=["9f2c51e07ab3d846"])
    kind: Kind
    status: Status
    project: str = Field(examples=["default"])
    revision: int = Field(description="The revision of the project that the job works from.")
    options: dict[str, Any] = Field(description="What was asked for.")
    progress: dict[str, Any] = Field(
        description="Of a bootstrap, `round` and `candidates` by type. Of the others, `done` and `total`.",
        examples=[{"round": 3, "candidates": {"city": 24}}],
    )
    notes: list[str] = Field(description="Lesser faults, such as some seeds that never occur.")
    error: str | None = Field(description="Why it failed, and what to do.")
    created_at: datetime
    finished_at: datetime | None
    links: dict[str, str] = Field(description="The paths of the job and, once it is done, of its results.")


def shown(job: jobs.Job) -> Job:
    own, progress = f"/{job.kind}/{job.id}", dict(job.progress)
    results = _RESULTS[job.kind] if job.status == "done" else ()
    derived = {
        "notes": progress.pop("notes", []),
        "progress": progress,
        "links": {"self": own} | {path.removeprefix("files/"): f"{own}/{path}" for path in results},
    }
    return Job(**{name: getattr(job, name) for name in Job.model_fields.keys() - derived}, **derived)


@contextmanager
def queuing(service: Service, caller: Caller, name: str) -> Iterator[Snapshot]:
    """A project, locked, if the caller may give it one more job."""
    caller.check_project(name)
    with service.locking(name) as project:
        if (count := len(jobs.of_project(project, *UNFINISHED))) >= service.config.max_jobs:
            raise TooManyError(
                f"The project has {count} unfinished jobs. Wait for them, cancel some, "
                f"or raise {variable('max_jobs')}."
            )
        yield project


def queued(job: jobs.Job, response: Response) -> Job:
    view = shown(job)
    response.headers["Location"] = view.links["self"]
    return view


def done(connection: sa.Connection, job_id: str, kind: Kind) -> jobs.Job:
    """A job whose results are wanted."""
    job = jobs.get(connection, job_id, kind)
    if job.status != "done":
        advice = "Wait until it is done." if job.status in UNFINISHED else job.error or "Start another."
        raise ConflictError(f"The job has no results, as its status is {job.status!r}. {advice}")
    return job


def result(service: Service, job_id: str, kind: Kind, name: str) -> Any:
    with service.database.reading() as connection:
        return jobs.part(connection, done(connection, job_id, kind).id, name)


def router_for(kind: Kind) -> APIRouter:
    router = APIRouter(prefix=f"/{kind}", tags=[kind], route_class=Route)

    @router.get("", name=f"list_{kind}_jobs")
    def list_jobs(
        service: TheService,
        caller: TheCaller,
        paging: Paging,
        project: ProjectName | None = None,
        status: Status | None = None,
    ) -> Page[Job]:
        """Newest first."""
        project = project or caller.project
        caller.check_project(project)
        with service.database.reading() as connection:
            found, total = jobs.page(connection, kind, project, status, paging.offset, paging.limit)
        return paging.page(list(map(shown, found)), total)

    @router.get("/{id}", name=f"get_{kind}_job")
    def get_job(id: JobInPath, service: TheService) -> Job:
        with service.database.reading() as connection:
            return shown(jobs.get(connection, id, kind))

    @router.post("/{id}/cancel", name=f"cancel_{kind}_job")
    def cancel_job(id: JobInPath, service: TheService) -> Job:
        """Stop a job. One that has ended stays as it is."""
        with service.database.writing() as connection:
            jobs.finish(connection, jobs.get(connection, id, kind).id, "cancelled")
            return shown(jobs.get(connection, id, kind))

    @router.delete("/{id}", name=f"delete_{kind}_job", status_code=204)
    def delete_job(id: JobInPath, service: TheService, writer: TheWriter, erase: Erase = False) -> None:
        """Stop a job, and delete it with its results. Only `erase` takes the examples that it labelled."""
        with service.database.writing() as connection:
            job = jobs.get(connection, id, kind)
            if not erase:
                return jobs.delete(connection, job.id)
        with service.erasing(job.project, writer) as draft:
            return erasure.erase_job(draft, job.id)

    return router
