"""What routes and jobs call: reading a project, writing a revision, and answering."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from reibun.requests import Request
from reibun.results import Result
from reibun.settings import Settings
from reibun_app.config import Config
from reibun_app.serving.live import LiveProject
from reibun_app.serving.replica import Replica
from reibun_app.storage import projects
from reibun_app.storage.database import Database
from reibun_app.storage.migrate import migrate
from reibun_app.storage.versions import Draft, Snapshot

_Value = TypeVar("_Value")

_QUICK_TEXT_LENGTH = 250
_SLOW_THREADS = 8


class Service:
    """A database and this process's replica of it. Only the `async` methods may run on the event loop."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.database = Database(config.db)
        self.replica = Replica(self.database, config)
        # Apart from the routes' own threads, all of which may be waiting for the database.
        self._slow = ThreadPoolExecutor(_SLOW_THREADS, thread_name_prefix="reibun-answer")

    def start(self) -> None:
        migrate(self.database)
        self.replica.start()

    def stop(self) -> None:
        self._slow.shutdown()
        self.replica.stop()
        self.database.close()

    @contextmanager
    def reading(self, name: str) -> Iterator[Snapshot]:
        with self.database.reading() as connection:
            yield projects.latest(connection, name)

    @contextmanager
    def locking(self, name: str) -> Iterator[Snapshot]:
        """A write that makes no revision: to a project's corpora, jobs or rejections."""
        with self.database.writing() as connection:
            yield projects.latest(connection, name, lock=True)

    @contextmanager
    def writing(self, name: str, action: str, *, dry_run: bool = False) -> Iterator[Draft]:
        """One revision. When the block ends, `draft.revision` is on disk and served by this process."""
        with self.database.writing() as connection:
            with projects.revising(connection, name, action) as draft:
                # Requests then go on with the old base, instead of waiting while the edit rebuilds it.
                draft.rebase = self.replica.is_small(name)
                before = draft.revision - 1
                yield draft
            if dry_run:
                connection.rollback()
                draft.revision = before
        self.replica.follow(name, draft.revision)

    def put_project(self, name: str, settings: Settings) -> bool:
        """Create a project or change its settings, and say whether it is new."""
        with self.database.writing() as connection:
            is_new = projects.create(connection, name)
            with projects.revising(connection, name, "settings") as draft:
                projects.change_settings(draft, settings)
        self.replica.follow(name, draft.revision)
        return is_new

    def delete_project(self, name: str) -> int:
        with self.database.writing() as connection:
            revision = projects.delete(connection, name)
        if name == projects.DEFAULT_PROJECT:
            self.replica.follow(name, revision)
        else:
            self.replica.forget(name)
        return revision

    async def project(self, name: str, min_revision: int | None) -> LiveProject:
        if min_revision is not None:
            await self.replica.reach(name, min_revision)
        project = self.replica.project(name)
        if project.served is None:
            await self.replica.reach(name, 0)
        return project

    async def answer(self, project: LiveProject, request: Request) -> Result:
        """Answer on the event loop where that is quicker than handing over to a thread."""
        is_quick = not self.config.encoder and _is_quick(project, request)
        result = project.try_answer(request) if is_quick else None
        return result or await self.in_turn(project, lambda: project.answer(request))

    async def in_turn(self, project: LiveProject, work: Callable[[], _Value]) -> _Value:
        async with project.turn:
            return await self.off_loop(work)

    async def off_loop(self, work: Callable[[], _Value]) -> _Value:
        return await asyncio.get_running_loop().run_in_executor(self._slow, work)


def _is_quick(project: LiveProject, request: Request) -> bool:
    served = project.served
    if served is None or request.explain or request.entities:
        return False
    length = len(request.text or "")
    if request.nbest:
        length += sum(len(hypothesis.text) for hypothesis in request.nbest)
    return length <= _QUICK_TEXT_LENGTH and (request.method or served.extractor.settings.method) == "fragment"
