"""Runs the service: checks, preparation that workers share, and then uvicorn."""

import functools
import gc
import logging.config
import socket
import sys
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors.multiprocess import Multiprocess

from reibun.encoder import encoder_for
from reibun.warmup import warm_up
from reibun_app import memory, metrics
from reibun_app.api.app import create_app
from reibun_app.config import Config, is_loopback
from reibun_app.errors import StartupError
from reibun_app.jobs.companion import companion
from reibun_app.logs import logging_for
from reibun_app.seeding import seed_demo
from reibun_app.storage import keys
from reibun_app.storage.database import Database
from reibun_app.storage.migrate import migrate

Announce = Callable[[str], None]

_DEMO_TEXT = "well, the time is, from two o’clock for three hours, please reserve"
_SWITCH_INTERVAL = 0.0005
_WORKER_SILENCE = 60
_DRAIN_SECONDS = 30
_KEEP_ALIVE_SECONDS = 75


def run(config: Config, *, demo: bool, announce: Announce) -> None:
    """Serve until a signal ends it."""
    if not is_loopback(config.host) and not config.admin_key and not _has_stored_keys(config):
        raise StartupError(
            f"On {config.host!r}, other machines could read and change every project. Set REIBUN_ADMIN_KEY "
            "to a long secret, such as the output of `openssl rand -hex 32`, make a key with "
            "`reibun keys create`, or leave out --host."
        )
    logging.config.dictConfig(logging_for(config))
    with _bind(config) as listener, suppress(KeyboardInterrupt):
        if config.encoder:
            # A faulty name stops the start, and a download happens once for all workers.
            encoder_for(config.encoder)
        with closing(Database(config.db)) as database:
            migrate(database)
            if demo:
                seed_demo(database)
        warm_up(announce)
        greeting = _greeting(config, listener.getsockname()[1], str(database), demo=demo)
        kind = _Workers if config.workers > 1 else _Single
        with (
            companion(config) if config.jobs else nullcontext(),
            metrics.shared_by_workers() if config.workers > 1 else nullcontext(),
        ):
            kind(_uvicorn_config(config), listener, lambda: announce(greeting)).serve_until_stopped()


def _has_stored_keys(config: Config) -> bool:
    with closing(Database(config.db)) as database:
        if database.is_sqlite and not Path(str(database)).exists():
            return False
        migrate(database)
        with database.reading() as connection:
            return keys.are_used(connection)


def _bind(config: Config) -> socket.socket:
    """Claim the port before the slow steps. Connections are refused until a worker has started."""
    listener = socket.socket(socket.AF_INET6 if ":" in config.host else socket.AF_INET)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
        listener.bind((config.host, config.port))
    except OSError as error:
        listener.close()
        raise StartupError(
            f"Can't listen on {config.host}, port {config.port}: {error.strerror}. Check --host and --port."
        ) from None
    return listener


def _greeting(config: Config, port: int, database: str, *, demo: bool) -> str:
    url = f"http://[{config.host}]:{port}" if ":" in config.host else f"http://{config.host}:{port}"
    needs_key = config.admin_key or _has_stored_keys(config)
    key = ' -H "Authorization: Bearer $REIBUN_ADMIN_KEY"' if needs_key else ""
    lines = [f"Reibun is listening on {url}, with its data in {database}."]
    lines += [f"The studio is at {url}/ and the API is described at {url}/docs"]
    if demo:
        lines += [
            "The demo books conference rooms, in English (project 'default') and Japanese ('ja'). Try:",
            f"""  curl {url}/extract{key} -d '{{"text": "{_DEMO_TEXT}"}}'""",
        ]
    else:
        lines += [
            "Upload examples, and then extract:",
            f"  curl {url}/projects/default/import{key} -F file=@examples.jsonl",
            f"""  curl {url}/extract{key} -d '{{"text": "fly to oslo"}}'""",
        ]
    return "\n".join(lines)


def _worker_app(config: Config) -> FastAPI:
    # The event loop waits this long for the interpreter each time that a build or a batch has it.
    sys.setswitchinterval(_SWITCH_INTERVAL)
    memory.keep_level()
    warm_up(logging.getLogger(__name__).info)
    app = create_app(config)
    # The libraries' objects last as long as the process, and would lengthen every full collection.
    gc.freeze()
    return app


def _uvicorn_config(config: Config) -> uvicorn.Config:
    return uvicorn.Config(
        functools.partial(_worker_app, config),
        factory=True,
        workers=config.workers,
        lifespan="on",
        ws="none",
        log_config=logging_for(config),
        # Its lines would hold the words of searches.
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_worker_healthcheck=_WORKER_SILENCE,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
        # Longer than clients and proxies keep a connection idle, so that they are the ones to close it.
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )


class _Single(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, listener: socket.socket, ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._listener, self._ready = listener, ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._ready()

    def serve_until_stopped(self) -> None:
        self.run([self._listener])


class _Workers(Multiprocess):
    def __init__(self, config: uvicorn.Config, listener: socket.socket, ready: Callable[[], None]) -> None:
        super().__init__(config, [listener])
        self._ready = ready
        self._has_started = False

    def keep_subprocess_alive(self) -> None:
        before = {process.pid for process in self.processes}
        super().keep_subprocess_alive()
        for process_id in filter(None, before - {process.pid for process in self.processes}):
            metrics.forget_worker(process_id)
        if self._has_started or self.should_exit.is_set():
            return
        if all(process.is_ready(_WORKER_SILENCE) for process in self.processes):
            self._has_started = True
            self._ready()

    def serve_until_stopped(self) -> None:
        self.run()
        if any(process.exitcode == uvicorn.config.STARTUP_FAILURE for process in self.processes):
            raise StartupError("A worker failed to start. The log above says where.")
