"""The patterns of `guarded`: the words before a phrase and those after it, indexed over the whole corpus.

A pattern is aligned outward from its slot, one word at a time, and each half on its own, so that the start
of one utterance and the end of another make a pattern too. Numbers, months and the like match their class.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reibun.bootstrap.corpus import END, REACH, Corpus, Mentions
from reibun.jit import Bools, Doubles, Floats, Ints, Longs
from reibun.lexicon import lexicon_for
from reibun.values import WORD_CLASSES, word_class

_NUMERAL = WORD_CLASSES
_RAREST = 1e-8
_DOUBT = 0.2
_LEAST_LIFT = -4.0


class Side(NamedTuple):
    """The contexts on one side of a phrase. Row d is about the nearest d + 1 words."""

    keys: list[Ints]
    """For each trigram, the number of its context."""
    totals: list[Longs]
    """For each context, how many words of the corpus have it."""


class Contexts:
    """The contexts of all positions of a corpus, and what is known in general of its words."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, vocabulary = corpus, corpus.vocabulary
        lexicon = lexicon_for(corpus.language)
        self.vectors, self.weights, self.name_likeness = lexicon.embed(vocabulary)
        self.rarity = -np.log([lexicon.frequency(word) + _RAREST for word in vocabulary])
        self.is_sign = np.array([not any(map(str.isalnum, word)) for word in vocabulary])
        self.classes = np.array(
            [_NUMERAL if word[0].isdecimal() else word_class(word, corpus.language) for word in vocabulary]
        )
        own_symbols = np.where(self.classes > 0, self.classes, _NUMERAL + 1 + np.arange(len(vocabulary)))
        marks = _NUMERAL + 1 + len(vocabulary) + np.arange(len(corpus.questions) + 1)
        # The marks come last, where their negative numbers find them.
        self.symbols: Longs = np.concatenate([own_symbols, marks])
        self.trigrams, self.sides = _index(self.symbols[corpus.words], corpus.suffixes)
        self.questions: Longs = END - 1 - corpus.words[corpus.starts - 1].astype(np.int64)
        self.question_totals = np.bincount(self.questions, corpus.ends - corpus.starts)

    def around(self, mentions: Mentions) -> tuple[Ints, Ints]:
        """The trigram before each mention and the one after it."""
        return self.trigrams[mentions.start - REACH], self.trigrams[mentions.end]

    def asks_for(self, name: str) -> Bools:
        """For each value of `expected`, whether it names this type, alone or as in "to.city"."""
        return np.array(
            [
                any(name in (one, one.rpartition(".")[2]) for one in expected)
                for expected in self.corpus.questions
            ]
        )

    def answers(self, name: str, most: int) -> Mentions:
        """An even sample of the utterances that answer a question for this type, each taken whole."""
        found = np.flatnonzero(self.asks_for(name)[self.questions])
        found = found[:: len(found) // most + 1]
        return Mentions(np.zeros_like(found), self.corpus.starts[found], self.corpus.ends[found])

    def meanings(self, mentions: Mentions) -> Floats:
        """A unit vector for the words of each mention."""
        words, lengths = self.corpus.words[mentions.positions()[1]], mentions.end - mentions.start
        weighted = self.vectors[words] * self.weights[words, None]
        return unit(np.add.reduceat(weighted, np.cumsum(lengths) - lengths))

    def fits(self, mentions: Mentions, weights: Doubles) -> list[Floats]:
        """For each side and trigram, the log of how much likelier it makes these mentions."""
        rate, fits = weights.sum() / len(self.corpus.suffixes), []
        for (keys, totals), trigrams in zip(self.sides, self.around(mentions), strict=True):
            hits = [np.bincount(key[trigrams], weights, len(n)) for key, n in zip(keys, totals, strict=True)]
            near = np.flatnonzero(hits[0][keys[0]])
            fit = lifts([hits[0]], [totals[0]], rate)[0].astype(np.float32)[keys[0]]
            fit[near] = lifts(
                [counts[key[near]] for counts, key in zip(hits, keys, strict=True)],
                [counts[key[near]] for counts, key in zip(totals, keys, strict=True)],
                rate,
            )[-1]
            fits.append(fit)
        return fits


def lifts(
    hits: Sequence[Doubles | Longs], totals: Sequence[Doubles | Longs], rate: Doubles | float
) -> list[Doubles]:
    """How much each longer context raises the rate of a list's phrases above their overall rate, as logs.

    Each step compares the hits with those that the shorter context predicts, so a pattern weighs by how often
    it finds known phrases, and a rare one says little.
    """
    lift, result = np.ones(len(hits[0])), []
    for found, total in zip(hits, totals, strict=True):
        lift = lift * (found + _DOUBT) / (total * rate * lift + _DOUBT)
        result.append(np.maximum(np.log(lift), _LEAST_LIFT))
    return result


def unit(rows: Floats | Doubles) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    scaled: Floats = (rows / (lengths + 1e-4)).astype(np.float32, copy=False)
    return scaled


def _index(symbols: Longs, positions: Ints) -> tuple[Ints, tuple[Side, Side]]:
    """The number of the trigram that starts at each position, and the contexts that trigrams hold."""
    base = symbols.max() + 1
    pairs, pair_at = _numbered(symbols[:-1] * base + symbols[1:])
    triples, trigrams = _numbered(pair_at[:-1] * np.int64(len(pairs)) + pair_at[1:])
    first_pair, last_pair = np.divmod(triples, len(pairs))
    whole = np.arange(len(triples))

    def side(keys: list[Longs], offset: int) -> Side:
        counts = np.bincount(trigrams[positions + offset], minlength=len(triples))
        return Side(
            [key.astype(np.int32) for key in keys],
            [np.bincount(key, counts).astype(np.int64) for key in keys],
        )

    before = side([pairs[last_pair] % base, last_pair, whole], -REACH)
    return trigrams, (before, side([pairs[first_pair] // base, first_pair, whole], 1))


def _numbered(values: Longs) -> tuple[Longs, Ints]:
    distinct, numbers = np.unique(values, return_inverse=True)
    return distinct, numbers.astype(np.int32)
