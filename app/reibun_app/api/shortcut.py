"""Takes extraction straight to its handler. FastAPI's layers and router would take as long as the answer."""

from fastapi import APIRouter, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from reibun_app.api.problems import respond
from reibun_app.api.routing import DirectRoute


class Shortcut:
    """The router is a part of the application too, which so describes it and refuses other methods."""

    def __init__(self, app: ASGIApp, router: APIRouter) -> None:
        self._app = app
        self._routes = {
            (method, route.path): (route, route.get_route_handler())
            for route in router.routes
            if isinstance(route, DirectRoute)
            for method in route.methods or ()
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        found = self._routes.get((scope["method"], scope["path"]))
        if found is None:
            return await self._app(scope, receive, send)
        scope["route"], handle = found
        request = Request(scope, receive)
        try:
            response = await handle(request)
        except Exception as error:
            response = await respond(request, error)
            if response.status_code == 500:
                await response(scope, receive, send)
                # For the server to log, as on any other route.
                raise
        return await response(scope, receive, send)
