"""Gives a row to each word that the examples or recent requests hold."""

from collections.abc import Iterable
from itertools import filterfalse
from typing import Any

import numpy as np

from reibun.fragment.describing import Describer
from reibun.fragment.words import WORD, WordArrays, grown
from reibun.jit import Floats
from reibun.lexicon import lexicon_for
from reibun.limits import MAX_TEXT_LENGTH
from reibun.thesaurus import Thesaurus

_SPARE_ONE_IN = 4
_MOST_CACHED_WORDS = 5_000
_MOST_LIKENESSES = 1 << 24


class Vocabulary:
    """The words of a base stay. Those of requests and edits are a cache, which is emptied when full."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._kept = 0
        self.rows: dict[str, int] = {}
        self.words: list[str] = []
        self._thesaurus, self._has_thesaurus = Thesaurus(), False
        self._describer: Describer | None = None
        vectors = np.zeros((0, len(lexicon_for(language).centre)), np.int8)
        self.arrays = WordArrays(
            np.zeros(0, WORD), vectors, np.zeros((1, 1), np.float32), np.zeros(1, np.int32)
        )

    def __getstate__(self) -> tuple[dict[str, Any], Floats]:
        """Most of the room for likenesses is empty."""
        in_use = self.arrays.likeness[: self.arrays.compared[0] + 1]
        return vars(self) | {"_describer": None, "arrays": self.arrays._replace(likeness=in_use[:0])}, in_use

    def __setstate__(self, state: tuple[dict[str, Any], Floats]) -> None:
        vars(self).update(state[0])
        self.arrays = self.arrays._replace(likeness=grown(state[1], len(self.arrays.compared)))

    def learn(self, words: Iterable[str]) -> None:
        """Give a row to each word that has none."""
        for word in filterfalse(self.rows.__contains__, words):
            self._add(word)

    def keep(self, bags: int) -> None:
        """Make the words so far permanent, and set aside room for likenesses to so many bags."""
        self._kept = len(self.words)
        self._make_room(self._kept + min(self._kept // _SPARE_ONE_IN, _MOST_CACHED_WORDS))
        slots = MAX_TEXT_LENGTH + min(self._kept, _MOST_LIKENESSES // bags) + 1
        likeness, compared = np.zeros((slots, bags), np.float32), np.zeros(slots, np.int32)
        self.arrays = self.arrays._replace(likeness=likeness, compared=compared)

    def trim(self) -> None:
        """Forget the cached words if there are too many. No row number may be held across this call."""
        if len(self.words) > self._kept + _MOST_CACHED_WORDS:
            for word in self.words[self._kept :]:
                del self.rows[word]
            del self.words[self._kept :]

    def mark_thesaurus(self, thesaurus: Thesaurus) -> None:
        self._thesaurus, self._has_thesaurus = thesaurus, thesaurus.word_count > 0
        self.arrays.facts["in_thesaurus"][: len(self.words)] = [(word,) in thesaurus for word in self.words]

    def _add(self, word: str) -> None:
        row = len(self.words)
        if row == len(self.arrays.facts):
            self._make_room(row + row // 4 + 64)
        self._describer = self._describer or Describer(self.arrays, self._language)
        self._describer.describe(word, row, self._has_thesaurus and (word,) in self._thesaurus)
        self.rows[word] = row
        self.words.append(word)

    def _make_room(self, rows: int) -> None:
        """Spare rows are written to now, so that no request waits for the system to provide their pages."""
        if rows > len(self.arrays.facts):
            facts, vectors = (grown(array, rows) for array in self.arrays[:2])
            facts[len(self.words) :], vectors[len(self.words) :] = 0, 0
            self.arrays, self._describer = self.arrays._replace(facts=facts, vectors=vectors), None
