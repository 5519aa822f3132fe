"""A second copy of a project, for the requests that would hold up the others."""

import asyncio
import time
from collections.abc import Callable

from reibun.requests import Request
from reibun.results import Result
from reibun_app.serving.served import Served

_LONG_TEXT = 500
_LONG_HYPOTHESES = 2000
_LONG_LISTS = 1000
_IDLE_SECONDS = 600


def is_slow(request: Request, usual_method: str) -> bool:
    """Another method counts, since its first use builds an index."""
    if request.method not in (None, usual_method) or len(request.text or "") > _LONG_TEXT:
        return True
    if request.nbest:
        lengths = [len(hypothesis.text) for hypothesis in request.nbest]
        if max(lengths) > _LONG_TEXT or sum(lengths) > _LONG_HYPOTHESES:
            return True
    lists = request.entities
    return lists is not None and sum(entity.phrase_count for entity in lists.values()) > _LONG_LISTS


class Understudy:
    """Made when it is first needed, of the same base and edits, so it answers alike and needs no SQL."""

    def __init__(self, original: Callable[[], Served], copy: Callable[[], Served]) -> None:
        self.turn = asyncio.Lock()
        self.waiting = 0
        self._original, self._make_copy = original, copy
        self._copy: Served | None = None
        self._used_at = 0.0

    def answer(self, request: Request) -> Result:
        """The caller must have the `turn`."""
        original, copy, self._copy = self._original(), self._copy, None
        if copy is not None and copy.base is original.base:
            copy = original.copied_to(copy.extractor, copy.edit_count)
        else:
            del copy
            copy = self._make_copy()
        self._used_at, self._copy = time.monotonic(), copy
        result = copy.extractor.answer(request)
        result.revision = copy.revision
        return result

    def rest(self, original: Served | None) -> None:
        """Give the memory back, if the copy is idle or of an old base."""
        copy = self._copy
        is_current = copy and original and copy.base is original.base
        if not is_current or time.monotonic() > self._used_at + _IDLE_SECONDS:
            self._copy = None
