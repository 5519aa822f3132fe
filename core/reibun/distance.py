"""The distance between words, and between phrases, that every method shares."""

import functools
import math
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from reibun.jit import Bytes
from reibun.lexicon import lexicon_for
from reibun.settings import Settings
from reibun.thesaurus import Thesaurus, distance_at
from reibun.tokens import Words, is_unspaced

NEAREST = distance_at(1)
"""The distance between words of one lowest category. Vectors never bring two words nearer."""

MIN_LIKENESS = 30
"""The cosine, in hundredths, up to which vectors say nothing."""

_VECTOR_SCALE = 300
"""Vectors are rounded to bytes, so that their products are exact in any order of summation."""

PRODUCT_PER_LIKENESS = _VECTOR_SCALE**2 // 100

_CACHED = 1 << 14


class WordDistance:
    """The thesaurus where it knows both words, else vectors where they show nearness, else a fixed distance.

    A word is a tuple of tokens: one token, or several that the thesaurus lists as one word.
    """

    def __init__(self, thesaurus: Thesaurus | None, settings: Settings) -> None:
        self.thesaurus = thesaurus or Thesaurus()
        self.settings = settings
        self.vector = functools.lru_cache(_CACHED)(self._vector)
        self.between_words = functools.lru_cache(_CACHED)(self._between_words)

    def word_edges(self, tokens: Words, cuts: Iterable[int] = ()) -> list[int]:
        """Where each word starts among the tokens, and where the last ends. No word runs across a cut."""
        if not self.thesaurus.word_count:
            return list(range(len(tokens) + 1))
        inner: set[int] = set()
        for start, end in pairwise(sorted({0, *cuts, len(tokens)})):
            for first, last in self.thesaurus.find(tokens[start:end]):
                inner.update(range(start + first + 1, start + last))
        return [edge for edge in range(len(tokens) + 1) if edge not in inner]

    def between_phrases(self, a: Words, b: Words) -> float:
        """The least sum of word distances and penalties that aligns a spoken phrase `a` with a stored `b`."""
        insertion, deletion = self.settings.insertion, self.settings.deletion
        stored = self._words(b)
        row = [deletion * count for count in range(len(stored) + 1)]
        for said in self._words(a):
            above, row = row, [row[0] + insertion]
            for at, word in enumerate(stored):
                paired = above[at] + self.between_words(said, word)
                row.append(min(paired, above[at + 1] + insertion, row[at] + deletion))
        return row[-1]

    def at_likeness(self, likeness: int) -> float:
        """The distance between words whose vectors have this cosine, in hundredths."""
        unknown = self.settings.unknown_distance
        nearness = min(max(likeness - MIN_LIKENESS, 0) / (100 - MIN_LIKENESS), 1.0)
        return unknown - max(unknown - NEAREST, 0.0) * math.sqrt(nearness)

    def _words(self, tokens: Words) -> list[Words]:
        return [tokens[first:last] for first, last in pairwise(self.word_edges(tokens))]

    def _between_words(self, a: Words, b: Words) -> float:
        if a == b:
            return 0.0
        if (known := self.thesaurus.distance(a, b)) is not None:
            return known
        product = int(self.vector(a).astype(np.int32) @ self.vector(b))
        return self.at_likeness(product // PRODUCT_PER_LIKENESS)

    def vectors(self, words: Iterable[Words]) -> Bytes:
        texts = [("" if is_unspaced(word[0]) else " ").join(word) for word in words]
        scaled = lexicon_for(self.settings.base_language).embed(texts).vectors * _VECTOR_SCALE
        rounded: Bytes = np.rint(scaled).clip(-127, 127).astype(np.int8)
        return rounded

    def _vector(self, word: Words) -> Bytes:
        vector: Bytes = self.vectors([word])[0]
        return vector
