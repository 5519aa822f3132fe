"""What routes and jobs call: reading a project, writing a revision, and answering."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from reibun.requests import Request
from reibun.results import Result
from reibun.settings import Settings
from reibun_app.access import Keyring
from reibun_app.config import Config
from reibun_app.errors import TooManyError
from reibun_app.metrics import Metrics
from reibun_app.serving.collector import Collector
from reibun_app.serving.live import LiveProject
from reibun_app.serving.replica import Replica
from reibun_app.serving.understudy import Understudy, is_slow
from reibun_app.storage import projects
from reibun_app.storage.database import Database
from reibun_app.storage.migrate import migrate
from reibun_app.storage.projects import ANYONE, Writer
from reibun_app.storage.versions import Draft, Snapshot
from reibun_app.uploads import Uploads

Lane = LiveProject | Understudy
"""What answers a request, one at a time."""

_Value = TypeVar("_Value")

_QUICK_TEXT_LENGTH = 250
_THREADS = 8
_SLOW_THREADS = 4


class Service:
    """A database and this process's replica of it. Only the `async` methods may run on the event loop."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.database = Database(config.db)
        self.keyring = Keyring(config)
        self.metrics = Metrics()
        self.uploads = Uploads(config)
        self.replica = Replica(self.database, config, self.keyring, self.metrics)
        self._collector = Collector(self.database)
        # Apart from the routes' own threads, all of which may be waiting for the database.
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="reibun-answer")
        self._slow = ThreadPoolExecutor(_SLOW_THREADS, thread_name_prefix="reibun-slow")

    def start(self) -> None:
        migrate(self.database)
        self.replica.start()
        self._collector.start()

    def stop(self) -> None:
        self._threads.shutdown()
        self._slow.shutdown()
        self._collector.stop()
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
    def writing(
        self, name: str, action: str, writer: Writer = ANYONE, *, dry_run: bool = False
    ) -> Iterator[Draft]:
        """One revision. When the block ends, `draft.revision` is on disk and served by this process."""
        with self.database.writing() as connection:
            with projects.revising(connection, name, action, writer) as draft:
                # Requests then go on with the old base, instead of waiting while the edit rebuilds it.
                draft.rebase = self.replica.is_small(name)
                before = draft.revision - 1
                yield draft
            if dry_run:
                connection.rollback()
                draft.revision = before
        self.replica.follow(name, draft.revision)

    @contextmanager
    def erasing(self, name: str, writer: Writer) -> Iterator[Draft]:
        with self.writing(name, projects.ERASE, writer) as draft:
            yield draft
        self.database.scrub()

    def put_project(self, name: str, settings: Settings, writer: Writer) -> bool:
        """Create a project or change its settings, and say whether it is new."""
        with self.database.writing() as connection:
            is_new = projects.create(connection, name)
            with projects.revising(connection, name, "settings", writer) as draft:
                projects.change_settings(draft, settings)
        self.replica.follow(name, draft.revision)
        return is_new

    def delete_project(self, name: str, author: str | None) -> int:
        with self.database.writing() as connection:
            revision = projects.delete(connection, name, author)
        if name == projects.DEFAULT_PROJECT:
            self.replica.follow(name, revision)
        else:
            self.replica.forget(name)
        self.replica.look()
        self.database.scrub()
        return revision

    async def project(self, name: str, min_revision: int | None) -> LiveProject:
        if min_revision is not None:
            await self.replica.reach(name, min_revision)
        project = self.replica.project(name)
        if project.served is None:
            await self.replica.reach(name, 0)
        return project

    async def answer(self, project: LiveProject, request: Request, *, draft: bool = False) -> Result:
        """Answer on the event loop where that is quicker than handing over to a thread."""
        lane = lane_for(project, request, draft=draft)
        result = None
        if isinstance(lane, LiveProject) and not self.config.encoder and _is_quick(lane, request):
            # Requests that arrive together are then all read, all answered and all sent. Taken one by one,
            # the engine and the HTTP code would push each other out of the processor's caches.
            await asyncio.sleep(0)
            result = lane.try_answer(request)
            await asyncio.sleep(0)
        result = result or await self.in_turn(lane, lambda: lane.answer(request))
        self.note(project, request, result, draft=draft)
        return result

    def note(self, project: LiveProject, request: Request, result: Result, *, draft: bool) -> None:
        """Count a live answer, and offer it to the inbox. Editors' trials are no live traffic."""
        if draft or request.explain:
            return
        self.metrics.answers(project.name, "answered" if result.intents or result.spans else "declined").inc()
        if project.inbox.enabled:
            self._collector.offer(project.name, request, result, project.inbox.unsure_below)

    async def in_turn(self, lane: Lane, work: Callable[[], _Value]) -> _Value:
        if isinstance(lane, LiveProject):
            async with lane.turn:
                return await self.off_loop(work)
        if lane.waiting >= self.config.max_waiting:
            raise TooManyError(
                f"{lane.waiting} slow requests are waiting for this project. Try again in a moment."
            )
        lane.waiting += 1
        try:
            async with lane.turn:
                return await asyncio.get_running_loop().run_in_executor(self._slow, work)
        finally:
            lane.waiting -= 1

    async def off_loop(self, work: Callable[[], _Value]) -> _Value:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)


def lane_for(project: LiveProject, request: Request, *, draft: bool) -> Lane:
    chosen = project if draft else project.published or project
    served = chosen.served
    return chosen.understudy if served and is_slow(request, served.extractor.settings.method) else chosen


def _is_quick(project: LiveProject, request: Request) -> bool:
    served = project.served
    if served is None or request.explain or request.entities:
        return False
    length = len(request.text or "")
    if request.nbest:
        length += sum(len(hypothesis.text) for hypothesis in request.nbest)
    return length <= _QUICK_TEXT_LENGTH and (request.method or served.extractor.settings.method) == "fragment"
