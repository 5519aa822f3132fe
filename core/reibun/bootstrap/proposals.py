"""The search of `guarded`: align a type's patterns with the corpus, and keep the phrases in their slots."""

import itertools
from typing import NamedTuple

import numpy as np

from reibun.bootstrap.contexts import Contexts, unit
from reibun.bootstrap.corpus import REACH, Mentions
from reibun.jit import Doubles, Floats, Ints, Longs, inline, leaf

_BLOCK = 200_000
_POINTS = 1000
_LONGEST = 16
_EXTRA_LENGTH = 3
_LIKENESS = 3.0
_ENOUGH_MENTIONS = 10


class Prices(NamedTuple):
    """What the parts of an alignment are worth."""

    before: Floats
    """By trigram: above 1 where it matches the first half of a pattern."""
    after: Floats
    likeness: Floats
    """By word: how like the list's words it is."""
    weights: Floats
    lengths: Floats
    """By length, from one word."""


def best_spans(contexts: Contexts, prices: Prices, shard: int, shards: int, most: int) -> Longs:
    """The best findings among the phrases whose first words are this shard's."""
    corpus = contexts.corpus
    pieces = -(-len(corpus.suffixes) // (_BLOCK * shards))
    cuts = np.arange(shard * pieces, (shard + 1) * pieces + 1) * len(corpus.suffixes) // (shards * pieces)
    # All occurrences of a phrase must be in one block, so cuts move to where a first word starts.
    cuts = corpus.first_suffix[np.searchsorted(corpus.first_suffix, cuts)]
    found = [np.empty((0, 3), np.int64)]
    for low, high in itertools.pairwise(cuts):
        suffixes = corpus.suffixes[low:high]
        points = np.zeros((len(suffixes), len(prices.lengths)), np.int32)
        _score_phrases(corpus.words, contexts.trigrams, suffixes, prices, np.zeros((2, _LONGEST)), points)
        rank, length = np.nonzero(points > 0)
        found.append(best_of(np.stack([suffixes[rank], length + 1, points[rank, length]], 1), most))
    return best_of(np.concatenate(found), most)


def best_of(findings: Longs, most: int) -> Longs:
    """The findings with the most points, in an order that is the same however they were gathered."""
    if len(findings) > most:
        findings = findings[findings[:, 2] >= np.partition(findings[:, 2], -most)[-most]]
    return findings[np.lexsort((findings[:, 1], findings[:, 0], -findings[:, 2]))[:most]].astype(np.int64)


def price_list(contexts: Contexts, known: Mentions, weights: Doubles, answers: Mentions) -> Prices:
    """From the mentions of a list. Bare answers are one more pattern, even if no seed is ever one."""
    shared = np.ones(len(answers.start)) / max(len(answers.start), 1)
    fits = contexts.fits(Mentions.joined([known, answers]), np.append(weights, shared))
    before, after = map(np.exp, fits)
    one_each = known.where(np.unique(known.phrase, return_index=True)[1])
    lengths = np.minimum(one_each.end - one_each.start, _LONGEST)
    tried = np.bincount(lengths - 1, minlength=min(lengths.max() + _EXTRA_LENGTH, _LONGEST))
    shares = (tried + 1 / np.arange(1, len(tried) + 1)) / (len(lengths) + 1)
    words = contexts.corpus.words[one_each.positions()[1]]
    likeness = contexts.vectors @ unit(contexts.weights[None, words] @ contexts.vectors[words])[0]
    return Prices(before, after, likeness, contexts.weights, (np.log(shares) / 2).astype(np.float32))


@leaf
def _score_phrases(
    words: Ints, trigrams: Ints, suffixes: Ints, prices: Prices, sums: Doubles, points: Ints
) -> None:
    """Set `points[r, k]` for the phrase of k + 1 words whose first suffix is r.

    A phrase's suffixes are neighbours, so one pass from the last to the first pools all of its alignments:
    `sums[0, k]` holds their worth so far and `sums[1, k]` their number.
    """
    for rank in range(len(suffixes) - 1, -1, -1):
        start = suffixes[rank]
        before = prices.before[trigrams[start - REACH]]
        goes_on = rank > 0
        likeness, weight = 0.0, 1e-6
        for k in range(len(prices.lengths)):
            word = words[start + k]
            if word < 0:
                break
            likeness += prices.likeness[word] * prices.weights[word]
            weight += prices.weights[word]
            sums[0, k] += before * prices.after[trigrams[start + k + 1]]
            sums[1, k] += 1
            goes_on = goes_on and words[suffixes[rank - 1] + k] == word
            if not goes_on:
                points[rank, k] = _points(sums[0, k], sums[1, k], likeness / weight, prices.lengths[k])
                sums[0, k] = sums[1, k] = 0


@inline
def _points(worth: float, count: float, likeness: float, length_price: float) -> int:
    pooled = np.log(worth / count * min(count, _ENOUGH_MENTIONS))
    return int(_POINTS * (pooled + _LIKENESS * likeness + length_price))
