"""Decides who is making a request, before anything of it is read."""

import asyncio
import functools
from urllib.parse import urlsplit

from fastapi import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from reibun_app.access import Caller, Keyring
from reibun_app.api.problems import problem, problem_of
from reibun_app.config import is_loopback
from reibun_app.errors import TooManyError
from reibun_app.storage.keys import PREFIX

PROBES = frozenset({"/healthz", "/readyz"})

_NEW_KEY_SECONDS = 0.5


class Guard:
    """Where there are keys, all but the probes and the studio's files need one.

    Without keys, only this machine's own callers get in. `permissions` says what a caller may then do.
    """

    def __init__(self, app: ASGIApp, keyring: Keyring) -> None:
        self._app = app
        self._keyring = keyring

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._check(scope)
        await (refusal or self._app)(scope, receive, send)

    async def _check(self, scope: Scope) -> Response | None:
        path, headers = scope["path"], dict(scope["headers"])
        if not self._keyring.is_needed and (refusal := _check_local(headers)):
            return refusal
        if path in PROBES or path == "/" or path.startswith("/studio/"):
            return None
        caller = await self._holder(headers) if self._keyring.is_needed else self._keyring.operator
        if caller is None:
            detail = "The key is missing or wrong, or was revoked. Send it as `Authorization: Bearer KEY`."
            return problem(401, detail, headers={"WWW-Authenticate": "Bearer"})
        scope["caller"] = caller
        try:
            caller.admit()
        except TooManyError as error:
            return problem_of(error)
        return None

    async def _holder(self, headers: dict[bytes, bytes]) -> Caller | None:
        scheme, _, secret = headers.get(b"authorization", b"").partition(b" ")
        if scheme.lower() != b"bearer":
            return None
        caller = self._keyring.holder_of(secret := secret.strip())
        if caller is None and secret.startswith(PREFIX.encode()):
            # Another process may have made it since this one last looked.
            await asyncio.sleep(_NEW_KEY_SECONDS)
            return self._keyring.holder_of(secret)
        return caller


def _check_local(headers: dict[bytes, bytes]) -> Response | None:
    """Keep out web pages, which can reach loopback directly or through a name that they point at it."""
    host, origin = headers.get(b"host"), headers.get(b"origin")
    if host is not None and not _names_this_machine(host):
        advice = "Call it as localhost or 127.0.0.1, or set REIBUN_ADMIN_KEY."
        return problem(403, f"Without a key, Reibun refuses a foreign `Host` header. {advice}")
    if origin is not None and origin.partition(b"://")[2] != host:
        advice = "Call it from a program, or from one of its own pages."
        return problem(403, f"Without a key, Reibun refuses a foreign `Origin` header. {advice}")
    return None


@functools.lru_cache(maxsize=64)
def _names_this_machine(host: bytes) -> bool:
    try:
        return b"@" not in host and is_loopback(urlsplit(f"//{host.decode()}").hostname or "")
    except ValueError:
        return False
