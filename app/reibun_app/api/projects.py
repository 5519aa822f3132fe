"""/projects."""

from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from reibun.settings import Settings
from reibun_app.api.routing import ProjectInPath, Route, TheService
from reibun_app.api.shapes import Written
from reibun_app.storage import projects, schema

router = APIRouter(prefix="/projects", tags=["projects"], route_class=Route)

_DEFAULTS = Settings.model_validate({})


class ProjectSummary(BaseModel):
    name: str = Field(examples=["default"])
    revision: int


class ProjectList(BaseModel):
    items: list[ProjectSummary]
    total: int


class Counts(BaseModel):
    examples: int
    entity_types: int
    entity_values: int
    thesaurus_rows: int = Field(description="One for each word in a category, and each empty category.")


class Project(Settings, ProjectSummary):
    """A project's settings, and how much it holds."""

    counts: Counts


@router.get("")
def list_projects(service: TheService) -> ProjectList:
    with service.database.reading() as connection:
        items = [
            ProjectSummary(name=head.name, revision=head.revision) for head in projects.heads(connection)
        ]
    return ProjectList(items=items, total=len(items))


@router.get("/{project}")
def get_project(project: ProjectInPath, service: TheService) -> Project:
    with service.reading(project) as snapshot:
        counts = Counts(
            **{name: snapshot.count(schema.metadata.tables[name]) for name in Counts.model_fields}
        )
        settings = projects.load_settings(snapshot).model_dump()
    return Project(name=project, revision=snapshot.revision, counts=counts, **settings)


@router.put("/{project}", responses={201: {"model": Project, "description": "The project was created."}})
def put_project(
    project: ProjectInPath,
    service: TheService,
    response: Response,
    settings: Annotated[Settings, Body(examples=[{"language": "ja", "timezone": "Asia/Tokyo"}])] = _DEFAULTS,
) -> Project:
    """Create a project, or change its settings. Those that are left out keep their values."""
    if service.put_project(project, settings):
        response.status_code = 201
    return get_project(project, service)


@router.delete("/{project}")
def delete_project(project: ProjectInPath, service: TheService) -> Written:
    """Erase a project and its history. `default` stays, empty."""
    return Written(revision=service.delete_project(project))
