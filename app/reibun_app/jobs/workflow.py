"""Runs plans on DBOS, which records finished steps and hands out shards. It sees only ids and numbers."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa
from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetWorkflowID

from reibun.errors import ReibunError
from reibun_app.config import Config
from reibun_app.errors import UnavailableError
from reibun_app.jobs import assessment, bootstrap
from reibun_app.jobs.steps import Bench, JobEndedError, Runner, Step
from reibun_app.storage import jobs, workers
from reibun_app.storage.database import Database

log = logging.getLogger(__name__)

_Value = TypeVar("_Value")

_PLANS: dict[str, Callable[[Runner], None]] = {
    "bootstrap": bootstrap.plan,
    "evaluate": assessment.evaluation_plan,
    "check": assessment.check_plan,
}
_STEPS: dict[str, Step] = {step.__name__: step for step in (*bootstrap.STEPS, *assessment.STEPS)}
_PLANS_VERSION = "1"
"""DBOS's default follows from the code, so that any upgrade would strand the jobs that are under way."""
_JOB_QUEUE, _SHARD_QUEUE = "jobs", "shards"
_POLL_SECONDS = {_JOB_QUEUE: 0.25, _SHARD_QUEUE: 0.1}
_RETRY_AFTER = 2.0
_MOST_RECOVERIES = 10
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_CRASHED = "Reibun failed on this job. The worker's log says where: please report that."
_ABANDONED = (
    f"The job was given up, as happens when its workers have died {_MOST_RECOVERIES} times. "
    "They may be short of memory: see their logs, and try less data."
)


class Workshop:
    """This process's share in running jobs. DBOS allows one to a process."""

    def __init__(self, database: Database, config: Config, worker_id: str) -> None:
        self._database, self._config, self._worker_id = database, config, worker_id
        self._memories: dict[str, dict[object, Any]] = {}
        self._handed_over: set[str] = set()
        self._working = threading.Lock()
        """One step at a time, so that a worker takes one core, and steps can share what they remember."""

    def open(self) -> None:
        global _workshop
        _workshop = self
        DBOS(config=self._dbos_config())
        DBOS.launch()
        for name, seconds in _POLL_SECONDS.items():
            DBOS.register_queue(name, worker_concurrency=1, polling_interval_sec=seconds)

    def take_new_jobs(self) -> None:
        """Every worker may hand a job over, since DBOS takes an id once."""
        with self._database.reading() as connection:
            unfinished = jobs.unfinished(connection)
        for job_id in unfinished:
            if job_id not in self._handed_over:
                with SetWorkflowID(job_id):
                    DBOS.enqueue_workflow(_JOB_QUEUE, _run_job, job_id)
        self._handed_over = set(unfinished)
        for job_id in self._memories.copy().keys() - self._handed_over:
            del self._memories[job_id]

    def recover_orphans(self) -> None:
        owners = {found.executor_id for found in _workflows(["PENDING"]) if found.executor_id}
        if silent := owners - self.alive() - {self._worker_id}:
            log.warning("Taking over from workers that have stopped: %s.", ", ".join(sorted(silent)))
            DBOS.recover_workflows(sorted(silent))

    def clear_ended(self) -> None:
        for found in _workflows(_ENDED, "job"):
            self.finish(found.workflow_id, "failed", _ABANDONED)
            DBOS.delete_workflow(found.workflow_id, delete_children=True)

    def alive(self) -> set[str]:
        with self._database.reading() as connection:
            return workers.alive(connection)

    def begin(self, job_id: str) -> jobs.Job | None:
        with self._database.writing() as connection:
            return jobs.find(connection, job_id) if jobs.hold(connection, job_id) else None

    def finish(self, job_id: str, status: jobs.Status, error: str | None = None) -> None:
        with self._database.writing() as connection:
            jobs.finish(connection, job_id, status, error)

    def take_step(self, job_id: str, step: Step, numbers: Collection[int]) -> bool | None:
        """The step's answer, or None if the job has ended."""
        try:
            with self._working:
                if job := self.begin(job_id):
                    memory = self._memories.setdefault(job_id, {})
                    return bool(step(Bench(job, self._database, self._config, memory), *numbers))
        except JobEndedError:
            pass
        except UnavailableError:
            raise
        except ReibunError as error:
            self.finish(job_id, "failed", str(error))
        except Exception:
            log.exception("Job %s failed in the step %r.", job_id, step.__name__)
            self.finish(job_id, "failed", _CRASHED)
        return None

    def _dbos_config(self) -> DBOSConfig:
        config: DBOSConfig = {
            "name": "reibun",
            "application_version": _PLANS_VERSION,
            "executor_id": self._worker_id,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "WARNING",
            "use_listen_notify": False,
            "sys_db_pool_size": 5,
        }
        url = self._database.url
        if self._database.is_sqlite:
            path = Path(str(url.database))
            # Opened once by Reibun, which turns on WAL mode for good.
            with closing(Database(str(path.with_stem(f"{path.stem}.jobs")))) as own, own.writing():
                url = own.url
        else:
            with self._database.reading() as connection:
                schema = connection.scalar(sa.select(sa.func.current_schema()))
            config["dbos_system_schema"] = f"{schema}_reibun_jobs"
        config["system_database_url"] = url.render_as_string(hide_password=False)
        return config


