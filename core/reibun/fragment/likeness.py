"""How much a word resembles each bag of words, judged against a bounded sample of the bag: its anchors.

A bag holds the words of one type's phrases, or their first or last words, or the words between phrases.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reibun.fragment.directions import Directions, directions_of, estimate_cosines
from reibun.fragment.vocabulary import Vocabulary
from reibun.fragment.words import BANDS, NEAR_WORDS, SHAPES, Records, WordArrays
from reibun.jit import Bytes, Doubles, Floats, Ints, Longs, inline, kernel, leaf
from reibun.lexicon import lexicon_for

CARRIER_BAG = 0
_MOST_ANCHORS = 2500
_MOST_CARRIER_ANCHORS = 800
_SHARPNESS = 5.0
_SHARES = (0.3, 0.4, 0.2)
"""Of closeness, its square and its cube."""
_CLOSEST = 0.75
_NEAR = np.exp(0.2 * _SHARPNESS)


class Anchors(NamedTuple):
    rows: Ints
    directions: Directions
    scales: Floats
    """(power, anchor): makes each power of an anchor's closeness to the words of the language average 1."""
    bounds: Ints
    """Where each bag's run in `members` and `weights` starts."""
    members: NDArray[np.uint32]
    weights: Floats


class Reference(NamedTuple):
    """The words of a language at large, which bags are contrasted with."""

    directions: Directions
    shares: Floats
    shapes: Doubles
    bands: Doubles


@functools.cache
def reference_for(language: str) -> Reference:
    sample, vocabulary = lexicon_for(language).sample, Vocabulary(language)
    vocabulary.learn(sample)
    facts, vectors = vocabulary.arrays.facts[: len(sample)], vocabulary.arrays.vectors[: len(sample)]
    shares = facts["background"] ** 0.8 * list(sample.values())
    shares /= shares.sum()
    shapes = np.bincount(facts["shape"], shares, SHAPES) + 0.01
    bands = np.bincount(facts["band"], shares, BANDS) + 0.03
    return Reference(
        directions_of(vectors), shares.astype(np.float32), shapes / shapes.sum(), bands / bands.sum()
    )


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
    bags, weights = bags[chosen], weights[chosen]
    anchors, numbers = np.unique(rows[chosen], return_inverse=True)
    vectors = words.vectors[anchors]
    return Anchors(
        anchors.astype(np.int32),
        directions_of(vectors),
        _scales(vectors, reference.directions, reference.shares),
        np.searchsorted(bags, np.arange(words.likeness.shape[1] + 1)).astype(np.int32),
        numbers.astype(np.uint32),
        (weights / np.bincount(bags, weights)[bags]).astype(np.float32),
    )


@leaf
def _measure_closeness(vector: Bytes, others: Directions, closeness: Floats) -> None:
    """Closeness grows exponentially with the cosine, and is 1 for unrelated words."""
    estimate_cosines(vector, others, closeness)
    for other in range(len(closeness)):
        closeness[other] = _exponential(np.float32(_SHARPNESS) * min(closeness[other], np.float32(_CLOSEST)))


@inline
def _exponential(power: np.float32) -> np.float32:
    """Good to a thousandth for small powers and, unlike a call to `exp`, done in vector instructions."""
    one, eighth = np.float32(1), power * np.float32(1 / 8)
    root = one + eighth * np.float32(1 / 3) * (one + eighth * np.float32(1 / 4))
    root = one + eighth * (one + eighth * np.float32(1 / 2) * root)
    root *= root
    root *= root
    return root * root


@kernel
def _scales(anchors: Bytes, sample: Directions, shares: Floats) -> Floats:
    scales, closeness = np.empty((len(_SHARES), len(anchors)), np.float32), np.empty(len(shares), np.float32)
    for anchor in range(len(anchors)):
        _measure_closeness(anchors[anchor], sample, closeness)
        mean = square = cube = np.float32(0)
        for word in range(len(shares)):
            part = shares[word] * closeness[word]
            mean, square = mean + part, square + part * closeness[word]
            cube += part * closeness[word] * closeness[word]
        scales[0, anchor], scales[1, anchor], scales[2, anchor] = 1 / mean, 1 / square, 1 / cube
    return scales


@kernel
def compare(words: WordArrays, anchors: Anchors, row: int) -> None:
    """Fill in a word's likeness to each bag, and the carrier words that it could stand for."""
    word, odds = words.facts[row], np.empty(len(anchors.rows), np.float32)
    words.compared[0] += 1
    word["slot"], words.compared[words.compared[0]] = words.compared[0], row
    _measure_closeness(words.vectors[row], anchors.directions, odds)
    # A word tells nothing about how likely it is itself as a new word.
    for anchor in range(len(odds)):
        odds[anchor] = np.float32(1) if anchors.rows[anchor] == row else odds[anchor]
    _find_near_words(word, anchors, odds)
    _sum_bags(anchors, odds, words.likeness[word["slot"]])


@leaf
def make_room_to_compare(words: WordArrays, count: int) -> None:
    """Forget all likenesses if there is no room for those of so many more words."""
    if words.compared[0] + count >= len(words.compared):
        for row in words.compared[1 : words.compared[0] + 1]:
            words.facts[row]["slot"] = 0
        words.compared[0] = 0


@leaf
def _sum_bags(anchors: Anchors, closeness: Floats, likeness: Floats) -> None:
    scales = anchors.scales
    for anchor in range(len(closeness)):
        close = closeness[anchor]
        odds = np.float32(_SHARES[1]) * scales[1, anchor] + close * np.float32(_SHARES[2]) * scales[2, anchor]
        closeness[anchor] = close * (np.float32(_SHARES[0]) * scales[0, anchor] + close * odds)
    for bag in range(len(likeness)):
        first, last, summed = anchors.bounds[bag], anchors.bounds[bag + 1], np.float32(0)
        members, weights = anchors.members[first:last], anchors.weights[first:last]
        for at in range(len(members)):
            summed += weights[at] * closeness[members[at]]
        likeness[bag] = summed


@leaf
def _find_near_words(word: Records, anchors: Anchors, closeness: Floats) -> None:
    word["near"][:], word["near_odds"][:] = 0, 0
    weakest = 0
    for anchor in anchors.members[: anchors.bounds[CARRIER_BAG + 1]]:
        odds = closeness[anchor] * closeness[anchor] * anchors.scales[1, anchor]
        if odds > word["near_odds"][weakest] and closeness[anchor] > _NEAR:
            word["near"][weakest], word["near_odds"][weakest] = anchors.rows[anchor], odds
            for place in range(NEAR_WORDS):
                weakest = place if word["near_odds"][place] < word["near_odds"][weakest] else weakest
