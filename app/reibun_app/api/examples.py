"""/projects/{project}/examples."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response
from pydantic import Field, model_validator

from reibun.examples import Example
from reibun.fields import Name
from reibun_app.api.routing import ProjectInPath, Route, ShortText, TheService, TheWriter
from reibun_app.api.shapes import Erase, Page, Paging, Written, tell_revision
from reibun_app.storage import erasure, examples
from reibun_app.storage.examples import Search
from reibun_app.storage.provenance import unmarked

router = APIRouter(prefix="/projects/{project}/examples", tags=["examples"], route_class=Route)

_EXAMPLE = {
    "text": "take me to oslo",
    "intents": ["book_flight"],
    "spans": [{"start": 11, "end": 15, "label": "destination", "entity": "city"}],
}
_ID = "3f1c0a9be27d44c08a51"

StoredExample = Annotated[
    dict[str, Any],
    Field(description="An example as it was saved, with its `id`.", examples=[{"id": _ID, **_EXAMPLE}]),
]


class GivenExample(Example):
    """An utterance with its annotation. An `id`, as in what GET returns, is ignored."""

    @model_validator(mode="before")
    @classmethod
    def _drop_id(cls, given: Any) -> Any:
        return (
            {key: value for key, value in given.items() if key != "id"} if isinstance(given, dict) else given
        )


ExampleInBody = Annotated[GivenExample, Body(examples=[_EXAMPLE])]


class ExamplePage(Page[StoredExample]):
    revision: int


class SavedExample(Written):
    id: str = Field(description="Follows from the normalised text and `expected`.", examples=[_ID])


@router.get("")
def list_examples(
    project: ProjectInPath,
    service: TheService,
    response: Response,
    paging: Paging,
    q: Annotated[ShortText | None, Query(description="A part of the text, in any case or width.")] = None,
    intent: Name | None = None,
    label: Name | None = None,
    machine_labelled: Annotated[
        bool | None, Query(description="Only jobs' examples, or only people's.")
    ] = None,
    job: Annotated[ShortText | None, Query(description="Only those that this job labelled.")] = None,
) -> ExamplePage:
    """List or search the examples, in the order in which they were last saved."""
    search, offset, limit = Search(q, intent, label, machine_labelled, job), paging.offset, paging.limit
    with service.reading(project) as snapshot:
        tell_revision(response, snapshot)
        found, total = examples.page(snapshot, search, offset=offset, limit=limit)
    items = list(map(_with_id, found))
    return ExamplePage(items=items, total=total, offset=offset, limit=limit, revision=snapshot.revision)


@router.post("", status_code=201, responses={200: {"model": SavedExample, "description": "It was replaced."}})
def add_example(
    project: ProjectInPath, example: ExampleInBody, service: TheService, writer: TheWriter, response: Response
) -> SavedExample:
    """Add an example, or replace the one with the same words and `expected`."""
    with service.writing(project, "example", writer) as draft:
        if not examples.save(draft, [unmarked(example)]).added:
            response.status_code = 200
    return SavedExample(id=example.id, revision=draft.revision)


@router.get("/{id}")
def get_example(
    project: ProjectInPath, id: ShortText, service: TheService, response: Response
) -> StoredExample:
    with service.reading(project) as snapshot:
        tell_revision(response, snapshot)
        return _with_id(examples.get(snapshot, id))


@router.put("/{id}")
def change_example(
    project: ProjectInPath, id: ShortText, example: ExampleInBody, service: TheService, writer: TheWriter
) -> SavedExample:
    """Put an example in place of another. With other words, it gets another id."""
    with service.writing(project, "example", writer) as draft:
        examples.change(draft, id, unmarked(example))
    return SavedExample(id=example.id, revision=draft.revision)


@router.delete("/{id}")
def delete_example(
    project: ProjectInPath, id: ShortText, service: TheService, writer: TheWriter, erase: Erase = False
) -> Written:
    with service.erasing(project, writer) if erase else service.writing(project, "example", writer) as draft:
        (erasure.erase_example if erase else examples.remove)(draft, id)
    return Written(revision=draft.revision)


def _with_id(example: Example) -> dict[str, Any]:
    return {"id": example.id, **example.to_dict()}
