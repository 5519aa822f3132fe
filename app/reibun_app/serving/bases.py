"""Gets a base from the database if it is stored there, and otherwise builds it, and stores it later."""

import itertools
import logging
import tempfile
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import IO

import sqlalchemy as sa

from reibun.errors import StaleBaseError
from reibun.extractor import Extractor
from reibun_app.errors import UnavailableError
from reibun_app.serving.building import build
from reibun_app.storage import bases, datasets, examples, projects
from reibun_app.storage.database import Database
from reibun_app.storage.versions import Snapshot

log = logging.getLogger(__name__)


class Base:
    """A revision's extractor as it is before any edit. A large one is kept in a nameless temporary file."""

    def __init__(self, database: Database, name: str, revision: int, encoder: str) -> None:
        self.revision = revision
        self._database, self._name, self._encoder = database, name, encoder
        self._file: IO[bytes] | None = None
        self._reading = threading.Lock()
        self._found: str | None = None
        """The id of the stored base that was tried."""
        self._is_unstored = False

    def first_extractor(self) -> Extractor:
        try:
            if self._fetch():
                return self._load()
        except (StaleBaseError, OSError) as error:
            log.info("Building %r, as its stored base can't be used. %s", self._name, error)
            self._file = None
        extractor = self._build()
        try:
            if not extractor.is_small:
                self._keep(extractor.save)
                self._is_unstored = True
        except OSError as error:
            log.warning(
                "The base of %r can't be kept in the temporary folder: %s.", self._name, error.strerror
            )
        return extractor

    def another_extractor(self) -> Extractor | None:
        """Without any SQL. None if there is no file."""
        return None if self._file is None else self._load()

    def store(self, stopping: threading.Event) -> None:
        """Delete the project's stored bases that are no longer used, and store this one if it was built."""
        with self._database.reading() as connection:
            unused = bases.unused(connection, self._name)
        for unused_id in unused:
            self._remove(unused_id, stopping)
        if not self._is_unstored:
            return
        self._is_unstored = False
        with self._database.writing() as connection:
            base_id = bases.claim(connection, self._seen, self.revision, stale=self._found)
        if base_id is None:
            return
        try:
            self._write(base_id)
        except UnavailableError:
            # On a full disk, the parts would take the room that writes need.
            self._remove(base_id, stopping)
            raise

    def _write(self, base_id: str) -> None:
        for number in itertools.count():
            data = self._part(number)
            is_claimed = self._step(partial(bases.add_part, base_id=base_id, number=number, data=data))
            if not is_claimed or len(data) < bases.PART_BYTES:
                return

    def _remove(self, base_id: str, stopping: threading.Event) -> None:
        while not stopping.is_set() and self._step(partial(bases.remove_some, base_id=base_id)):
            pass

    def _fetch(self) -> bool:
        with self._database.reading() as connection:
            self._seen = projects.head_of(connection, self._name)
            self._found = found = bases.find(Snapshot(connection, self._seen.id, self.revision))
            if found is not None:
                self._keep(lambda file: file.writelines(bases.parts(connection, found)))
        return found is not None

    def _build(self) -> Extractor:
        with self._database.reading() as connection:
            snapshot = Snapshot(connection, self._seen.id, self.revision)
            content = datasets.load(snapshot, ("entities", "thesaurus", "settings"))
            stream = examples.stream(snapshot)
        return build(stream, content, self._encoder)

    def _keep(self, write: Callable[[IO[bytes]], None]) -> None:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            write(file)
            file.flush()
        except BaseException:
            with suppress(OSError):
                file.close()
            raise
        weakref.finalize(self, file.close)
        self._file = file

    def _load(self) -> Extractor:
        assert self._file is not None
        with self._reading:
            self._file.seek(0)
            return Extractor.load(self._file, encoder=self._encoder or None)

    def _part(self, number: int) -> bytes:
        assert self._file is not None
        with self._reading:
            self._file.seek(number * bases.PART_BYTES)
            return self._file.read(bases.PART_BYTES)

    def _step(self, write: Callable[[sa.Connection], bool]) -> bool:
        began = time.monotonic()
        with self._database.writing() as connection:
            outcome = write(connection)
        if self._database.is_sqlite:
            # Its writers don't queue, but try now and then, and would never find the lock free.
            time.sleep(time.monotonic() - began)
        return outcome
