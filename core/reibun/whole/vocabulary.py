"""The words of the stored sentences, and the distance from any word to all of them at once."""

from collections import defaultdict
from itertools import filterfalse
from typing import Any

import numpy as np

from reibun.distance import PRODUCT_PER_LIKENESS, WordDistance
from reibun.jit import Bytes, leaf
from reibun.limits import MAX_THESAURUS_DEPTH
from reibun.thesaurus import MAX_DISTANCE, CategoryPath, distance_at
from reibun.tokens import Words
from reibun.whole.column import Column
from reibun.whole.recurrence import as_cost

_CACHED_BYTES = 1 << 24
_CACHED_WORDS = 1 << 12


class Vocabulary:
    """Gives what `WordDistance.between_words` does, as a byte for each word: an index into `prices`."""

    def __init__(self, distance: WordDistance) -> None:
        self._distance = distance
        by_likeness = [as_cost(distance.at_likeness(likeness)) for likeness in range(101)]
        by_height = [as_cost(distance_at(height)) for height in range(MAX_THESAURUS_DEPTH + 1)]
        prices = sorted({*by_likeness, *by_height, as_cost(MAX_DISTANCE)})
        self.prices = np.array(prices, np.int64)
        self._level_of = {price: level for level, price in enumerate(prices)}
        self._by_likeness = np.array([self._level_of[price] for price in by_likeness], np.int8)
        self.numbers: dict[Words, int] = {}
        self._vectors = Column(np.int8, len(distance.vector(("a",))))
        self._members: dict[CategoryPath, Column[np.int32]] = {}
        self._cache: dict[Words, Bytes] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_cache": {}}

    def learn(self, words: list[Words]) -> list[int]:
        """The words' numbers."""
        new = list(dict.fromkeys(filterfalse(self.numbers.__contains__, words)))
        members = defaultdict(list)
        for word in new:
            number = self.numbers[word] = len(self.numbers)
            if word in self._distance.thesaurus:
                for path in [(), *self._distance.thesaurus.categories(word)]:
                    members[path].append(number)
        for path, numbers in members.items():
            self._members.setdefault(path, Column(np.int32)).extend(numbers)
        if new:
            self._vectors.extend(self._distance.vectors(new))
            self._cache.clear()
        return list(map(self.numbers.__getitem__, words))

    def levels(self, word: Words) -> Bytes:
        """How far a word is from each word of the vocabulary."""
        levels = self._cache.pop(word, None)
        if levels is None:
            levels = self._measure(word)
            if len(self._cache) > min(_CACHED_WORDS, _CACHED_BYTES // (len(levels) + 1)):
                del self._cache[next(iter(self._cache))]
        self._cache[word] = levels
        return levels

    def _measure(self, word: Words) -> Bytes:
        levels = np.empty(len(self.numbers), np.int8)
        _compare_vectors(self._vectors.filled, self._distance.vector(word), self._by_likeness, levels)
        if word in self._distance.thesaurus:
            categories = {(): MAX_DISTANCE, **self._distance.thesaurus.categories(word)}
            for path in sorted(categories, key=categories.__getitem__, reverse=True):
                if path in self._members:
                    levels[self._members[path].filled] = self._level_of[as_cost(categories[path])]
        if word in self.numbers:
            levels[self.numbers[word]] = self._level_of[0]
        return levels


@leaf
def _compare_vectors(vectors: Bytes, vector: Bytes, by_likeness: Bytes, levels: Bytes) -> None:
    for word in range(len(vectors)):
        product = np.int32(0)
        for axis in range(len(vector)):
            product = np.int32(product + np.int32(vectors[word, axis]) * np.int32(vector[axis]))
        levels[word] = by_likeness[min(max(int(product) // PRODUCT_PER_LIKENESS, 0), 100)]
