"""The ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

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
    app.state.service = service = Service(config)
    app.add_middleware(Guard, keyring=service.keyring)
    app.add_middleware(rasa.TokenAsBearer)
    app.add_middleware(Observer, service=service)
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
