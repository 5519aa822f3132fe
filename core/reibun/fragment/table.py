"""An open-addressed table of counts in one flat array, with keys that are hashes of their parts.

A value packs two counts, which are added to and read together: a total, and a number of distinct things.
"""

import functools
from codecs import utf_32_le_encode

import numpy as np

from reibun.jit import Ints, Longs, inline, kernel, leaf
from reibun.machine import prefetch

_TOTAL_BITS = 36
ONE_DISTINCT = 1 << _TOTAL_BITS


class Table:
    """Rows of (key, value). The last row counts the rows in use; the key 0 marks a free one."""

    def __init__(self) -> None:
        self.rows: Longs = np.zeros(((1 << 10) + 1, 2), np.int64)

    def reserve(self, more: int) -> bool:
        """Make room for so many new keys, and say whether that took a new array."""
        needed = 2 * (int(self.rows[-1, 0]) + more)
        if needed < len(self.rows):
            return False
        old, self.rows = self.rows, np.zeros(((1 << needed.bit_length()) + 1, 2), np.int64)
        _copy(old, self.rows)
        return True


@functools.lru_cache(maxsize=1 << 12)
def symbol_of(text: str) -> int:
    """A hash that is the same in every process, unlike Python's own."""
    return _symbol_of(code_points(text))


def code_points(text: str) -> bytes:
    """`str.encode` would look the codec up by its name each time."""
    return utf_32_le_encode(text, "surrogatepass")[0]


@kernel
def _symbol_of(encoded: bytes) -> int:
    return symbol_of_letters(np.frombuffer(encoded, np.int32))


@inline
def symbol_of_letters(letters: Ints) -> int:
    symbol = len(letters)
    for letter in letters:
        symbol = mix(symbol, letter)
    return symbol


@inline
def mix(key: int, part: int) -> int:
    key = (key ^ 0x2545F4914F6CDD1D) * -0x61C8864680B583EB
    key = (key ^ ((key >> 32) & 0xFFFFFFFF) ^ part) * -0x40A7B892E31B1A47
    return key ^ ((key >> 29) & 0x7FFFFFFFF)


@inline
def _row_of(table: Longs, key: int) -> int:
    mask = len(table) - 2
    row = key & mask
    while table[row, 0] != key and table[row, 0] != 0:
        row = (row + 1) & mask
    return row


@inline
def get(table: Longs, key: int) -> int:
    return int(table[_row_of(table, key), 1])


@inline
def expect(table: Longs, key: int) -> None:
    """Say that a key will soon be looked up, so that the waits for several overlap."""
    prefetch(table, key & (len(table) - 2))


@inline
def add(table: Longs, key: int, change: int) -> int:
    """Add to a value, and return what it was."""
    row = _row_of(table, key)
    if table[row, 0] == 0:
        table[row, 0] = key
        table[len(table) - 1, 0] += 1
    table[row, 1] += change
    return int(table[row, 1] - change)


@kernel
def new_set(most: int) -> Longs:
    """An empty set with room for so many keys."""
    size = 16
    while 2 * size < 3 * most:
        size *= 2
    return np.zeros(size, np.int64)


@inline
def is_first_sight(seen: Longs, key: int) -> bool:
    """Add a key to a set, and say whether it was new."""
    slot = key & (len(seen) - 1)
    while seen[slot] != 0 and seen[slot] != key:
        slot = (slot + 1) & (len(seen) - 1)
    is_new, seen[slot] = seen[slot] == 0, key
    return bool(is_new)


@inline
def total(value: int) -> int:
    return value & (ONE_DISTINCT - 1)


@inline
def distinct(value: int) -> int:
    return value >> _TOTAL_BITS


@inline
def tally(old: int, change: int) -> int:
    """What a change to one count adds to the packed total and distinct number of its kind."""
    return change + ONE_DISTINCT * (int(old + change > 0) - int(old > 0))


@inline
def observe(table: Longs, context: int, symbol: int, change: int) -> int:
    """Count a symbol in a context, keep the context's sums, and return the count as it was."""
    old = add(table, mix(context, symbol), change)
    add(table, context, tally(old, change))
    return old


@inline
def discounted(count: float, sums: int, discount: float, fallback: float) -> float:
    """Absolute discounting: each distinct thing gives up some of its count to the fallback probability."""
    if sums == 0:
        return fallback
    return (max(count - discount, 0.0) + discount * distinct(sums) * fallback) / total(sums)


@leaf
def _copy(old: Longs, new: Longs) -> None:
    for row in range(len(old) - 1):
        if old[row, 1] != 0:
            add(new, old[row, 0], old[row, 1])
