"""POST /extract and /extract/batch."""

import time
from collections.abc import Iterable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from reibun.entities import MAX_PATTERNS
from reibun.errors import InvalidDataError, InvalidRequestError
from reibun.requests import Request
from reibun.results import Result
from reibun_app.access import Caller
from reibun_app.api.routing import DirectRoute, ProjectName, TheCaller, TheService
from reibun_app.config import variable
from reibun_app.errors import TooLargeError
from reibun_app.service import Lane, lane_for
from reibun_app.storage.projects import DEFAULT_PROJECT

router = APIRouter(tags=["extraction"], route_class=DirectRoute)

_JSON = "application/json"
_TURN_SECONDS = 0.005
_REQUESTS = [
    {"text": "from two o'clock for three hours, please reserve"},
    {"text": "二時から三時間予約してください", "project": "ja", "explain": True},
    {"nbest": [{"text": "room a", "score": -1.2}, {"text": "rumor", "score": -2.5}], "expected": ["room"]},
]


def _check_patterns(given_lists: Iterable[Any]) -> None:
    """On raw input, since validation compiles them."""
    types = (each for lists in given_lists if isinstance(lists, dict) for each in lists.values())
    given = (each.get("patterns") for each in types if isinstance(each, dict))
    if (
        len({str(each) for patterns in given if isinstance(patterns, list) for each in patterns})
        > MAX_PATTERNS
    ):
        raise ValueError(
            f"A request or a batch may bring {MAX_PATTERNS} patterns. Store more in the project."
        )


class Target(BaseModel):
    model_config = ConfigDict(extra="forbid")

    project: ProjectName = DEFAULT_PROJECT
    min_revision: int | None = Field(None, ge=0, description="Wait for this revision, from a write.")
    draft: bool = Field(False, description="Answer from the latest revision, even if another is published.")


class ExtractRequest(Target, Request):
    """An utterance, its context, and the project to answer from."""

    @field_validator("entities", mode="before")
    @classmethod
    def _check_lists(cls, entities: Any) -> Any:
        _check_patterns([entities])
        return entities


class Batch(Target):
    """Requests, with a `project` and a `min_revision` for those that name no project of their own."""

    items: list[ExtractRequest]

    @field_validator("items", mode="before")
    @classmethod
    def _check_size(cls, items: Any, info: ValidationInfo) -> Any:
        """Before the items are validated, which for a body full of them would take seconds."""
        if isinstance(items, list) and info.context and len(items) > info.context.max_batch:
            raise TooLargeError(
                f"A batch may have {info.context.max_batch:,} items, not {len(items):,}. "
                f"Send it in parts, or raise {variable('max_batch')}."
            )
        if isinstance(items, list):
            _check_patterns(item.get("entities") for item in items if isinstance(item, dict))
        return items


class BatchResults(BaseModel):
    results: list[Result] = Field(description="In the order of the items.")


@router.post("/extract", response_model=Result)
async def extract(
    body: Annotated[ExtractRequest, Body(examples=_REQUESTS)], service: TheService, caller: TheCaller
) -> Response:
    """The intents, spans and features of an utterance. One that is declined has empty lists."""
    _check(caller, body)
    project = await service.project(body.project, body.min_revision)
    result = await service.answer(project, body, draft=body.draft)
    return Response(result.to_json(), media_type=_JSON)


@router.post("/extract/batch", response_model=BatchResults)
async def extract_batch(
    body: Annotated[Batch, Body(examples=[{"items": [{"text": "please reserve"}, {"text": "room B"}]}])],
    service: TheService,
    caller: TheCaller,
) -> Response:
    """Several requests at once. If one is faulty, the error names it and none is answered."""
    for item in body.items:
        _inherit(item, body)
        _check(caller, item)
    caller.charge(max(len(body.items) - 1, 0))
    asked = [(await service.project(item.project, item.min_revision), item) for item in body.items]
    pairs = [(lane_for(project, item, draft=item.draft), item) for project, item in asked]
    results: list[tuple[Result, bytes]] = []
    while len(results) < len(pairs):
        await service.in_turn(pairs[len(results)][0], lambda: _answer_some(pairs, results))
    for (project, item), (result, _) in zip(asked, results, strict=True):
        service.note(project, item, result, draft=item.draft)
    return Response(b'{"results":[' + b",".join(text for _, text in results) + b"]}", media_type=_JSON)


def _check(caller: Caller, request: ExtractRequest) -> None:
    caller.check_project(request.project)
    if request.explain or request.draft:
        caller.check_admin("`explain`, which shows stored examples," if request.explain else "`draft`")


def _inherit(item: ExtractRequest, batch: Batch) -> None:
    if "project" not in item.model_fields_set or item.project == batch.project:
        item.project = batch.project
        item.min_revision = batch.min_revision if item.min_revision is None else item.min_revision
    if "draft" not in item.model_fields_set:
        item.draft = batch.draft


def _answer_some(pairs: list[tuple[Lane, ExtractRequest]], results: list[tuple[Result, bytes]]) -> None:
    """Add the next results from one lane, for one turn, so that other requests get in between."""
    lane, deadline = pairs[len(results)][0], time.monotonic() + _TURN_SECONDS
    for index in range(len(results), len(pairs)):
        if pairs[index][0] is not lane:
            return
        try:
            result = lane.answer(pairs[index][1])
        except (InvalidRequestError, InvalidDataError) as error:
            raise InvalidRequestError(f"items[{index}]: {error}") from None
        results.append((result, result.to_json()))
        if time.monotonic() > deadline:
            return
