"""A process that runs jobs: `reibun worker`, or the one that `reibun serve` starts."""

import logging.config
import os
import secrets
import signal
import threading
from typing import NoReturn

from reibun_app.chores import attempt, repeat
from reibun_app.config import Config
from reibun_app.logs import logging_for
from reibun_app.storage import workers
from reibun_app.storage.database import Database
from reibun_app.storage.migrate import migrate

log = logging.getLogger(__name__)

_LOOK_EVERY = 0.25
_TIDY_EVERY = 1.0
_BEATS_PER_SILENCE = 5
_FAREWELL_SECONDS = 2.0


def new_worker_id() -> str:
    return secrets.token_hex(6)


def work(config: Config, worker_id: str) -> NoReturn:
    """Run jobs until a signal comes. A step that is then under way is left for the next worker to repeat."""
    from reibun.warmup import announcing
    from reibun_app.jobs.workflow import Workshop

    logging.config.dictConfig(logging_for(config))
    database, stopping = Database(config.db), threading.Event()
    migrate(database)

    def beat() -> None:
        with database.writing() as connection:
            workers.keep_alive(connection, worker_id, config.worker_silence)

    # Before it takes any work, which the others would otherwise see as a dead worker's.
    beat()
    repeat(beat, config.worker_silence / _BEATS_PER_SILENCE, stopping)
    workshop = Workshop(database, config, worker_id)
    workshop.open()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    repeat(workshop.take_new_jobs, _LOOK_EVERY, stopping)
    repeat(workshop.recover_orphans, _TIDY_EVERY, stopping)
    repeat(workshop.clear_ended, _TIDY_EVERY, stopping)
    log.info("Worker %s, process %d, runs the jobs of %s.", worker_id, os.getpid(), database)
    # It hears all threads. The kernels of bootstrapping are compiled by the first job that needs them.
    with announcing(log.info):
        stopping.wait()
    farewell = threading.Thread(target=retire, args=(database, worker_id), daemon=True)
    farewell.start()
    farewell.join(_FAREWELL_SECONDS)
    # An ordinary exit would wait for the thread of the running step.
    os._exit(0)


def retire(database: Database, worker_id: str) -> None:
    def delete() -> None:
        with database.writing() as connection:
            workers.retire(connection, worker_id)

    attempt(delete)
