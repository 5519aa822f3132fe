"""/healthz and /readyz, which need no key and touch no database."""

from fastapi import APIRouter
from pydantic import BaseModel

from reibun_app.api.routing import TheService
from reibun_app.errors import UnavailableError

router = APIRouter(tags=["probes"])


class Health(BaseModel):
    status: str = "ok"


@router.get("/healthz")
async def healthz() -> Health:
    """The process is running."""
    return Health()


@router.get("/readyz")
async def readyz(service: TheService) -> Health:
    """The process has loaded its projects. It stays ready without its database, since it can still answer."""
    if not service.replica.is_ready:
        raise UnavailableError("A project failed to load. The log says where.")
    return Health()
