"""A suffix array: the positions of all words, sorted by what follows them up to the end of the utterance.

The occurrences of any phrase are then one range of it. Words are numbers from 0, and the marks between
utterances are negative.
"""

import numpy as np

from reibun.jit import Ints, Longs, inline, kernel, leaf


@kernel
def sort_suffixes(words: Ints, suffixes: Ints) -> None:
    """Sort positions in place, by three-way radix quicksort (Bentley and Sedgewick, 1997)."""
    pending = [(0, len(suffixes), 0)]
    while pending:
        low, high, depth = pending.pop()
        if high - low > 1:
            pivot = words[suffixes[(low + high) // 2] + depth]
            first, last = _partition(words[depth:], suffixes[low:high], pivot)
            pending.append((low, low + first, depth))
            pending.append((low + last, high, depth))
            if pivot >= 0:
                pending.append((low + first, low + last, depth + 1))


@leaf
def _partition(words: Ints, suffixes: Ints, pivot: int) -> tuple[int, int]:
    """Put smaller words first and greater ones last, and return the range of those equal to the pivot."""
    first, at, last = 0, 0, len(suffixes)
    while at < last:
        position = suffixes[at]
        if words[position] < pivot:
            suffixes[at], suffixes[first] = suffixes[first], position
            first += 1
            at += 1
        elif words[position] > pivot:
            last -= 1
            suffixes[at], suffixes[last] = suffixes[last], position
        else:
            at += 1
    return first, last


@leaf
def find_ranges(words: Ints, suffixes: Ints, phrases: Ints, starts: Longs, ends: Longs, out: Longs) -> None:
    """Set `out[i]` to the range of suffixes that begin with `phrases[starts[i]:ends[i]]`."""
    for index in range(len(starts)):
        phrase = phrases[starts[index] : ends[index]]
        for side in range(2):
            low, high = 0, len(suffixes)
            while low < high:
                middle = (low + high) // 2
                if _compare(words, suffixes[middle], phrase) < side:
                    low = middle + 1
                else:
                    high = middle
            out[index, side] = low


@inline
def _compare(words: Ints, position: int, phrase: Ints) -> int:
    for offset in range(len(phrase)):
        if words[position + offset] != phrase[offset]:
            return -1 if words[position + offset] < phrase[offset] else 1
    return 0


def spread(counts: Longs) -> tuple[Longs, Longs]:
    """For groups of these sizes laid end to end, each item's group and its index within the group."""
    groups = np.repeat(np.arange(len(counts)), counts)
    return groups, np.arange(len(groups)) - (np.cumsum(counts) - counts)[groups]
