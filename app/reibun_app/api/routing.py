"""How routes read their input: within limits, validated once, and off the event loop where it is large."""

import re
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Depends, Path, Query, Request, Response, params
from fastapi.routing import APIRoute
from pydantic import AfterValidator, Field, StringConstraints, TypeAdapter, WithJsonSchema

from reibun.errors import InvalidDataError
from reibun.fields import storable
from reibun.limits import MAX_NAME_LENGTH
from reibun_app.access import Caller
from reibun_app.api.bodies import Limited
from reibun_app.api.permissions import check_for
from reibun_app.api.validation import validated
from reibun_app.errors import TooLargeError
from reibun_app.service import Service
from reibun_app.storage.projects import Writer

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

_QUICK_BODY_BYTES = 4096
_PROJECT_NAME = re.compile(r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")


def _checked_name(name: str) -> str:
    if not _PROJECT_NAME.fullmatch(name):
        raise ValueError(
            "A project's name has 1 to 64 ASCII letters, digits, '.', '_' and '-', "
            "and starts with a letter or a digit."
        )
    return name


ProjectName = Annotated[
    str, AfterValidator(_checked_name), WithJsonSchema({"type": "string", "pattern": _PROJECT_NAME.pattern})
]
ShortText = Annotated[str, StringConstraints(max_length=MAX_NAME_LENGTH), AfterValidator(storable)]
RevisionNumber = Annotated[int, Field(ge=0, le=2**53)]
ProjectInPath = Annotated[ProjectName, Path(examples=["default"])]


async def _service_of(request: Request) -> Service:
    service: Service = request.scope["service"]
    return service


TheService = Annotated[Service, Depends(_service_of)]


async def _caller_of(request: Request) -> Caller:
    caller: Caller = request.scope["caller"]
    return caller


TheCaller = Annotated[Caller, Depends(_caller_of)]


async def _writer_of(
    caller: TheCaller,
    if_revision: Annotated[
        RevisionNumber | None,
        Query(description="The revision that you read. If what you change has changed since, you get 409."),
    ] = None,
) -> Writer:
    return Writer(caller.name, if_revision)


TheWriter = Annotated[Writer, Depends(_writer_of)]


class Route(APIRoute):
    """Checks the caller's permission, and then reads the body: as JSON, or as a form if it takes a file.

    Ignoring the `Content-Type` is safe from web pages, since `Guard` checks their `Origin` or wants a key.
    """

    most_commas: int | None = None
    """A bound on the number of values, which can be checked before any is read."""

    def get_route_handler(self) -> Handler:
        check, handle = check_for(self.path), self.permitted_handler()

        async def check_and_handle(request: Request) -> Response:
            await check(request)
            return await handle(request)

        return check_and_handle

    def permitted_handler(self) -> Handler:
        handle = super().get_route_handler()
        if self.body_field is None:
            return handle

        async def handle_upload(request: Request) -> Response:
            with uploading(request) as limited:
                return await handle(limited)

        if isinstance(self.body_field.field_info, params.Form):
            return handle_upload
        read = self.body_reader()

        async def read_and_handle(request: Request) -> Response:
            return await handle(_Validated(request, await read(request)))

        return read_and_handle

    def body_reader(self) -> Callable[[Request], Coroutine[Any, Any, Any]]:
        assert self.body_field is not None
        declared = self.body_field.field_info
        adapter: TypeAdapter[Any] = TypeAdapter(declared.annotation or Any)

        async def read(request: Request) -> Any:
            service: Service = request.scope["service"]
            body = await Limited(request, service.config, "max_body_mb").body()
            if not body and declared.is_required():
                raise InvalidDataError("The request has no body. Send it as JSON.")
            # Compiling a pattern may take far longer than reading it.
            if len(body) <= _QUICK_BODY_BYTES and b'"entities"' not in body:
                return validated(adapter, body, service.config)
            if self.most_commas and body.count(b",") > self.most_commas:
                raise TooLargeError(
                    f"The request has more than {self.most_commas:,} values or commas. Send it in parts."
                )
            return await service.off_loop(lambda: validated(adapter, body, service.config))

        return read


class ExtractionRoute(Route):
    """Open to the least trusted keys, and never in need of many values."""

    most_commas = 200_000


class DirectRoute(ExtractionRoute):
    """For `async def route(body, service, caller) -> Response`: solves no dependencies, for speed."""

    def permitted_handler(self) -> Handler:
        read = self.body_reader()

        async def handle(request: Request) -> Response:
            service, caller = request.scope["service"], request.scope["caller"]
            response: Response = await self.endpoint(await read(request), service, caller)
            return response

        return handle


class _Validated(Request):
    """Hands FastAPI a model in place of raw JSON, which it then doesn't walk again."""

    def __init__(self, request: Request, value: Any) -> None:
        others = [header for header in request.scope["headers"] if header[0] != b"content-type"]
        request.scope["headers"] = [*others, (b"content-type", b"application/json")]
        super().__init__(request.scope, request.receive)
        self._value = value

    async def body(self) -> bytes:
        return b"{}"

    async def json(self) -> Any:
        return self._value


@contextmanager
def uploading(request: Request) -> Iterator[Request]:
    """The request within the limits on an upload's size, and on their number."""
    service: Service = request.scope["service"]
    limited = Request(request.scope, Limited(request, service.config, "max_upload_mb"))
    with service.uploads.admitting():
        yield limited
