"""How much a word resembles each bag of words, judged against a bounded sample of the bag: its anchors.

A bag holds the words of one type's phrases, or their first or last words, or the words between phrases.
"""

import functools
from typing import NamedTuple

import numpy as np

from reibun.fragment.words import (
    BANDS,
    NEAR_WORDS,
    SHAPES,
    VECTOR_SCALE,
    Records,
    WordArrays,
    describe,
)
from reibun.jit import Bytes, Doubles, Floats, Ints, Longs, inline, kernel, leaf
from reibun.lexicon import lexicon_for

CARRIER_BAG = 0
_MOST_ANCHORS = 2500
_MOST_CARRIER_ANCHORS = 800
_SHARPNESS = (5.0, 10.0, 16.0)
_SHARES = (0.3, 0.4, 0.2)
_CLOSEST = 0.75
_NEAR = 0.2
_STEPS = 256
_CLOSENESS = np.exp(np.outer(np.minimum(np.linspace(-1, 1, 2 * _STEPS + 1), _CLOSEST), _SHARPNESS))


class Anchors(NamedTuple):
    rows: Ints
    vectors: Bytes
    scales: Floats
    """(anchor, sharpness): makes an anchor's closeness to the words of the language average 1."""
    bounds: Ints
    """Where each anchor's run in `bags` and `weights` starts. The carrier bag comes first in a run."""
    bags: Ints
    weights: Floats


class Reference(NamedTuple):
    """The words of a language at large, which bags are contrasted with."""

    vectors: Bytes
    shares: Floats
    shapes: Doubles
    bands: Doubles


@functools.cache
def reference_for(language: str) -> Reference:
    sample = lexicon_for(language).sample
    facts, vectors = describe(list(sample), language)
    shares = facts["background"] ** 0.8 * list(sample.values())
    shares /= shares.sum()
    shapes = np.bincount(facts["shape"], shares, SHAPES) + 0.01
    bands = np.bincount(facts["band"], shares, BANDS) + 0.03
    return Reference(vectors, shares.astype(np.float32), shapes / shapes.sum(), bands / bands.sum())


def choose_anchors(members: Longs, words: WordArrays, reference: Reference) -> Anchors:
    """Sample each bag, frequent words first. `members` has a row of (bag, word) for each occurrence."""
    pairs, counts = np.unique(members[:, 0] << 32 | members[:, 1], return_counts=True)
    bags, rows = pairs >> 32, pairs & 0xFFFFFFFF
    luck = ((words.facts["symbol"][rows] & 0xFFFF) + 1) / 0x10000
    order = np.lexsort((-counts / luck, bags))
    bags, rows, weights = bags[order], rows[order], np.sqrt(counts[order])
    ranks = np.arange(len(bags)) - np.searchsorted(bags, bags)
    per_bag = _MOST_ANCHORS
    while True:
        chosen = ranks < np.where(bags == CARRIER_BAG, _MOST_CARRIER_ANCHORS, per_bag)
        if per_bag <= 8 or len(np.unique(rows[chosen])) <= _MOST_ANCHORS:
            break
        per_bag = per_bag * 3 // 4
    order = np.flatnonzero(chosen)[np.lexsort((bags[chosen], rows[chosen]))]
    bags, rows, weights = bags[order], rows[order], weights[order]
    anchors, starts = np.unique(rows, return_index=True)
    vectors = words.vectors[anchors]
    return Anchors(
        anchors.astype(np.int32),
        vectors,
        _scales(vectors, reference.vectors, reference.shares),
        np.append(starts, len(rows)).astype(np.int32),
        bags.astype(np.int32),
        (weights / np.bincount(bags, weights)[bags]).astype(np.float32),
    )


@inline
def _step(one: Bytes, other: Bytes) -> int:
    """The cosine of two vectors as an index into `_CLOSENESS`. Whole numbers make it exact everywhere."""
    product = np.int32(0)
    for axis in range(len(one)):
        product = np.int32(product + np.int32(one[axis]) * np.int32(other[axis]))
    return min(max(int(product * (_STEPS / VECTOR_SCALE**2) + _STEPS + 0.5), 0), 2 * _STEPS)


@kernel
def _scales(anchors: Bytes, sample: Bytes, shares: Floats) -> Floats:
    means = np.zeros((len(anchors), len(_SHARPNESS)))
    for anchor in range(len(anchors)):
        for word in range(len(sample)):
            step = _step(anchors[anchor], sample[word])
            for sharpness in range(len(_SHARPNESS)):
                means[anchor, sharpness] += shares[word] * _CLOSENESS[step, sharpness]
    return (1 / means).astype(np.float32)


@leaf
def compare(words: WordArrays, anchors: Anchors, row: int) -> None:
    """Fill in a word's likeness to each bag, and the carrier words that it could stand for."""
    word, likeness = words.facts[row], words.likeness[row]
    likeness[:] = 0
    word["near_odds"][:] = 0
    for anchor in range(len(anchors.rows)):
        # A word tells nothing about how likely it is itself as a new word.
        step = _STEPS if anchors.rows[anchor] == row else _step(words.vectors[row], anchors.vectors[anchor])
        odds = 0.0
        for sharpness in range(len(_SHARPNESS)):
            odds += _SHARES[sharpness] * _CLOSENESS[step, sharpness] * anchors.scales[anchor, sharpness]
        for at in range(anchors.bounds[anchor], anchors.bounds[anchor + 1]):
            likeness[anchors.bags[at]] += anchors.weights[at] * odds
        if step > _STEPS * (1 + _NEAR) and anchors.bags[anchors.bounds[anchor]] == CARRIER_BAG:
            _offer_near(word, anchors.rows[anchor], _CLOSENESS[step, 1] * anchors.scales[anchor, 1])
    word["compared"] = True


@inline
def _offer_near(word: Records, row: int, odds: float) -> None:
    weakest = 0
    for place in range(1, NEAR_WORDS):
        if word["near_odds"][place] < word["near_odds"][weakest]:
            weakest = place
    if odds > word["near_odds"][weakest]:
        word["near"][weakest], word["near_odds"][weakest] = row, odds
