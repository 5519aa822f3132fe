"""Which routes a key opens. One that isn't named here needs `admin`, for its project or else for all."""

import re
from collections.abc import Awaitable, Callable

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from reibun_app.access import Caller
from reibun_app.errors import NotFoundError
from reibun_app.service import Service
from reibun_app.storage import jobs
from reibun_app.storage.projects import DEFAULT_PROJECT

_FOR_EXTRACT_KEYS = re.compile(r"/extract(/batch)?|(/projects/\{project\})?/model/parse|/whoami|/metrics")
_OF_ONE_JOB = re.compile(r"/(bootstrap|evaluate|check)/\{id\}.*")
_CHECK_THE_PROJECT_THEMSELVES = frozenset(
    {"/extract", "/extract/batch", "/whoami", "/projects", "/bootstrap", "/evaluate", "/check"}
)


def check_for(path: str) -> Callable[[Request], Awaitable[None]]:
    """What to call before a request to a route is read."""
    needs_admin = not _FOR_EXTRACT_KEYS.fullmatch(path)

    async def check(request: Request) -> None:
        caller: Caller = request.scope["caller"]
        if needs_admin:
            caller.check_admin("This route")
        if caller.project is not None and path not in _CHECK_THE_PROJECT_THEMSELVES:
            caller.check_project(await _project_of(request, path))

    return check


async def _project_of(request: Request, path: str) -> str | None:
    if _OF_ONE_JOB.fullmatch(path):
        return await run_in_threadpool(_project_of_job, request.scope["service"], request.path_params["id"])
    return DEFAULT_PROJECT if path == "/model/parse" else request.path_params.get("project")


def _project_of_job(service: Service, job_id: str) -> str:
    with service.database.reading() as connection:
        job = jobs.find(connection, job_id) if "\0" not in job_id else None
    if job is None:
        raise NotFoundError(f"There is no job {job_id!r}.")
    return job.project
