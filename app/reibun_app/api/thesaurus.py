"""/projects/{project}/thesaurus."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, ConfigDict, Field, RootModel

from reibun.entities import Phrase
from reibun.fields import Name
from reibun.thesaurus import Row, Thesaurus
from reibun_app.api.routing import ProjectInPath, Route, TheService, TheWriter
from reibun_app.api.shapes import Edited, tell_revision
from reibun_app.storage import thesaurus

router = APIRouter(prefix="/projects/{project}/thesaurus", tags=["thesaurus"], route_class=Route)

_TREE = [
    {"name": "time", "words": [], "children": [{"name": "weekday", "words": ["monday"], "children": []}]}
]
_EDIT = {"add": [{"path": ["time", "weekday"], "word": "friday"}], "remove": [{"path": ["place"]}]}


class Tree(RootModel[Any]):
    """A list of `{"name", "words", "children"}`, or the shorthand `{"time": {"weekday": ["monday"]}}`."""


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    path: tuple[Name, ...] = Field(min_length=1, description="The names of a category, from the top down.")
    word: Phrase | None = Field(None, description="Without a word, the entry is the category itself.")


class ThesaurusEdit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    add: list[Entry] = []
    remove: list[Entry] = Field([], description="Done first. A category goes with all that is under it.")


@router.get("")
def get_thesaurus(
    project: ProjectInPath, service: TheService, response: Response
) -> Annotated[list[dict[str, Any]], Field(examples=[_TREE])]:
    with service.reading(project) as snapshot:
        tell_revision(response, snapshot)
        stored = thesaurus.load(snapshot)
    return stored.to_tree() if stored else []


@router.put("")
def put_thesaurus(
    project: ProjectInPath,
    tree: Annotated[Tree, Body(examples=[_TREE])],
    service: TheService,
    writer: TheWriter,
) -> Edited:
    """Replace the whole thesaurus."""
    given = Thesaurus.from_tree(tree.root)
    with service.writing(project, "thesaurus", writer) as draft:
        changes = thesaurus.put(draft, given)
    return Edited(revision=draft.revision, changes=changes)


@router.patch("")
def edit_thesaurus(
    project: ProjectInPath,
    edit: Annotated[ThesaurusEdit, Body(examples=[_EDIT])],
    service: TheService,
    writer: TheWriter,
) -> Edited:
    """Add or remove some words or categories, and leave the rest."""
    with service.writing(project, "thesaurus", writer) as draft:
        changes = thesaurus.edit(draft, _rows(edit.add), _rows(edit.remove))
    return Edited(revision=draft.revision, changes=changes)


@router.delete("")
def delete_thesaurus(project: ProjectInPath, service: TheService, writer: TheWriter) -> Edited:
    with service.writing(project, "thesaurus", writer) as draft:
        changes = thesaurus.put(draft, None)
    return Edited(revision=draft.revision, changes=changes)


def _rows(entries: list[Entry]) -> list[Row]:
    return [(entry.path, entry.word) for entry in entries]
