"""Keeps a long-lived process's memory level, and the garbage collector from stalling its requests."""

import ctypes
import gc
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from reibun_app.chores import repeat
from reibun_app.config import MEBIBYTE

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGE_BLOCK = 4 * MEBIBYTE
_ARENAS = 2
_TRIM_EVERY = 10.0

_USUAL_THRESHOLDS = gc.get_threshold()
_NEVER = 1 << 30
_bulk_workers: list[None] = []
_counting = threading.Lock()


def keep_level() -> None:
    """Have glibc give back what is freed.

    Each rebuild runs in a new thread. Left alone, glibc gives each thread an arena of its own, and each
    arena keeps the most that it ever held.
    """
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_ARENA_MAX, _ARENAS)
    # Unless they are set, both rise with the largest array that is freed.
    libc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
    libc.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE_BLOCK)

    def trim() -> None:
        libc.malloc_trim(0)

    repeat(trim, _TRIM_EVERY, threading.Event())


@contextmanager
def bulk_work() -> Iterator[None]:
    """Put off full collections. Each would stop all threads to walk every object that the work has made."""
    with _counting:
        _bulk_workers.append(None)
        gc.set_threshold(*_USUAL_THRESHOLDS[:2], _NEVER)
    try:
        yield
    finally:
        with _counting:
            _bulk_workers.pop()
            if not _bulk_workers:
                gc.set_threshold(*_USUAL_THRESHOLDS)
