"""Carries declined and unsure utterances to the inboxes. A request only appends to a bounded queue."""

import threading
import time
from collections import defaultdict, deque
from contextlib import suppress

from reibun.errors import InvalidDataError
from reibun.examples import Example, as_example
from reibun.requests import Request
from reibun.results import Result
from reibun_app.chores import repeat
from reibun_app.errors import NotFoundError
from reibun_app.storage import inbox, projects
from reibun_app.storage.database import Database

_MOST_WAITING = 2000
_STORE_EVERY = 0.5
_EXPIRE_EVERY = 60.0

_Heard = tuple[list[str] | None, Result, float | None]


class Collector:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[tuple[str, _Heard]] = deque(maxlen=_MOST_WAITING)
        self._expire_at = 0.0
        self._stopping = threading.Event()

    def start(self) -> None:
        self._thread = repeat(self.fill_inboxes, _STORE_EVERY, self._stopping)

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def offer(self, project: str, request: Request, result: Result, unsure_below: float) -> None:
        confidences = [each.confidence for each in result.intents] + [
            each.confidence for each in result.spans
        ]
        confidence = min(confidences, default=None)
        if confidence is None or confidence < unsure_below:
            self._waiting.append((project, (request.expected, result, confidence)))

    def fill_inboxes(self) -> None:
        """What can't be stored is dropped: an inbox is a sample of the traffic, and not its record."""
        heard: defaultdict[str, list[_Heard]] = defaultdict(list)
        for _ in range(len(self._waiting)):
            project, utterance = self._waiting.popleft()
            heard[project].append(utterance)
        if time.monotonic() > self._expire_at:
            self._expire_at = time.monotonic() + _EXPIRE_EVERY
            with self._database.reading() as connection:
                heard |= {head.name: heard[head.name] for head in projects.heads(connection) if head.inbox}
        for project, utterances in heard.items():
            answers = _as_examples(utterances)
            with suppress(NotFoundError), self._database.writing() as connection:
                snapshot = projects.latest(connection, project, lock=True)
                if inbox.load_settings(snapshot).enabled:
                    inbox.add(snapshot, answers)
                    inbox.trim(snapshot)


def _as_examples(utterances: list[_Heard]) -> list[tuple[Example, float | None]]:
    answers = []
    for expected, result, confidence in utterances:
        spans = [
            {"start": span.start, "end": span.end, "label": span.label}
            | ({} if span.entity == span.label else {"entity": span.entity})
            for span in result.spans
        ]
        intents = [intent.name for intent in result.intents]
        fields = {"text": result.text, "expected": expected or (), "intents": intents, "spans": spans}
        # A blank text, or one with a NUL, could never be an example.
        with suppress(InvalidDataError):
            answers.append((as_example(fields), confidence))
    return answers
