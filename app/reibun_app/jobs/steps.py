"""What the plan of a job is made of, and what its steps work with."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import sqlalchemy as sa

from reibun_app.config import Config
from reibun_app.storage import jobs
from reibun_app.storage.database import Database
from reibun_app.storage.jobs import Job

_Value = TypeVar("_Value")


class JobEndedError(Exception):
    """The job has failed, or was cancelled or deleted, so there is no more to do."""


@dataclass(frozen=True)
class Bench:
    """One job, as a step sees it. All that steps hand each other goes through the database."""

    job: Job
    database: Database
    config: Config
    memory: dict[object, Any]
    """Lasts from step to step, in this process."""

    def remembered(self, build: Callable[["Bench"], _Value]) -> _Value:
        if build not in self.memory:
            self.memory[build] = build(self)
        value: _Value = self.memory[build]
        return value

    def load(self, name: str, number: int = 0) -> Any:
        with self.database.reading() as connection:
            return jobs.part(connection, self.job.id, name, number)

    def store(self, name: str, value: object, number: int = 0, *, is_result: bool = False) -> None:
        with self._writing() as connection:
            jobs.put_part(connection, self.job.id, name, value, number, is_result=is_result)

    def tell(self, **progress: object) -> None:
        with self._writing() as connection:
            jobs.set_progress(connection, self.job.id, progress)

    @contextmanager
    def _writing(self) -> Iterator[sa.Connection]:
        with self.database.writing() as connection:
            if not jobs.hold(connection, self.job.id):
                raise JobEndedError
            yield connection


Step = Callable[..., bool | None]
"""Takes a `Bench` and some numbers. It may run more than once, and in any worker."""


class Runner(Protocol):
    """Takes the steps of a plan. After a crash, the plan runs again, and finished steps are skipped."""

    def do(self, step: Step, *numbers: int) -> bool:
        """Take a step, and give its answer."""

    def share(self, step: Step, *numbers: int) -> int:
        """Take a step in shards, with `shard` and `shards` as its last numbers. Gives `shards`."""
