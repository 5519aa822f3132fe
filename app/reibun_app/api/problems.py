"""Errors as RFC 9457 problem documents."""

import json
import math
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from reibun.errors import Fault, InvalidDataError, InvalidRequestError
from reibun.limits import message_of
from reibun_app.errors import (
    ConflictError,
    ForbiddenError,
    NotFoundError,
    TooLargeError,
    TooManyError,
    UnavailableError,
)

MEDIA_TYPE = "application/problem+json"
NO_FILE = "Send the file as the multipart field `file`, as `curl -F file=@examples.jsonl` does."

_MOST_FAULTS = 1001
_STATUSES: dict[type[Exception], int] = {
    ClientDisconnect: 400,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    TooLargeError: 413,
    InvalidRequestError: 422,
    TooManyError: 429,
    UnavailableError: 503,
}


class Problem(BaseModel):
    """Why a request failed, and what to do. A write that gets a 4xx has changed nothing."""

    type: str = "about:blank"
    title: str = Field(examples=["Unprocessable Entity"])
    status: int = Field(examples=[422])
    detail: str = Field(examples=['Line 3: The example has no `text`. Add "text": "what was said".'])
    errors: list[Fault] | None = Field(None, description="Each fault, with its line if it is in a file.")


def problem(
    status: int, detail: str, faults: list[Fault] | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    document = Problem.model_construct(
        title=HTTPStatus(status).phrase, status=status, detail=detail, errors=faults
    )
    text = json.dumps(document.model_dump(exclude_none=True), ensure_ascii=False)
    # A message may quote half of a surrogate pair, which this turns into its JSON escape.
    return Response(text.encode(errors="backslashreplace"), status, headers, MEDIA_TYPE)


def unspooled(error: OSError) -> UnavailableError:
    """A large upload is written to the temporary folder before it is read."""
    return UnavailableError(
        f"The upload can't be kept in the server's temporary folder: {error.strerror}. "
        "Make room there, or point TMPDIR elsewhere."
    )


def install(app: FastAPI) -> None:
    for kind in (*_STATUSES, InvalidDataError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, respond)


def describe(document: dict[str, Any]) -> None:
    """Put problem documents in place of FastAPI's own errors in an OpenAPI document."""
    schemas = document["components"]["schemas"]
    for name in ("HTTPValidationError", "ValidationError"):
        schemas.pop(name, None)
    schema = Problem.model_json_schema(ref_template="#/components/schemas/{model}")
    schemas |= {**schema.pop("$defs"), "Problem": schema}
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for operations in document["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            operation["responses"]["4XX"] = {"description": "The request was refused.", "content": content}
            operation["responses"]["503"] = {"description": "Try again later.", "content": content}


async def respond(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = InvalidDataError(map(_parameter_fault, error.errors()))
    if isinstance(error, InvalidDataError):
        return problem(422, str(error), error.faults[:_MOST_FAULTS])
    if isinstance(error, HTTPException) and isinstance(error.__cause__, OSError):
        error = unspooled(error.__cause__)
    if isinstance(error, HTTPException):
        return problem(error.status_code, _detail_of(request, error), headers=error.headers)
    return problem_of(error)


def problem_of(error: Exception) -> Response:
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            wait = {"Retry-After": str(math.ceil(getattr(error, "retry_after", 1)))}
            return problem(status, str(error), headers=wait if status in (429, 503) else None)
    return problem(500, "Reibun failed on this request. Its log says where: please report that.")


def _parameter_fault(found: Mapping[str, Any]) -> Fault:
    if tuple(found["loc"]) == ("body", "file"):
        return Fault(NO_FILE)
    return Fault(f"{found['loc'][-1]}: {message_of(found)}")


def _detail_of(request: Request, error: HTTPException) -> str:
    if error.status_code in (404, 405):
        return f"There is no {request.method} {request.scope['path']}. The routes are listed at /docs."
    return str(error.detail)
