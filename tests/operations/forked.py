"""Servers that start quickly: forks of a process that has loaded the libraries and kernels, but no data."""

import contextlib
import multiprocessing

import httpx

from reibun.warmup import warm_up
from reibun_app.config import Config
from reibun_app.server import run
from tests.app.harness import eventually
from tests.operations.postgres import free_port

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__])
warm_up()


@contextlib.contextmanager
def forked_server(db):
    """A server's process and a client of it. The server is killed when the block ends."""
    config = Config(db=db, port=free_port(), log_requests="none")
    process = _FORKS.Process(target=_serve, args=[config])
    process.start()

    def is_ready():
        assert process.is_alive()
        with contextlib.suppress(httpx.ConnectError):
            return client.get("/readyz").is_success

    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{config.port}", timeout=600, trust_env=False) as client:
            eventually(is_ready)
            yield process, client
    finally:
        process.kill()
        process.join()


def _serve(config):
    run(config, demo=False, announce=lambda message: None)
