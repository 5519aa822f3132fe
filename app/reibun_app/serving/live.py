"""One project, as this process serves it."""

import asyncio
import io
import threading
import time
from dataclasses import replace
from typing import Self

from reibun.bulk import in_bulk
from reibun.extractor import Extractor
from reibun.requests import Request
from reibun.results import Result
from reibun_app.errors import UnavailableError
from reibun_app.serving.bases import Base
from reibun_app.serving.served import Served
from reibun_app.serving.understudy import Understudy
from reibun_app.storage import edits, projects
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
        self.understudy = Understudy(self.loaded, self._copy)
        self.changed_at = time.monotonic()
        self.turn = asyncio.Lock()
        """Requests that need a thread queue here, in order, so that a busy project takes up only one."""
        self.has_bases_to_store = False
        """Whether the stored bases may differ from those in use."""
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
            served = self.loaded()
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
            if self.served is not None and self.served.base.revision == head.base:
                self._edit(self.served, head)
            else:
                self._swap(head)
                self.has_bases_to_store = True
            if head.published is None:
                self.published = None
            self.has_bases_to_store |= head.pinned_at != self._pinned_at
            self._pinned_at, self._followed = head.pinned_at, head.revision
            self.changed_at = time.monotonic()

    def build_spare(self, base: int) -> None:
        """Build a base for later, while edits go on."""
        with self._building_spare:
            if self._spare is None or self._spare.base.revision != base:
                self._spare = self._build(base)

    def store_bases(self, stopping: threading.Event) -> None:
        """It is tried once: a database that is full shouldn't be filled again and again."""
        self.has_bases_to_store = False
        for base in [each.served.base for each in (self, self.published) if each and each.served]:
            base.store(stopping)

    def rest(self) -> None:
        """Let go of the copies that aren't needed."""
        self.understudy.rest(self.served)
        if published := self.published:
            published.rest()

    def loaded(self) -> Served:
        served = self.served
        if served is None:
            raise UnavailableError(f"The project {self.name!r} is not loaded. Try again, or see the log.")
        return served

    @in_bulk()
    def _copy(self) -> Served:
        served = self.loaded()
        if extractor := served.base.another_extractor():
            return served.copied_to(extractor, 0)
        # Answers wait meanwhile, which for a small project is a moment.
        file = io.BytesIO()
        with self._in_use:
            served = self.loaded()
            served.extractor.save(file)
        file.seek(0)
        return replace(served, extractor=Extractor.load(file, encoder=self._encoder or None))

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
        built = spare if spare and spare.base.revision == head.base else self._build(head.base)
        self.served = built.edited(self._edits(head, head.base), head.revision)

    @in_bulk()
    def _build(self, revision: int) -> Served:
        base = Base(self._database, self.name, revision, self._encoder)
        return Served(base.first_extractor(), base, revision, [])

    def _edits(self, head: Head, after: int) -> list[edits.Edit]:
        with self._database.reading() as connection:
            return edits.since(Snapshot(connection, head.id, head.revision), after)
