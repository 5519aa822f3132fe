"""/projects."""

from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from reibun.settings import Settings
from reibun_app.api.routing import ProjectInPath, Route, TheCaller, TheService, TheWriter
from reibun_app.api.shapes import Written
from reibun_app.storage import examples, projects, schema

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

    published: int | None = Field(description="The revision that live traffic is pinned to.")
    counts: Counts


class Labels(BaseModel):
    """The names in use, each with the number of examples that have it."""

    intents: dict[str, int]
    labels: dict[str, int]


@router.get("")
def list_projects(service: TheService, caller: TheCaller) -> ProjectList:
    with service.database.reading() as connection:
        items = [
            ProjectSummary(name=head.name, revision=head.revision)
            for head in projects.heads(connection)
            if caller.project in (None, head.name)
        ]
    return ProjectList(items=items, total=len(items))


@router.get("/{project}")
def get_project(project: ProjectInPath, service: TheService) -> Project:
    with service.reading(project) as snapshot:
        counts = Counts(
            **{name: snapshot.count(schema.metadata.tables[name]) for name in Counts.model_fields}
        )
        settings = projects.load_settings(snapshot).model_dump()
        head = projects.head_of(snapshot.connection, project)
    return Project(name=project, revision=head.revision, published=head.published, counts=counts, **settings)


@router.get("/{project}/labels")
def get_labels(project: ProjectInPath, service: TheService) -> Labels:
    with service.reading(project) as snapshot:
        intents, labels = (examples.names_in_use(snapshot, kind) for kind in ("intent", "label"))
    return Labels(intents=intents, labels=labels)


@router.put("/{project}", responses={201: {"model": Project, "description": "The project was created."}})
def put_project(
    project: ProjectInPath,
    service: TheService,
    writer: TheWriter,
    response: Response,
    settings: Annotated[Settings, Body(examples=[{"language": "ja", "timezone": "Asia/Tokyo"}])] = _DEFAULTS,
) -> Project:
    """Create a project, or change its settings. Those that are left out keep their values."""
    if service.put_project(project, settings, writer):
        response.status_code = 201
    return get_project(project, service)


@router.delete("/{project}")
def delete_project(project: ProjectInPath, service: TheService, caller: TheCaller) -> Written:
    """Erase a project and its history. `default` stays, empty."""
    return Written(revision=service.delete_project(project, caller.name))
