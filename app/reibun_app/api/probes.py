"""/healthz and /readyz, which need no key and touch no database, and /metrics."""

from contextlib import suppress
from typing import get_args

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel

from reibun_app.api.routing import Route, TheService
from reibun_app.errors import UnavailableError
from reibun_app.storage import jobs

router = APIRouter(tags=["probes"])
metrics_router = APIRouter(tags=["probes"], route_class=Route)


class Health(BaseModel):
    status: str = "ok"


@router.get("/healthz")
async def healthz() -> Health:
    """The process is running."""
    return Health()


@router.get("/readyz")
async def readyz(service: TheService) -> Health:
    """The process has loaded its projects. It stays ready without its database, since it can still answer."""
    if count := service.replica.unloaded_count:
        raise UnavailableError(f"Projects that aren't loaded yet: {count:,}. The log names any that failed.")
    return Health()


@metrics_router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(service: TheService) -> Response:
    """For Prometheus, of all this server's workers. Without the database, only the jobs are missing."""
    counts = {}
    with suppress(UnavailableError), service.database.reading() as connection:
        counts = {(kind, status): 0 for kind in get_args(jobs.Kind) for status in get_args(jobs.Status)}
        counts |= jobs.tally(connection)
    return Response(service.metrics.text(counts), media_type=CONTENT_TYPE_PLAIN_0_0_4)
