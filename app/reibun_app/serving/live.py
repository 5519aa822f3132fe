"""One project, as this process serves it."""

import asyncio
import threading
import time
from dataclasses import replace
from typing import Self

from reibun.requests import Request
from reibun.results import Result
from reibun_app.errors import UnavailableError
from reibun_app.serving.building import Served, build
from reibun_app.serving.understudy import Understudy
from reibun_app.storage import datasets, edits, projects
from reibun_app.storage.database import Database
from reibun_app.storage.inbox import InboxSettings
from reibun_app.storage.projects import Head
from reibun_app.storage.versions import Snapshot


class LiveProject:
    """Follows a stored project. Bases are built aside and swapped in; edits are applied in place.

    Answers and edits share a lock, so an answer always belongs to the revision that it names.
    """

    def __init__(self, database: Database, name: str, encoder: str) -> None:
        self.name = name
        self.served: Served | None = None
        self.published: LiveProject | None = None
        """The revision that live traffic is pinned to."""
        self.inbox = InboxSettings()
        self.understudy = Understudy(self._loaded, encoder)
        self.changed_at = time.monotonic()
        self.turn = asyncio.Lock()
        """Requests that need a thread queue here, in order, so that a busy project takes up only one."""
        self._database = database
        self._encoder = encoder
        self._pinned_at: int | None = None
        self._followed = -1
        """The last revision of which everything is in effect, the pin included."""
        self._spare: Served | None = None
        """The next base, built ahead of its turn."""
        self._in_use = threading.RLock()
        self._following = threading.Lock()
        self._building_spare = threading.Lock()

    @classmethod
    def at(cls, database: Database, head: Head, revision: int, encoder: str) -> Self:
        """A project as it answered at some revision."""
        with database.reading() as connection:
            base = projects.base_of(Snapshot(connection, head.id, revision))
        project = cls(database, head.name, encoder)
        project._swap(replace(head, revision=revision, base=base))
        return project

    def has(self, revision: int) -> bool:
        return self.served is not None and self._followed >= revision

    def try_answer(self, request: Request) -> Result | None:
        """An answer, or None if it would have had to wait."""
        if not self._in_use.acquire(blocking=False):
            return None
        try:
            return self.answer(request)
        finally:
            self._in_use.release()

    def answer(self, request: Request) -> Result:
        with self._in_use:
            served = self._loaded()
            result = served.extractor.answer(request)
        result.revision = served.revision
        return result

    def catch_up(self, revision: int) -> None:
        """Return once this revision or a later one is served."""
        with self._following:
            if self.has(revision):
                return
            with self._database.reading() as connection:
                head = projects.head_of(connection, self.name)
            # A pin comes before its revision and goes after it, so that no draft is ever live by mistake.
            if head.published is not None and head.pinned_at != self._pinned_at:
                self.published = self.at(self._database, head, head.published, self._encoder)
            if self.served is not None and self.served.base == head.base:
                self._edit(self.served, head)
            else:
                self._swap(head)
            if head.published is None:
                self.published = None
            self._pinned_at, self._followed = head.pinned_at, head.revision
            self.changed_at = time.monotonic()

    def build_spare(self, head: Head, base: int) -> None:
        """Build a base for later, while edits go on."""
        with self._building_spare:
            if self._spare is None or self._spare.base != base:
                self._spare = self._build(head, base)

    def rest(self) -> None:
        """Let go of the copies that aren't needed."""
        self.understudy.rest(self.served)
        if published := self.published:
            published.rest()

    def _loaded(self) -> Served:
        served = self.served
        if served is None:
            raise UnavailableError(f"The project {self.name!r} is not loaded. Try again, or see the log.")
        return served

    def _edit(self, served: Served, head: Head) -> None:
        pending = self._edits(head, served.revision)
        with self._in_use:
            try:
                self.served = served.edited(pending, head.revision)
            except Exception:
                # Half an edit is no revision. The next try starts from the base.
                self.served = None
                raise

    def _swap(self, head: Head) -> None:
        with self._building_spare:
            spare, self._spare = self._spare, None
        built = spare if spare and spare.base == head.base else self._build(head, head.base)
        self.served = built.edited(self._edits(head, head.base), head.revision)

    def _build(self, head: Head, base: int) -> Served:
        with self._database.reading() as connection:
            content = datasets.load(Snapshot(connection, head.id, base))
        return Served(build(content, self._encoder), base, base, content, [])

    def _edits(self, head: Head, after: int) -> list[edits.Edit]:
        with self._database.reading() as connection:
            return edits.since(Snapshot(connection, head.id, head.revision), after)
