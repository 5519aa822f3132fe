"""/projects/{project}/revisions and /rollback."""

from typing import Annotated

from fastapi import APIRouter, Body, Query
from pydantic import BaseModel, ConfigDict, Field

from reibun.dataset import DataKind
from reibun_app.api.routing import ProjectInPath, RevisionNumber, Route, TheService, TheWriter
from reibun_app.api.shapes import Page, Paging, Written
from reibun_app.storage import history
from reibun_app.storage.history import Difference, Revision
from reibun_app.storage.versions import Changes

router = APIRouter(prefix="/projects/{project}", tags=["history"], route_class=Route)


class Rollback(BaseModel):
    model_config = ConfigDict(extra="forbid")

    revision: RevisionNumber = Field(description="The one to go back to. 0 is the empty project.")
    dry_run: bool = Field(False, description="Count, but store nothing.")


class RolledBack(Written):
    dry_run: bool
    changes: dict[DataKind, Changes]


@router.get("/revisions")
def list_revisions(project: ProjectInPath, paging: Paging, service: TheService) -> Page[Revision]:
    """Newest first."""
    with service.reading(project) as snapshot:
        return paging.page(*history.page(snapshot, paging.offset, paging.limit))


@router.get("/revisions/{number}/changes")
def list_changes(
    project: ProjectInPath,
    number: RevisionNumber,
    paging: Paging,
    service: TheService,
    since: Annotated[RevisionNumber | None, Query(description="By default, the revision before.")] = None,
) -> Page[Difference]:
    """What differs between two revisions."""
    with service.reading(project) as snapshot:
        before = snapshot.at(number - 1) if since is None else history.past(snapshot, since)
        found = history.differences(before, history.past(snapshot, number))
    return paging.page([history.parsed(*each) for each in paging.cut(found).items], len(found))


@router.post("/rollback")
def roll_back(
    project: ProjectInPath,
    body: Annotated[Rollback, Body(examples=[{"revision": 1, "dry_run": True}])],
    service: TheService,
    writer: TheWriter,
) -> RolledBack:
    """Make a new revision with the content and the settings of an earlier one."""
    with service.writing(project, "rollback", writer, dry_run=body.dry_run) as draft:
        changes = history.roll_back(draft, body.revision)
    return RolledBack(revision=draft.revision, dry_run=body.dry_run, changes=changes)
