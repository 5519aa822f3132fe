"""POST /extract and /extract/batch."""

import time
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from reibun.errors import InvalidDataError, InvalidRequestError
from reibun.requests import Request
from reibun.results import Result
from reibun_app.api.routing import DirectRoute, ProjectName, TheService
from reibun_app.config import variable
from reibun_app.errors import TooLargeError
from reibun_app.serving.live import LiveProject
from reibun_app.storage.projects import DEFAULT_PROJECT

router = APIRouter(tags=["extraction"], route_class=DirectRoute)

_JSON = "application/json"
_TURN_SECONDS = 0.005
_REQUESTS = [
    {"text": "from two o'clock for three hours, please reserve"},
    {"text": "二時から三時間予約してください", "project": "ja", "explain": True},
    {"nbest": [{"text": "room a", "score": -1.2}, {"text": "rumor", "score": -2.5}], "expected": ["room"]},
]


class Target(BaseModel):
    model_config = ConfigDict(extra="forbid")

    project: ProjectName = DEFAULT_PROJECT
    min_revision: int | None = Field(None, ge=0, description="Wait for this revision, from a write.")


class ExtractRequest(Target, Request):
    """An utterance, its context, and the project to answer from."""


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
        return items


class BatchResults(BaseModel):
    results: list[Result] = Field(description="In the order of the items.")


@router.post("/extract", response_model=Result)
async def extract(body: Annotated[ExtractRequest, Body(examples=_REQUESTS)], service: TheService) -> Response:
    """The intents, spans and features of an utterance. One that is declined has empty lists."""
    project = await service.project(body.project, body.min_revision)
    result = await service.answer(project, body)
    return Response(result.to_json(), media_type=_JSON)


@router.post("/extract/batch", response_model=BatchResults)
async def extract_batch(
    body: Annotated[Batch, Body(examples=[{"items": [{"text": "please reserve"}, {"text": "room B"}]}])],
    service: TheService,
) -> Response:
    """Several requests at once. If one is faulty, the error names it and none is answered."""
    pairs = [(await service.project(*_target_of(item, body)), item) for item in body.items]
    results: list[bytes] = []
    while len(results) < len(pairs):
        await service.in_turn(pairs[len(results)][0], lambda: _answer_some(pairs, results))
    return Response(b'{"results":[' + b",".join(results) + b"]}", media_type=_JSON)


def _target_of(item: ExtractRequest, batch: Batch) -> tuple[str, int | None]:
    if "project" in item.model_fields_set and item.project != batch.project:
        return item.project, item.min_revision
    return batch.project, batch.min_revision if item.min_revision is None else item.min_revision


def _answer_some(pairs: list[tuple[LiveProject, ExtractRequest]], results: list[bytes]) -> None:
    """Add the next results from one project, for one turn, so that other requests get in between."""
    project, deadline = pairs[len(results)][0], time.monotonic() + _TURN_SECONDS
    for index in range(len(results), len(pairs)):
        if pairs[index][0] is not project:
            return
        try:
            results.append(project.answer(pairs[index][1]).to_json())
        except (InvalidRequestError, InvalidDataError) as error:
            raise InvalidRequestError(f"items[{index}]: {error}") from None
        if time.monotonic() > deadline:
            return
