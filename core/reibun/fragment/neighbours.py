"""Neighbouring words of the examples, found by what a recogniser may write for both: "newcastle", "dont"."""

import itertools
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from reibun.fragment.memory import ROW, Lessons
from reibun.spelling import joined
from reibun.tokens import Words

_PRIME = 2_147_483_629
_MOST_MARKS = 1 << 23


class Neighbours:
    """A text's key is its bytes as a number, modulo a prime, so a pair's follows from its words'."""

    def __init__(self, lessons: Lessons, words: Sequence[str]) -> None:
        """`lessons` have the numbers that `words` have."""
        numbers, self._words = lessons.passages[:, ROW], words
        pairs = np.delete(numbers[:-1].astype(np.int64) << 32 | numbers[1:], lessons.passage_bounds[1:-1] - 1)
        pairs, counts = np.unique(pairs, return_counts=True)
        own = np.array([_key(_bytes(word)) for word in words], np.int64)
        shifts = np.array([pow(256, len(_bytes(word)), _PRIME) for word in words], np.int64)
        firsts, seconds = pairs >> 32, pairs & 0xFFFFFFFF
        keys = (own[firsts] * shifts[seconds] + own[seconds]) % _PRIME
        order = np.argsort(keys)
        self._keys = keys[order].astype(np.int32)
        self._base = np.column_stack([firsts, seconds, counts])[order].astype(np.int32)
        # Few words are a pair, and searching the keys to find that out would miss the cache many times.
        marks = np.zeros(min(8 * len(keys) + 1, _MOST_MARKS), np.bool_)
        marks[keys % len(marks)] = True
        self._may_hold = marks.tobytes()
        self._changes: dict[str, dict[Words, int]] = {}

    def count(self, texts: list[Words], change: int) -> None:
        for pair in itertools.chain.from_iterable(map(itertools.pairwise, texts)):
            if whole := as_one_word(pair):
                changes = self._changes.setdefault(whole, {})
                if count := changes.pop(pair, 0) + change:
                    changes[pair] = count
                elif not changes:
                    del self._changes[whole]

    def written_as(self, word: str) -> list[Words]:
        key = _key(_bytes(word))
        if not self._may_hold[key % len(self._may_hold)] and word not in self._changes:
            return []
        keys = self._keys.data
        counts, at = dict(self._changes.get(word, ())), bisect_left(keys, key)
        while at < len(keys) and keys[at] == key:
            first, second, count = self._base[at].tolist()
            pair, at = (self._words[first], self._words[second]), at + 1
            if as_one_word(pair) == word:
                counts[pair] = counts.get(pair, 0) + count
        return sorted(pair for pair, count in counts.items() if count > 0) if counts else []


def as_one_word(pair: Words) -> str | None:
    """What two tokens are when written together."""
    return pair[0] + pair[1][1:] if len(pair[1]) > 1 and pair[1][0] == "'" else joined(pair)


def _bytes(word: str) -> bytes:
    return word.removeprefix("'").encode(errors="surrogatepass")


def _key(written: bytes) -> int:
    return int.from_bytes(written) % _PRIME
