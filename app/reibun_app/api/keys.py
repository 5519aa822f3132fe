"""/keys and /whoami."""

from dataclasses import asdict, dataclass
from typing import Annotated

import sqlalchemy as sa
from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, ConfigDict, Field

from reibun.fields import Name
from reibun_app.api.routing import ProjectName, Route, ShortText, TheCaller, TheService
from reibun_app.api.shapes import Page, Paging
from reibun_app.errors import ConflictError
from reibun_app.service import Service
from reibun_app.storage import keys
from reibun_app.storage.keys import Key, Scope

router = APIRouter(tags=["keys"], route_class=Route)


class Identity(BaseModel):
    keys: bool = Field(description="Whether this service needs keys.")
    name: str | None = Field(description="Of a stored key.")
    scope: Scope
    project: str | None = Field(description="Null for all projects.")


class KeyRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    name: Name = Field(description="Who or what it is for. The history shows it as `author`.")
    scope: Scope = "extract"
    project: ProjectName | None = Field(None, description="Without one, it is for all projects.")
    rate: float | None = Field(None, ge=0.001, description="Requests a second, in each worker.")


@dataclass(frozen=True, slots=True)
class NewKey(Key):
    """`key` is the secret, which is not stored and can't be shown again."""

    key: str


@router.get("/whoami")
async def whoami(caller: TheCaller, service: TheService) -> Identity:
    """What the request's key allows."""
    return Identity(
        keys=service.keyring.is_needed, name=caller.name, scope=caller.scope, project=caller.project
    )


@router.get("/keys")
def list_keys(service: TheService, paging: Paging) -> Page[Key]:
    with service.database.reading() as connection:
        return paging.cut(list(keys.valid(connection).values()))


@router.post("/keys", status_code=201)
def create_key(
    body: Annotated[KeyRequest, Body(examples=[{"name": "phone line", "project": "default"}])],
    service: TheService,
    response: Response,
) -> NewKey:
    """From the first key on, the service needs keys."""
    with service.database.writing() as connection:
        key, secret = keys.create(connection, body.name, body.scope, body.project, body.rate)
        _check_way_in(connection, service)
    service.replica.look()
    response.headers["Cache-Control"] = "no-store"
    return NewKey(**asdict(key), key=secret)


@router.delete("/keys/{id}", status_code=204)
def revoke_key(id: ShortText, service: TheService) -> None:
    with service.database.writing() as connection:
        keys.valid(connection, lock=True)
        keys.revoke(connection, id)
        _check_way_in(connection, service)
    service.replica.look()


def _check_way_in(connection: sa.Connection, service: Service) -> None:
    if not service.config.admin_key and not any(key.is_master for key in keys.valid(connection).values()):
        raise ConflictError(
            "That would leave no key that can manage the others. "
            "First make one with the scope 'admin' and no project."
        )
