"""All projects of a database, kept up to date in this process by looking at their heads."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from reibun_app.access import Keyring
from reibun_app.config import Config
from reibun_app.errors import ConflictError, NotFoundError, UnavailableError
from reibun_app.metrics import Metrics
from reibun_app.serving.live import LiveProject
from reibun_app.storage import inbox, keys, projects
from reibun_app.storage.database import Database
from reibun_app.storage.projects import Head

log = logging.getLogger(__name__)

_LOOK_EVERY = 0.2
_RETRY_AFTER = 2.0
_RECONNECT_AFTER = 0.5
_WAIT_STEP = 0.005
_FEWEST_EDITS_DUE = 200
_EXAMPLES_PER_EDIT_DUE = 4
"""A project that is never quiet is rebuilt after edits in proportion to its size, so each pays the same."""


class Replica:
    """One thread watches the database, and starts a short-lived thread for each piece of work."""

    def __init__(self, database: Database, config: Config, keyring: Keyring, metrics: Metrics) -> None:
        self._database = database
        self._config = config
        self._keyring = keyring
        self._metrics = metrics
        self._projects: dict[str, LiveProject] = {}
        self._heads: dict[str, Head] = {}
        self._first_names: set[str] = set()
        self._queued: set[str] = set()
        """Those of the first names that wait for their turn to be loaded."""
        self._looked_at = 0.0
        """When the look began that `_heads` came from."""
        self._is_reachable = True
        self._registry = threading.Lock()
        self._storing = threading.Lock()
        self._tasks: dict[tuple[str, str], threading.Thread] = {}
        self._wake = threading.Event()
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="reibun-watch", daemon=True)
        self._loader = threading.Thread(target=self._load_in_turn, name="reibun-load", daemon=True)

    def start(self) -> None:
        """Begin to load the projects, and to follow them. One that is asked for doesn't wait for its turn."""
        self.look()
        self._first_names, self._queued = set(self._heads), set(self._heads)
        self._metrics.database_up.set(1)
        self._loader.start()
        self._watcher.start()

    def stop(self) -> None:
        self._stopping.set()
        self._wake.set()
        self._watcher.join()
        self._loader.join()
        for task in self._tasks.values():
            task.join()

    def project(self, name: str) -> LiveProject:
        try:
            return self._projects[name]
        except KeyError:
            raise projects.missing(name) from None

    @property
    def unloaded_count(self) -> int:
        """Projects that are created later don't count: one that is still loading is no reason to leave."""
        known = self._projects.copy()
        return sum(known[name].served is None for name in self._first_names & known.keys())

    def is_small(self, name: str) -> bool:
        project = self._projects.get(name)
        served = project.served if project else None
        return served is not None and served.extractor.is_small

    def follow(self, name: str, revision: int) -> None:
        """Serve a revision that has just been committed."""
        self._queued.discard(name)
        with self._registry:
            project = self._projects.get(name) or self._register(name)
        if not self._attempt("load", name, lambda: project.catch_up(revision)):
            raise UnavailableError(
                f"The write is stored, as revision {revision}, but is not in effect yet. "
                "Reibun keeps trying to load it, and its log says what failed."
            )

    def forget(self, name: str) -> None:
        with self._registry:
            self._projects.pop(name, None)

    async def reach(self, name: str, revision: int) -> None:
        """Wait until a revision is served, without taking up a thread."""
        self._queued.discard(name)
        began = time.monotonic()
        while not (project := self._projects.get(name)) or not project.has(revision):
            if self._looked_at < began:
                self._wake.set()
            elif (head := self._heads.get(name)) is None:
                raise projects.missing(name)
            elif head.revision < revision:
                raise ConflictError(
                    f"The project {name!r} has no revision {revision}: its latest is {head.revision}. "
                    "Give as `min_revision` a revision that a write to this project returned."
                )
            if time.monotonic() > began + self._config.revision_wait:
                awaited = f"Revision {revision} of" if revision else "The project"
                raise UnavailableError(f"{awaited} {name!r} is not loaded yet. Try again.")
            await asyncio.sleep(_WAIT_STEP)

    def _register(self, name: str) -> LiveProject:
        self._projects[name] = LiveProject(self._database, name, self._config.encoder)
        return self._projects[name]

    def _load_in_turn(self) -> None:
        """One that fails doesn't hold up the rest, and the watcher tries it again."""
        for name in sorted(self._first_names):
            project = self._projects.get(name)
            if project and name in self._queued and not self._stopping.is_set():
                self._attempt("load", name, partial(project.catch_up, 0))
            self._queued.discard(name)

    def _watch(self) -> None:
        while not self._stopping.is_set():
            self._wake.clear()
            if self._attempt("list", "projects", self._look_if_reachable) and self._is_reachable:
                self._tasks = {key: task for key, task in self._tasks.items() if task.is_alive()}
                self._metrics.lag.set(max([0, *map(self._lag, self._heads.values())]))
                for head in self._heads.values():
                    self._tend(head)
                self._wake.wait(_LOOK_EVERY)
            else:
                self._stopping.wait(_RETRY_AFTER if self._is_reachable else _RECONNECT_AFTER)

    def _look_if_reachable(self) -> None:
        """An outage is logged when it begins and when it ends."""
        was_reachable = self._is_reachable
        try:
            self.look()
        except UnavailableError as error:
            self._is_reachable = False
            if was_reachable:
                log.warning("Answering from memory, and trying again. %s", error)
        else:
            self._is_reachable = True
            if not was_reachable:
                log.info("The database is back.")
        self._metrics.database_up.set(self._is_reachable)

    def _lag(self, head: Head) -> int:
        project = self._projects.get(head.name)
        served = project and project.served
        return head.revision - (served.revision if served else 0) if project else 0

    def look(self) -> None:
        """Read where the projects stand, and the keys."""
        began = time.monotonic()
        # Held across the query, so that a project that is created meanwhile isn't taken for a deleted one.
        with self._registry:
            with self._database.reading() as connection:
                heads = {head.name: head for head in projects.heads(connection)}
                valid = keys.valid(connection)
                self._keyring.update(valid, are_used=bool(valid) or keys.are_used(connection))
            for name in self._projects.keys() - heads.keys():
                del self._projects[name]
            for name in heads.keys() - self._projects.keys():
                self._register(name)
            for name, head in heads.items():
                self._projects[name].inbox = inbox.settings_from(head.inbox)
            self._heads, self._looked_at = heads, began

    def _tend(self, head: Head) -> None:
        project = self._projects.get(head.name)
        if project is None or head.name in self._queued:
            return
        project.rest()
        if not project.has(head.revision):
            self._begin("load", head.name, lambda: project.catch_up(head.revision))
        elif project.has_bases_to_store:
            self._begin("cache", head.name, lambda: self._store_bases(project))
        if (base := head.next_base) is not None:
            self._begin("rebuild", head.name, lambda: self._rebuild(project, head, base))
        elif self._is_due(project, head):
            self._begin("rebuild", head.name, lambda: self._propose(head))

    def _store_bases(self, project: LiveProject) -> None:
        """One project at a time. After an upgrade, all of them would crowd out the users' writes."""
        with self._storing:
            if not self._stopping.is_set():
                project.store_bases(self._stopping)

    def _is_due(self, project: LiveProject, head: Head) -> bool:
        served = project.served
        if served is None or served.revision != head.revision or not served.extractor.pending_edits:
            return False
        is_quiet = time.monotonic() - project.changed_at >= self._config.rebuild_after
        due = max(_FEWEST_EDITS_DUE, len(served.extractor.examples) // _EXAMPLES_PER_EDIT_DUE)
        return is_quiet or served.extractor.pending_edits >= due

    def _propose(self, head: Head) -> None:
        with self._database.writing() as connection:
            projects.propose_base(connection, head.name, replacing=head.base)

    def _rebuild(self, project: LiveProject, head: Head, base: int) -> None:
        began = time.monotonic()
        project.build_spare(base)
        # The other processes are building the same base. Let the slower ones finish.
        if not self._stopping.wait(_LOOK_EVERY + (time.monotonic() - began) / 2):
            with self._database.writing() as connection:
                projects.adopt_base(connection, head.name, base)
            self._wake.set()

    def _begin(self, job: str, name: str, work: Callable[[], None]) -> None:
        def run() -> None:
            if not self._attempt(job, name, work):
                self._stopping.wait(_RETRY_AFTER)

        if (job, name) not in self._tasks:
            self._tasks[job, name] = threading.Thread(target=run, name=f"reibun-{job}", daemon=True)
            self._tasks[job, name].start()

    def _attempt(self, job: str, name: str, work: Callable[[], None]) -> bool:
        try:
            work()
        except NotFoundError:
            log.info("No need to %s %r, which was deleted.", job, name)
        except UnavailableError as error:
            log.warning("Failed to %s %r. %s", job, name, error)
            return False
        except Exception:
            log.exception("Failed to %s %r.", job, name)
            return False
        return True
