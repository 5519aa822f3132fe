"""Decides who may make a request, before anything of it is read."""

import functools
import hmac
from urllib.parse import urlsplit

from fastapi import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from reibun_app.api.problems import problem
from reibun_app.config import is_loopback

PROBES = frozenset({"/healthz", "/readyz"})


class Guard:
    """With a key, it is needed for all but the probes. Without, only this machine's own callers get in."""

    def __init__(self, app: ASGIApp, admin_key: str) -> None:
        self._app = app
        self._key = admin_key.encode(errors="surrogateescape")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None
        if scope["type"] == "http":
            headers = dict(scope["headers"])
            refusal = self._check_key(scope["path"], headers) if self._key else _check_local(headers)
        await (refusal or self._app)(scope, receive, send)

    def _check_key(self, path: str, headers: dict[bytes, bytes]) -> Response | None:
        scheme, _, key = headers.get(b"authorization", b"").partition(b" ")
        if path in PROBES or (scheme.lower() == b"bearer" and hmac.compare_digest(key.strip(), self._key)):
            return None
        detail = "The key is missing or wrong. Send it in the header `Authorization: Bearer KEY`."
        return problem(401, detail, headers={"WWW-Authenticate": "Bearer"})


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
