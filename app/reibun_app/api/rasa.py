"""POST /model/parse: Rasa's NLU protocol."""

import re
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import parse_qs

from fastapi import APIRouter, Body, Query, Response
from pydantic import BaseModel, Field, field_validator
from pydantic_core import from_json
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reibun.errors import InvalidRequestError
from reibun.fields import Text
from reibun.requests import Request
from reibun_app.api.rasa_messages import Parse, from_button, from_result
from reibun_app.api.rasa_vocabulary import vocabulary_of
from reibun_app.api.routing import ExtractionRoute, ProjectInPath, TheService
from reibun_app.storage.projects import DEFAULT_PROJECT

router = APIRouter(tags=["rasa"], route_class=ExtractionRoute)

_PATHS = re.compile(r"(/projects/[^/]+)?/model/parse")
_MOST_BYTES_WITHOUT_KEY = 128 << 10
"""Enough for the longest text with every character escaped."""


class ParseRequest(BaseModel):
    """A user's message. Other keys, such as `message_id`, are ignored."""

    text: Text
    token: Any = Field(None, description="The key, which may also be `?token=` or the usual header.")

    @field_validator("text", mode="before")
    @classmethod
    def _take_first(cls, text: Any) -> Any:
        return text[0] if isinstance(text, list) and text else text


ParseInBody = Annotated[ParseRequest, Body(examples=[{"text": "please reserve room A"}, {"text": "/greet"}])]
Emulation = Annotated[str | None, Query(include_in_schema=False)]


@router.post("/model/parse", response_model=Parse)
async def parse(body: ParseInBody, service: TheService, emulation_mode: Emulation = None) -> Response:
    """Understand a message with the project `default`, and answer as Rasa does."""
    return await parse_in_project(DEFAULT_PROJECT, body, service, emulation_mode)


@router.post("/projects/{project}/model/parse", response_model=Parse)
async def parse_in_project(
    project: ProjectInPath, body: ParseInBody, service: TheService, emulation_mode: Emulation = None
) -> Response:
    """The same for any project. Rasa's `url` is this address without `/model/parse`."""
    if emulation_mode:
        raise InvalidRequestError("Reibun answers in Rasa's shape only. Leave out `emulation_mode`.")
    live = await service.project(project, None)
    parsed = from_button(body.text)
    if parsed is None:
        result = await service.answer(live, Request.model_validate({"text": body.text}))
        parsed = from_result(result, await vocabulary_of((live.published or live).loaded(), service))
    return Response(parsed.model_dump_json(exclude_none=True), media_type="application/json")


class TokenAsBearer:
    """Moves Rasa's `token` into the `Authorization` header. It must run before `Guard`, which checks it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _PATHS.fullmatch(scope["path"]) or b"authorization" in dict(scope["headers"]):
            return await self._app(scope, receive, send)
        first = await _start_of_body(receive)
        if token := _token_in(first.get("body", b""), scope["query_string"]):
            scope["headers"] = [*scope["headers"], (b"authorization", b"Bearer " + token.encode())]
        unread = [first]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send)


async def _start_of_body(receive: Receive) -> Message:
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if not message.get("more_body") or len(body) > _MOST_BYTES_WITHOUT_KEY:
            return {**message, "body": bytes(body)}
    return message


def _token_in(body: bytes, query: bytes) -> str | None:
    # A token of digits is a number in Rasa's YAML, and arrives as one.
    with suppress(ValueError, TypeError, KeyError):
        if isinstance(token := from_json(body)["token"], str | int):
            return str(token)
    return parse_qs(query.decode("latin-1")).get("token", [None])[0]
