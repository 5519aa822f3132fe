"""Keeps a long-lived process's memory level."""

import ctypes
import platform
import threading
from typing import Any

from reibun_app.chores import repeat
from reibun_app.config import MEBIBYTE

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGE_BLOCK = 4 * MEBIBYTE
_ARENAS = 2
_TRIM_EVERY = 10.0
_FREED_AT_ONCE = 1000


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


def let_go(items: list[Any]) -> None:
    """Empty a list by steps. Freeing it in one would keep all other threads waiting."""
    while items:
        del items[-_FREED_AT_ONCE:]