_workshop: Workshop


class _DurableRunner:
    def __init__(self, job_id: str) -> None:
        self._job_id = job_id

    def do(self, step: Step, *numbers: int) -> bool:
        answer = _take_step(self._job_id, step.__name__, list(numbers))
        if answer is None:
            raise JobEndedError
        return answer

    def share(self, step: Step, *numbers: int) -> int:
        shards = _count_workers()
        if shards == 1:
            self.do(step, *numbers, 0, 1)
            return 1
        handles = [
            DBOS.enqueue_workflow(
                _SHARD_QUEUE, _run_shard, self._job_id, step.__name__, [*numbers, shard, shards]
            )
            for shard in range(shards)
        ]
        if None in [each.get_result(polling_interval_sec=_POLL_SECONDS[_SHARD_QUEUE]) for each in handles]:
            raise JobEndedError
        return shards


@DBOS.workflow(name="job", max_recovery_attempts=_MOST_RECOVERIES)
def _run_job(job_id: str) -> None:
    if kind := _begin(job_id):
        with suppress(JobEndedError):
            _PLANS[kind](_DurableRunner(job_id))
            _complete(job_id)


@DBOS.workflow(name="shard", max_recovery_attempts=_MOST_RECOVERIES)
def _run_shard(job_id: str, step: str, numbers: list[int]) -> bool | None:
    return _take_step(job_id, step, numbers)


@DBOS.step(name="begin")
def _begin(job_id: str) -> str | None:
    job = _patiently(_workshop.begin, job_id)
    return job.kind if job else None


@DBOS.step(name="count_workers")
def _count_workers() -> int:
    return max(len(_patiently(_workshop.alive)), 1)


@DBOS.step(name="take_step")
def _take_step(job_id: str, step: str, numbers: list[int]) -> bool | None:
    return _patiently(_workshop.take_step, job_id, _STEPS[step], numbers)


@DBOS.step(name="complete")
def _complete(job_id: str) -> None:
    _patiently(_workshop.finish, job_id, "done")


def _patiently(work: Callable[..., _Value], *arguments: object) -> _Value:
    """A database that is away delays a job, and doesn't fail it."""
    while True:
        try:
            return work(*arguments)
        except UnavailableError as error:
            log.warning("A job is waiting. %s", error)
            time.sleep(_RETRY_AFTER)


def _workflows(statuses: list[str], name: str | None = None) -> list[Any]:
    return DBOS.list_workflows(status=statuses, name=name, load_input=False, load_output=False)
