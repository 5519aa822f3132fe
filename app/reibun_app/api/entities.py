"""/projects/{project}/entities."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Path, Response
from pydantic import BaseModel, ConfigDict, Field, RootModel

from reibun.entities import EntityType, Phrase
from reibun.fields import Name
from reibun_app.api.routing import ProjectInPath, Route, TheService, TheWriter
from reibun_app.api.shapes import Edited, tell_revision
from reibun_app.storage import entities

router = APIRouter(prefix="/projects/{project}/entities", tags=["entities"], route_class=Route)

_CITIES = {"New York": ["nyc", "big apple"], "Oslo": []}
# Other tools' types have names such as "wit/location".
_TYPE = "/{type:path}"

TypeInPath = Annotated[Name, Path(examples=["city"])]


class EntityLists(RootModel[dict[Name, EntityType]]):
    """Entity types by name."""


class ValueEdit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    values: dict[Phrase, tuple[Phrase, ...]] = Field(
        {}, description="Values to add, or to give new synonyms."
    )
    remove: list[Phrase] = Field([], description="Values to remove, with their synonyms.")


@router.get("")
def get_entities(
    project: ProjectInPath, service: TheService, response: Response
) -> Annotated[dict[str, Any], Field(examples=[{"city": _CITIES}])]:
    with service.reading(project) as snapshot:
        tell_revision(response, snapshot)
        return {name: entity.to_dict() for name, entity in entities.load(snapshot).items()}


@router.put("")
def put_entities(
    project: ProjectInPath,
    lists: Annotated[EntityLists, Body(examples=[{"city": _CITIES}])],
    service: TheService,
    writer: TheWriter,
) -> Edited:
    """Put these types in place of all that are stored. `changes` counts values."""
    with service.writing(project, "entities", writer) as draft:
        changes = entities.replace_all(draft, lists.root)
    return Edited(revision=draft.revision, changes=changes)


@router.get(_TYPE)
def get_entity_type(
    project: ProjectInPath, type: TypeInPath, service: TheService, response: Response
) -> Annotated[dict[str, Any], Field(examples=[_CITIES])]:
    """Values with their synonyms. A type that has options gives those, and its values under `values`."""
    with service.reading(project) as snapshot:
        tell_revision(response, snapshot)
        return entities.get(snapshot, type).to_dict()


@router.put(_TYPE)
def put_entity_type(
    project: ProjectInPath,
    type: TypeInPath,
    entity: Annotated[EntityType, Body(examples=[{"values": _CITIES, "closed": True}, _CITIES])],
    service: TheService,
    writer: TheWriter,
) -> Edited:
    """Create a type, or replace it whole."""
    with service.writing(project, "entities", writer) as draft:
        changes = entities.put(draft, type, entity)
    return Edited(revision=draft.revision, changes=changes)


@router.patch(_TYPE)
def edit_entity_type(
    project: ProjectInPath,
    type: TypeInPath,
    edit: Annotated[ValueEdit, Body(examples=[{"values": {"Kyoto": ["京都"]}, "remove": ["Oslo"]}])],
    service: TheService,
    writer: TheWriter,
) -> Edited:
    """Add, change or remove some values, and leave the rest."""
    with service.writing(project, "entities", writer) as draft:
        changes = entities.edit(draft, type, edit.values, edit.remove)
    return Edited(revision=draft.revision, changes=changes)


@router.delete(_TYPE)
def delete_entity_type(
    project: ProjectInPath, type: TypeInPath, service: TheService, writer: TheWriter
) -> Edited:
    with service.writing(project, "entities", writer) as draft:
        changes = entities.remove(draft, type)
    return Edited(revision=draft.revision, changes=changes)
