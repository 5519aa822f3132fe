"""Gives each request an id, times it, and logs it."""

import itertools
import logging
import re
import secrets
import time
from collections.abc import Awaitable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reibun_app.logs import request_id
from reibun_app.service import Service

log = logging.getLogger(__name__)

_USABLE_ID = re.compile(rb"[\w.:=+/-]{1,128}")
_READS = frozenset({"GET", "HEAD"})


class Observer:
    """Names a request by its route, since its address may hold the words of a search, or Rasa's token."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._seconds = service.metrics.seconds
        self._logged = service.config.log_requests
        self._prefix, self._numbers = secrets.token_hex(6).encode(), itertools.count(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, status = time.perf_counter(), 500
        own_id = dict(scope["headers"]).get(b"x-request-id")
        if own_id is None or not _USABLE_ID.fullmatch(own_id):
            own_id = b"%s-%d" % (self._prefix, next(self._numbers))
        # It stays set, for the server's own record of an exception. Each request is a task of its own.
        request_id.set(own_id.decode())

        def send_with_id(message: Message) -> Awaitable[None]:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", own_id)]
            return send(message)

        try:
            return await self._app(scope, receive, send_with_id)
        finally:
            self._record(scope, status, time.perf_counter() - began)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        route, method = scope.get("route"), scope["method"]
        name = f"{method} {route.path_format}" if route and method in route.methods else "other"
        self._seconds(name, status).observe(seconds)
        is_routine = method in _READS or name.endswith(("/extract", "/batch", "/parse"))
        # A caller who is over its rate could otherwise fill the disk.
        is_notable = status != 429 and (status >= 400 or not is_routine)
        if self._logged == "all" or (self._logged == "notable" and is_notable):
            caller = scope.get("caller")
            fields = {"route": name, "status": status, "ms": round(1000 * seconds, 2)}
            fields["key"] = caller and caller.key_id
            log.info("%s %d", name, status, extra={"fields": fields})
