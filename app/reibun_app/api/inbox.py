"""/projects/{project}/inbox."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, ConfigDict, Field
from rapidfuzz import fuzz, process

from reibun.examples import ExampleSpan, as_example
from reibun.fields import Name
from reibun.limits import MAX_SPANS
from reibun.tokens import words_of
from reibun_app.api.examples import SavedExample
from reibun_app.api.routing import ProjectInPath, Route, ShortText, TheService, TheWriter
from reibun_app.api.shapes import Page, Paging
from reibun_app.errors import ConflictError
from reibun_app.storage import examples, inbox
from reibun_app.storage.inbox import InboxSettings, Item

router = APIRouter(prefix="/projects/{project}/inbox", tags=["inbox"], route_class=Route)

_SIMILAR_PERCENT = 65
_COMPARED_LENGTH = 120


class Group(BaseModel):
    """Similar utterances, the most often said first."""

    count: int = Field(description="How often they were said, in all.")
    items: list[Item]


class Dismissal(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ids: list[ShortText] = Field(max_length=inbox.MAX_ITEMS)


class Dismissed(BaseModel):
    dismissed: int


class Annotation(BaseModel):
    """What is left out is taken from the answer. Null leaves it unannotated."""

    model_config = ConfigDict(extra="forbid")

    intents: list[Name] | None = None
    spans: list[ExampleSpan] | None = Field(default=None, max_length=MAX_SPANS)


_AS_ANSWERED = Annotation()


@router.get("/settings")
def get_inbox_settings(project: ProjectInPath, service: TheService) -> InboxSettings:
    with service.reading(project) as snapshot:
        return inbox.load_settings(snapshot)


@router.put("/settings")
def put_inbox_settings(
    project: ProjectInPath,
    settings: Annotated[InboxSettings, Body(examples=[{"enabled": True, "retention_days": 7}])],
    service: TheService,
) -> InboxSettings:
    """Those that are left out keep their values. Turning the inbox off erases what it holds."""
    with service.locking(project) as snapshot:
        chosen = inbox.change_settings(snapshot, settings)
    service.replica.look()
    return chosen


@router.get("")
def list_inbox(project: ProjectInPath, paging: Paging, service: TheService) -> Page[Group]:
    with service.reading(project) as snapshot:
        items = inbox.load(snapshot)
    groups = [Group(count=sum(item.count for item in group), items=group) for group in _grouped(items)]
    return paging.cut(sorted(groups, key=lambda group: -group.count))


@router.delete("")
def clear_inbox(project: ProjectInPath, service: TheService) -> Dismissed:
    with service.locking(project) as snapshot:
        return Dismissed(dismissed=inbox.clear(snapshot))


@router.post("/dismiss")
def dismiss_utterances(
    project: ProjectInPath,
    body: Annotated[Dismissal, Body(examples=[{"ids": ["3f1c0a9be27d44c08a51"]}])],
    service: TheService,
) -> Dismissed:
    """Erase some. One that is said again comes back."""
    with service.locking(project) as snapshot:
        return Dismissed(dismissed=inbox.dismiss(snapshot, body.ids))


@router.post("/{id}/example")
def make_example(
    project: ProjectInPath,
    id: ShortText,
    service: TheService,
    writer: TheWriter,
    annotation: Annotated[Annotation, Body(examples=[{"intents": ["book_flight"]}, {}])] = _AS_ANSWERED,
) -> SavedExample:
    """Store an utterance as an example, and take it out of the inbox."""
    with service.writing(project, "example", writer) as draft:
        item = inbox.get(draft, id)
        answer = {"text": item.text, "expected": item.expected, "intents": item.intents, "spans": item.spans}
        example = as_example(answer | annotation.model_dump(exclude_unset=True))
        if not examples.save(draft, [example]).added:
            raise ConflictError(f"Someone has made it the example {id!r} already. Change that one.")
        inbox.dismiss(draft, [id])
    return SavedExample(id=example.id, revision=draft.revision)


def _grouped(items: list[Item]) -> list[list[Item]]:
    """Each joins the group whose first utterance is spelt most like it, whatever the order of their words."""
    firsts: list[str] = []
    groups: list[list[Item]] = []
    for item in items:
        words = " ".join(sorted(words_of(item.text[:_COMPARED_LENGTH])))
        if nearest := process.extractOne(words, firsts, scorer=fuzz.ratio, score_cutoff=_SIMILAR_PERCENT):
            groups[nearest[2]].append(item)
        else:
            firsts.append(words)
            groups.append([item])
    return groups
