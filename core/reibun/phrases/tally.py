"""Counts that forget a key once it is gone, so that a state depends on its content and not on its history."""

from collections.abc import Hashable
from typing import TypeVar

_Key = TypeVar("_Key", bound=Hashable)
_Inner = TypeVar("_Inner", bound=Hashable)


def tally(counts: dict[_Key, int], key: _Key, change: int) -> int:
    """Change a count, and return the new one."""
    count = counts.get(key, 0) + change
    if count > 0:
        counts[key] = count
    else:
        counts.pop(key, None)
    return count


def tally_under(table: dict[_Key, dict[_Inner, int]], key: _Key, inner: _Inner, change: int) -> int:
    counts = table.setdefault(key, {})
    count = tally(counts, inner, change)
    if not counts:
        del table[key]
    return count
