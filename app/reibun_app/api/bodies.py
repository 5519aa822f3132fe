"""A request's bytes, within a limit: a body in memory, or an upload in the temporary folder."""

from tempfile import SpooledTemporaryFile

from fastapi import Request, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Message

from reibun_app.config import MEBIBYTE, Config, variable


class Limited:
    """An ASGI `receive` that refuses at once what is declared too large, and counts what isn't."""

    def __init__(self, request: Request, config: Config, setting: str) -> None:
        self._receive, self._setting = request.receive, setting
        self._limit = getattr(config, setting) * MEBIBYTE
        self._received = 0
        for name, value in request.scope["headers"]:
            if name == b"content-length" and int(value) > self._limit:
                raise self._refusal()

    async def __call__(self) -> Message:
        message = await self._receive()
        self._received += len(message.get("body", b""))
        if self._received > self._limit:
            raise self._refusal()
        return message

    async def body(self) -> bytes:
        """Starlette's own goes through an asynchronous generator, which takes several times as long."""
        parts = []
        while (message := await self())["type"] == "http.request":
            parts.append(message.get("body", b""))
            if not message.get("more_body"):
                return b"".join(parts)
        raise ClientDisconnect

    def _refusal(self) -> HTTPException:
        advice = f"Send it in parts, or raise {variable(self._setting)}."
        # FastAPI turns any other exception from the reading of a form into a 400.
        return HTTPException(413, f"The request is larger than {self._limit // MEBIBYTE} MiB. {advice}")


async def spooled(request: Request) -> UploadFile:
    """A plain body, as a form's file would be kept. The caller closes it."""
    file = UploadFile(SpooledTemporaryFile(MEBIBYTE), size=0)  # type: ignore[arg-type]  # noqa: SIM115
    try:
        async for part in request.stream():
            await file.write(part)
    except BaseException:
        await file.close()
        raise
    return file
