"""One project, as this process serves it."""

import asyncio
import threading
import time
from dataclasses import dataclass

from reibun.extractor import Extractor
from reibun.requests import Request
from reibun.results import Result
from reibun_app.errors import UnavailableError
from reibun_app.serving.building import build, replay
from reibun_app.storage import datasets, edits, projects
from reibun_app.storage.database import Database
from reibun_app.storage.projects import Head
from reibun_app.storage.versions import Snapshot


@dataclass(frozen=True, slots=True)
class Served:
    """An extractor, and the revision that it stands for."""

    extractor: Extractor
    base: int
    revision: int


class LiveProject:
    """Follows a stored project. Bases are built aside and swapped in; edits are applied in place.

    Answers and edits share a lock, so an answer always belongs to the revision that it names.
    """

    def __init__(self, database: Database, name: str, encoder: str) -> None:
        self.name = name
        self.served: Served | None = None
        self.changed_at = time.monotonic()
        self.turn = asyncio.Lock()
        """Requests that need a thread queue here, in order, so that a busy project takes up only one."""
        self._database = database
        self._encoder = encoder
        self._spare: Served | None = None
        """The next base, built ahead of its turn."""
        self._in_use = threading.RLock()
        self._following = threading.Lock()
        self._building_spare = threading.Lock()

    def has(self, revision: int) -> bool:
        served = self.served
        return served is not None and served.revision >= revision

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
            served = self.served
            if served is None:
                raise UnavailableError(f"The project {self.name!r} is not loaded. Try again, or see the log.")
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
            if self.served is not None and self.served.base == head.base:
                self._edit(self.served, head)
            else:
                self._swap(head)
            self.changed_at = time.monotonic()

    def build_spare(self, head: Head, base: int) -> None:
        """Build a base for later, while edits go on."""
        with self._building_spare:
            if self._spare is None or self._spare.base != base:
                self._spare = Served(self._build(head, base), base, base)

    def _edit(self, served: Served, head: Head) -> None:
        pending = self._edits(head, served.revision)
        with self._in_use:
            try:
                replay(served.extractor, pending)
            except Exception:
                # Half an edit is no revision. The next try starts from the base.
                self.served = None
                raise
            self.served = Served(served.extractor, head.base, head.revision)

    def _swap(self, head: Head) -> None:
        with self._building_spare:
            spare, self._spare = self._spare, None
        extractor = spare.extractor if spare and spare.base == head.base else self._build(head, head.base)
        replay(extractor, self._edits(head, head.base))
        self.served = Served(extractor, head.base, head.revision)

    def _build(self, head: Head, base: int) -> Extractor:
        with self._database.reading() as connection:
            content = datasets.load(Snapshot(connection, head.id, base))
        return build(content, self._encoder)

    def _edits(self, head: Head, after: int) -> list[edits.Edit]:
        with self._database.reading() as connection:
            return edits.since(Snapshot(connection, head.id, head.revision), after)
