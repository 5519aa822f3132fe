"""The worker that `reibun serve` keeps beside itself, so that jobs need no set-up."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from multiprocessing.process import BaseProcess

from reibun_app.chores import repeat
from reibun_app.config import Config
from reibun_app.jobs.worker import new_worker_id, retire, work
from reibun_app.storage import jobs
from reibun_app.storage.database import Database

log = logging.getLogger(__name__)

_LOOK_EVERY = 0.5
_EXIT_SECONDS = 3.0
_NICENESS = 5


@contextmanager
def companion(config: Config) -> Iterator[None]:
    with closing(Database(config.db)) as database:
        keeper, stopping = _Keeper(database, config), threading.Event()
        looking = repeat(keeper.look, _LOOK_EVERY, stopping)
        try:
            yield
        finally:
            stopping.set()
            looking.join()
            keeper.stop()


class _Keeper:
    """Starts the worker when there is a job for it, so a server that has none spends no memory on one."""

    def __init__(self, database: Database, config: Config) -> None:
        self._database, self._config = database, config
        self._process: BaseProcess | None = None

    def look(self) -> None:
        if self._process is None:
            with self._database.reading() as connection:
                if not jobs.unfinished(connection):
                    return
            worker_id = new_worker_id()
            process = multiprocessing.get_context("spawn").Process(
                target=_work_beside_server, args=(self._config, worker_id), name=worker_id, daemon=True
            )
            process.start()
            self._process = process
        elif not self._process.is_alive():
            log.warning("The job process ended with status %s.", self._process.exitcode)
            retire(self._database, self._process.name)
            self._process = None

    def stop(self) -> None:
        if self._process is not None:
            self._process.terminate()
            self._process.join(_EXIT_SECONDS)
            self._process.kill()


def _work_beside_server(config: Config, worker_id: str) -> None:
    # Ctrl-C reaches the server too, which then ends this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    work(config, worker_id)


def _end_with_server() -> None:
    """Waits on a pipe that closes however the server ends, even by `kill -9`."""
    server = multiprocessing.parent_process()
    assert server is not None
    server.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_EXIT_SECONDS)
    os._exit(1)
