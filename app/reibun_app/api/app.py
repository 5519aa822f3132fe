"""The ASGI application."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send

from reibun_app.api import (
    assessment,
    bootstrap,
    corpora,
    entities,
    examples,
    extraction,
    files,
    history,
    inbox,
    keys,
    probes,
    problems,
    projects,
    publishing,
    rasa,
    review,
    thesaurus,
)
from reibun_app.api.guard import PROBES, Guard
from reibun_app.api.observer import Observer
from reibun_app.api.shortcut import Shortcut
from reibun_app.config import Config
from reibun_app.service import Service
from reibun_app.studio import routes as studio

_ROUTERS = (
    extraction.router,
    rasa.router,
    projects.router,
    examples.router,
    entities.router,
    thesaurus.router,
    files.router,
    history.router,
    publishing.router,
    inbox.router,
    corpora.router,
    bootstrap.router,
    review.router,
    assessment.evaluate_router,
    assessment.check_router,
    keys.router,
    probes.router,
    probes.metrics_router,
    studio.router,
)


class _App(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """Our layers go around all of FastAPI's, which extraction then skips."""
        service: Service = self.state.service
        framework = super().build_middleware_stack()
        guarded = Guard(Shortcut(framework, extraction.router), service.keyring)
        observed = Observer(rasa.TokenAsBearer(guarded), service)

        def enter(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
            scope["service"] = service
            return (observed if scope["type"] == "http" else framework)(scope, receive, send)

        return enter

    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema is not None:
            return self.openapi_schema
        document = super().openapi()
        problems.describe(document)
        key = {"type": "http", "scheme": "bearer", "description": "An API key, where the service has any."}
        document["components"]["securitySchemes"] = {"key": key}
        document["security"] = [{"key": []}]
        for path in PROBES:
            document["paths"][path]["get"]["security"] = []
        return document


def create_app(config: Config) -> FastAPI:
    app = _App(
        title="Reibun",
        summary="Intents and semantic features from spontaneous speech, by alignment with stored examples.",
        version=version("reibun"),
        lifespan=_lifespan,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        # Its records of errors would hold what users said.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.service = Service(config)
    problems.install(app)
    for router in _ROUTERS:
        app.include_router(router)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    await asyncio.to_thread(service.start)
    yield
    await asyncio.to_thread(service.stop)
