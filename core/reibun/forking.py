"""Spreads work over forked processes, which start with this one's memory and so need no second build."""

import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from reibun.errors import ReibunError

_Item = TypeVar("_Item")
_Outcome = TypeVar("_Outcome")

REQUESTS_AT_ONCE = 1000
"""Fewer requests don't repay a process."""

_work_at: Callable[[int], Any]
"""In a forked process only."""


def mapped(
    work: Callable[[_Item], _Outcome], items: Sequence[_Item], processes: int, *, at_once: int = 1
) -> Iterator[_Outcome]:
    """Like `map`. Each process takes `at_once` items at a time. Only Linux forks safely, so others don't."""
    processes = min(processes, math.ceil(len(items) / at_once))
    if processes < 2 or sys.platform != "linux":
        yield from map(work, items)
        return
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(processes, context, _begin, (lambda at: work(items[at]),))
    try:
        yield from pool.map(_do, range(len(items)), chunksize=at_once)
    except BrokenExecutor:
        raise ReibunError("A process was killed, perhaps for lack of memory. Use fewer processes.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(work_at: Callable[[int], Any]) -> None:
    global _work_at
    _work_at = work_at
    # Ctrl-C ends it at once and in silence, even inside a kernel.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _do(at: int) -> Any:
    return _work_at(at)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
