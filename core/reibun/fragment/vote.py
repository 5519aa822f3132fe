"""The intent vote: each example has a weight for or against each intent, as in a linear SVM.

An intent's vote is fitted to be at least 1 on its own examples and at most 0 on all others. There is no
bias, so text that resembles no example gets 0 everywhere, even with one intent and no negative examples.
"""

from typing import NamedTuple

import numpy as np

from reibun.fragment.memory import Lessons
from reibun.fragment.table import Table
from reibun.fragment.vote_features import (
    Dictionary,
    Encoded,
    Passages,
    count_features,
    encode,
    features_of,
    number_features,
)
from reibun.fragment.words import WordArrays, grown
from reibun.jit import Bools, Floats, Ints, inline, kernel, leaf

_SLACK = 1.0
"""What is added to an example's product with itself: 1 / 2C."""
_ROUNDS = 10
_MOST_WEIGHTS = 1 << 25
_LANES = 8


class Ballot(NamedTuple):
    dictionary: Dictionary
    sparse: Floats
    """(feature, group)"""
    dense: Floats
    """(group, axis)"""


class Vote:
    """Fitted by dual coordinate descent. An edit takes one step on its own example, or undoes its steps."""

    def __init__(
        self, ids: list[str], lessons: Lessons, groups: int, words: WordArrays, meanings: Floats
    ) -> None:
        self._indexes = Table()
        rarities = self._choose_features(lessons, words, _MOST_WEIGHTS // _padded(groups))
        dictionary = Dictionary(self._indexes.rows, rarities)
        encoded = encode(dictionary, words, _passages(lessons), meanings)
        sparse = np.zeros((len(rarities), _padded(groups)), np.float32)
        self.ballot = Ballot(dictionary, sparse, np.zeros((groups, encoded.dense.shape[1]), np.float32))
        weights = np.zeros((len(ids), groups), np.float32)
        shuffled = np.random.default_rng(0).permuted(np.tile(np.arange(len(ids)), (_ROUNDS, 1)), axis=1)
        _fit(self.ballot, encoded, lessons.groups, lessons.group_bounds, weights, shuffled.astype(np.int32))
        self.typical = _typical_vote(self.ballot, encoded, lessons.groups, lessons.group_bounds, weights)
        """About what an intent's vote is on a new utterance of its own."""
        self._weights = {key: row for key, row in zip(ids, weights, strict=True) if row.any()}

    def add(self, key: str, lesson: Lessons, groups: int, words: WordArrays, meaning: Floats) -> None:
        self._make_room(features_of(words.facts, lesson.passages, lesson.questions[0])["key"].copy(), groups)
        encoded = encode(self.ballot.dictionary, words, _passages(lesson), meaning)
        weights = np.zeros((1, groups), np.float32)
        _fit(self.ballot, encoded, lesson.groups, lesson.group_bounds, weights, np.zeros((1, 1), np.int32))
        self._weights[key] = weights[0]

    def remove(self, key: str, lesson: Lessons, words: WordArrays, meaning: Floats) -> None:
        if key in self._weights:
            encoded = encode(self.ballot.dictionary, words, _passages(lesson), meaning)
            _shift(self.ballot, encoded, 0, -self._weights.pop(key))

    def _choose_features(self, lessons: Lessons, words: WordArrays, most: int) -> Floats:
        """Number the commonest features, and return their inverse document frequencies."""
        seen, done, count = Table(), 0, len(lessons.questions)
        while done < count:
            seen.reserve(len(seen.rows))
            done = count_features(seen.rows, words.facts, _passages(lessons), done)
        used = seen.rows[:-1][seen.rows[:-1, 1] > 0]
        keys, counts = used[np.lexsort((used[:, 0], -used[:, 1]))[:most]].T
        self._indexes.reserve(len(keys))
        self._size = number_features(self._indexes.rows, keys.copy(), 1)
        rarities: Floats = (1 + np.log((1 + count) / (1 + np.append(1, counts)))).astype(np.float32)
        return rarities

    def _make_room(self, keys: np.ndarray, groups: int) -> None:
        self._indexes.reserve(len(keys))
        self._size = number_features(self._indexes.rows, keys, self._size)
        (_, rarities), sparse, dense = self.ballot
        if self._size > len(rarities):
            room = self._size + self._size // 4 + 1024
            rarities = np.append(rarities, np.full(room - len(rarities), rarities[0]))
            sparse = grown(sparse, room)
        if groups > len(dense):
            dense = grown(dense, groups)
        if groups > sparse.shape[1]:
            sparse = np.pad(sparse, ((0, 0), (0, _padded(groups) - sparse.shape[1])))
        self.ballot = Ballot(Dictionary(self._indexes.rows, rarities), sparse, dense)


def _passages(lessons: Lessons) -> Passages:
    return Passages(lessons.passages, lessons.passage_bounds, lessons.questions)


def _padded(groups: int) -> int:
    return -(-groups // _LANES) * _LANES


@kernel
def votes_for(ballot: Ballot, words: WordArrays, passage: Ints, question: int, meaning: Floats) -> Floats:
    passages = Passages(passage, np.array([0, len(passage)], np.int32), np.array([question]))
    votes = np.empty(ballot.sparse.shape[1], np.float32)
    _tally(ballot, encode(ballot.dictionary, words, passages, meaning), 0, votes)
    return votes[: len(ballot.dense)]


@leaf
def _tally(ballot: Ballot, encoded: Encoded, example: int, votes: Floats) -> None:
    votes[:] = 0
    for at in range(encoded.bounds[example], encoded.bounds[example + 1]):
        row, value = ballot.sparse[encoded.indexes[at]], encoded.values[at]
        for group in range(len(votes)):
            votes[group] += value * row[group]
    for group in range(len(ballot.dense)):
        votes[group] += _dot(ballot.dense[group], encoded.dense[example])


@inline
def _dot(one: Floats, other: Floats) -> float:
    product = np.float32(0)
    for axis in range(len(one)):
        product += one[axis] * other[axis]
    return product  # type: ignore[return-value]


@leaf
def _shift(ballot: Ballot, encoded: Encoded, example: int, changes: Floats) -> None:
    """Change an example's weight for each group."""
    for group in range(len(changes)):
        change = changes[group]
        if change:
            for at in range(encoded.bounds[example], encoded.bounds[example + 1]):
                ballot.sparse[encoded.indexes[at], group] += change * encoded.values[at]
            axes, vector = ballot.dense[group], encoded.dense[example]
            for axis in range(len(axes)):
                axes[axis] += change * vector[axis]


@inline
def _squared_length(encoded: Encoded, example: int) -> float:
    values = encoded.values[encoded.bounds[example] : encoded.bounds[example + 1]]
    return _dot(values, values) + _dot(encoded.dense[example], encoded.dense[example])


@kernel
def _fit(ballot: Ballot, encoded: Encoded, groups: Ints, bounds: Ints, weights: Floats, rounds: Ints) -> None:
    votes, changes = np.empty(ballot.sparse.shape[1], np.float32), np.empty(weights.shape[1], np.float32)
    own, matters = np.zeros(weights.shape[1], np.bool_), np.ones(len(weights), np.bool_)
    for number in range(len(rounds)):
        for example in rounds[number]:
            # An example without weight rarely gains any, so it is looked at in every third round only.
            if matters[example] or number % 3 == 0:
                own[:] = False
                for group in groups[bounds[example] : bounds[example + 1]]:
                    own[group] = True
                _tally(ballot, encoded, example, votes)
                matters[example] = _step(
                    weights[example], votes, own, _squared_length(encoded, example), changes
                )
                _shift(ballot, encoded, example, changes)


@leaf
def _step(weights: Floats, votes: Floats, own: Bools, squared_length: float, changes: Floats) -> bool:
    """Move an example's weights to their best values given all others. Group 0, the pool, has no vote."""
    matters, changes[0] = False, 0
    for group in range(1, len(weights)):
        best = weights[group] + (own[group] - votes[group] - _SLACK * weights[group]) / (
            squared_length + _SLACK
        )
        best = max(best, 0.0) if own[group] else min(best, 0.0)
        changes[group], weights[group] = best - weights[group], best
        matters |= best != 0
    return matters


@kernel
def _typical_vote(ballot: Ballot, encoded: Encoded, groups: Ints, bounds: Ints, weights: Floats) -> float:
    """The mean vote of examples for their own intents, less the part that each gives itself."""
    votes, summed, count = np.empty(ballot.sparse.shape[1], np.float32), 0.0, 0
    for example in range(0, len(weights), len(weights) // 2000 + 1):
        _tally(ballot, encoded, example, votes)
        for group in groups[bounds[example] : bounds[example + 1]]:
            summed += min(votes[group], 1.0) - 0.7 * weights[example, group] * _squared_length(
                encoded, example
            )
            count += 1
    return max(summed / max(count, 1), 0.2)
