"""The ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.responses import RedirectResponse

from reibun_app.api import (
    assessment,
    bootstrap,
    corpora,
    entities,
    examples,
    extraction,
    files,
    probes,
    problems,
    projects,
    rasa,
    review,
    thesaurus,
)
from reibun_app.api.guard import PROBES, Guard
from reibun_app.config import Config
from reibun_app.service import Service

_ROUTERS = (
    extraction.router,
    rasa.router,
    projects.router,
    examples.router,
    entities.router,
    thesaurus.router,
    files.router,
    corpora.router,
    bootstrap.router,
    review.router,
    assessment.evaluate_router,
    assessment.check_router,
    probes.router,
)


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema is not None:
            return self.openapi_schema
        document = super().openapi()
        problems.describe(document)
        key = {"type": "http", "scheme": "bearer", "description": "REIBUN_ADMIN_KEY, where it is set."}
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
    app.add_middleware(Guard, admin_key=config.admin_key)
    app.add_middleware(rasa.TokenAsBearer)
    problems.install(app)
    for router in _ROUTERS:
        app.include_router(router)
    app.add_api_route("/", lambda: RedirectResponse("docs"), name="home", include_in_schema=False)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    await asyncio.to_thread(service.start)
    yield
    await asyncio.to_thread(service.stop)
