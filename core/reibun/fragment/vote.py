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
from reibun.jit import Floats, Ints, Longs, inline, kernel, leaf

_SLACK = 0.5
"""What is added to an example's product with itself: 1 / 2C."""
_SIZE_POWER, _RARITY_POWER = 0.5, 0.5
_EARLY_ROUNDS, _ROUNDS = 3, 6
_LATE_ONE_IN, _MOST_LATE = 5, 1000
_PRIOR_VOTE, _PRIOR_COUNT = 0.45, 8
_MOST_WEIGHTS = 1 << 25
_LANES = 8
SPARE_ONE_IN = 16
"""A base leaves this much room in its arrays, so that its first edits don't have to copy them."""


class Ballot(NamedTuple):
    dictionary: Dictionary
    sparse: Floats
    """(feature, group)"""
    dense: Floats
    """(group, axis)"""


class Vote:
    """Fitted by dual coordinate descent. An edit takes one step on its own example, or undoes its steps."""

    def __init__(
        self, owners: Longs, lessons: Lessons, groups: int, words: WordArrays, meanings: Floats
    ) -> None:
        """`owners` numbers the example behind each lesson, in order. One example may be behind several."""
        self._indexes = Table()
        rarities = self._choose_features(lessons, words, _MOST_WEIGHTS // _padded(groups))
        dictionary = Dictionary(self._indexes.rows, rarities)
        encoded = encode(dictionary, words, _passages(lessons), meanings)
        sparse = np.zeros((len(rarities), _padded(groups)), np.float32)
        self.ballot = Ballot(dictionary, sparse, np.zeros((groups, encoded.dense.shape[1]), np.float32))
        weights = np.zeros((len(owners), groups), np.float32)
        self._slacks = _own_slacks(np.bincount(lessons.groups, minlength=groups))

        def fit(voters: Ints, rounds: int) -> None:
            shuffled = np.random.default_rng(0).permuted(np.tile(voters, (rounds, 1)), axis=1)
            self._fit(encoded, lessons, weights, shuffled)

        # Some examples join late, and until then show what votes new utterances get.
        late = np.unique(owners)[_LATE_ONE_IN - 1 :: _LATE_ONE_IN][:_MOST_LATE]
        is_late, everyone = np.isin(owners, late), np.arange(len(owners), dtype=np.int32)
        fit(everyone[~is_late], _EARLY_ROUNDS)
        best_votes = _best_votes(
            self.ballot, encoded, everyone[is_late & (np.diff(lessons.group_bounds) > 0)]
        )
        self.typical = float(
            (best_votes.sum() + _PRIOR_COUNT * _PRIOR_VOTE) / (len(best_votes) + _PRIOR_COUNT)
        )
        """About what the best vote is on a new utterance that the project is meant for."""
        fit(everyone, _ROUNDS)
        # Most weights are 0, so only the others are kept, with their places in the table of all.
        self._owners, self._groups, self._places = owners, groups, np.flatnonzero(weights)
        self._weights = weights.ravel()[self._places]
        self._added: dict[str, Floats] = {}

    def add(self, key: str, lesson: Lessons, groups: int, words: WordArrays, meaning: Floats) -> None:
        self._make_room(features_of(words.facts, lesson.passages, lesson.questions[0])["key"].copy(), groups)
        encoded = encode(self.ballot.dictionary, words, _passages(lesson), meaning)
        weights = np.zeros((1, groups), np.float32)
        self._fit(encoded, lesson, weights, np.zeros((1, 1), np.int32))
        self._added[key] = weights

    def remove(self, key: str | int, lessons: Lessons, words: WordArrays, meanings: Floats) -> None:
        """`key` is the id of an example that was added, or the number of one of the base."""
        encoded = encode(self.ballot.dictionary, words, _passages(lessons), meanings)
        for lesson, weights in enumerate(self._added.pop(key, ()) if isinstance(key, str) else self._of(key)):
            _shift(self.ballot, encoded, lesson, -weights)

    def _fit(self, encoded: Encoded, lessons: Lessons, weights: Floats, rounds: Ints) -> None:
        _fit(self.ballot, encoded, lessons.groups, lessons.group_bounds, self._slacks, weights, rounds)

    def _of(self, owner: int) -> Floats:
        """The weights of the lessons that an example of the base is behind."""
        first, last = self._owners.searchsorted([owner, owner + 1]) * self._groups
        kept = slice(*self._places.searchsorted([first, last]))
        weights = np.zeros(last - first, np.float32)
        weights[self._places[kept] - first] = self._weights[kept]
        return weights.reshape(-1, self._groups)

    def _choose_features(self, lessons: Lessons, words: WordArrays, most: int) -> Floats:
        """Number the commonest features, and return their inverse document frequencies."""
        seen, done, count = Table(), 0, len(lessons.questions)
        while done < count:
            seen.reserve(len(seen.rows))
            done = count_features(seen.rows, words.facts, _passages(lessons), done)
        used = seen.rows[:-1][seen.rows[:-1, 1] > 0]
        keys, counts = used[np.lexsort((used[:, 0], -used[:, 1]))[:most]].T
        spare = len(keys) // SPARE_ONE_IN
        self._indexes.reserve(len(keys) + spare)
        self._size = number_features(self._indexes.rows, keys.copy(), 1)
        counts = np.pad(counts, (1, spare), constant_values=1)
        rarities: Floats = ((1 + np.log((1 + count) / (1 + counts))) ** _RARITY_POWER).astype(np.float32)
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
            self._slacks = np.append(self._slacks, np.full(groups - len(self._slacks), self._slacks[0]))
        if groups > sparse.shape[1]:
            sparse = np.pad(sparse, ((0, 0), (0, _padded(groups) - sparse.shape[1])))
        self.ballot = Ballot(Dictionary(self._indexes.rows, rarities), sparse, dense)


def _own_slacks(sizes: Longs) -> Floats:
    """For each group, on its own examples. Less for a small one, which the large ones would else drown."""
    usual = sizes.sum() / max(np.count_nonzero(sizes), 1)
    slacks: Floats = (_SLACK * ((sizes + 1) / (usual + 1)) ** _SIZE_POWER).astype(np.float32)
    return slacks


def _passages(lessons: Lessons) -> Passages:
    return Passages(lessons.passages, lessons.passage_bounds, lessons.questions)


def _padded(groups: int) -> int:
    return -(-groups // _LANES) * _LANES


@kernel
def votes_for(
    ballot: Ballot, words: WordArrays, passage: Ints, question: int, meaning: Floats
) -> tuple[Floats, Floats]:
    """Each group's vote, and the part of it that comes from vectors and not from the words themselves."""
    passages = Passages(passage, np.array([0, len(passage)], np.int32), np.array([question]))
    encoded = encode(ballot.dictionary, words, passages, meaning)
    votes, by_meaning = np.empty(ballot.sparse.shape[1], np.float32), np.empty(len(ballot.dense), np.float32)
    _tally(ballot, encoded, 0, votes)
    for group in range(len(by_meaning)):
        by_meaning[group] = _dot(ballot.dense[group], encoded.dense[0])
    return votes[: len(by_meaning)], by_meaning


@leaf
def _tally(ballot: Ballot, encoded: Encoded, example: int, votes: Floats) -> None:
    first, last = encoded.bounds[example], encoded.bounds[example + 1]
    _sum_rows(ballot.sparse, encoded.indexes[first:last], encoded.values[first:last], votes)
    for group in range(len(ballot.dense)):
        votes[group] += _dot(ballot.dense[group], encoded.dense[example])


@inline
def _sum_rows(rows: Floats, indexes: Ints, values: Floats, sums: Floats) -> None:
    """Four at a time, since one row is often too short to repay the start of a loop."""
    sums[:] = 0
    odd = len(indexes) % 4
    for at in range(odd):
        row, value = rows[indexes[at]], values[at]
        for group in range(len(sums)):
            sums[group] += value * row[group]
    for at in range(odd, len(indexes), 4):
        a, b, c, d = rows[indexes[at]], rows[indexes[at + 1]], rows[indexes[at + 2]], rows[indexes[at + 3]]
        of_a, of_b, of_c, of_d = values[at], values[at + 1], values[at + 2], values[at + 3]
        for group in range(len(sums)):
            sums[group] += of_a * a[group] + of_b * b[group] + of_c * c[group] + of_d * d[group]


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
        if changes[group]:
            _shift_one(ballot, encoded, example, group, changes[group])


@inline
def _shift_one(ballot: Ballot, encoded: Encoded, example: int, group: int, change: float) -> None:
    first, last = encoded.bounds[example], encoded.bounds[example + 1]
    column, indexes, values = ballot.sparse[:, group], encoded.indexes[first:last], encoded.values[first:last]
    for at in range(len(indexes)):
        column[np.uint32(indexes[at])] += change * values[at]
    axes, vector = ballot.dense[group], encoded.dense[example]
    for axis in range(len(axes)):
        axes[axis] += change * vector[axis]


@inline
def _squared_length(encoded: Encoded, example: int) -> float:
    values = encoded.values[encoded.bounds[example] : encoded.bounds[example + 1]]
    return _dot(values, values) + _dot(encoded.dense[example], encoded.dense[example])


@kernel
def _fit(
    ballot: Ballot,
    encoded: Encoded,
    groups: Ints,
    bounds: Ints,
    slacks: Floats,
    weights: Floats,
    rounds: Ints,
) -> None:
    votes, changes = np.empty(ballot.sparse.shape[1], np.float32), np.empty(weights.shape[1], np.float32)
    own = np.zeros(weights.shape[1], np.float32)
    for number in range(len(rounds)):
        for example in rounds[number]:
            own[:] = 0
            for group in groups[bounds[example] : bounds[example + 1]]:
                own[group] = slacks[group]
            # A weight of 0 rarely changes. Where most are 0, those are looked at in every third round only.
            if number % 3 and _LANES * _count_nonzero(weights[example]) < len(own):
                _step_nonzero(ballot, encoded, example, weights[example], own)
            else:
                _tally(ballot, encoded, example, votes)
                _step(weights[example], votes, own, _squared_length(encoded, example), changes)
                _shift(ballot, encoded, example, changes)


@leaf
def _step(weights: Floats, votes: Floats, own: Floats, squared_length: float, changes: Floats) -> None:
    """Move an example's weights to their best values given all others. Group 0, the pool, has no vote."""
    changes[0] = 0
    for group in range(1, len(weights)):
        best = _best_weight(weights[group], votes[group], own[group], squared_length)
        changes[group], weights[group] = best - weights[group], best


@leaf
def _step_nonzero(ballot: Ballot, encoded: Encoded, example: int, weights: Floats, own: Floats) -> None:
    """Tally, step and shift for the groups whose weight isn't 0."""
    first, last = encoded.bounds[example], encoded.bounds[example + 1]
    indexes, values = encoded.indexes[first:last], encoded.values[first:last]
    for group in range(len(weights)):
        if weights[group]:
            column, vote = ballot.sparse[:, group], _dot(ballot.dense[group], encoded.dense[example])
            for at in range(len(indexes)):
                vote += values[at] * column[np.uint32(indexes[at])]
            before = weights[group]
            weights[group] = _best_weight(before, vote, own[group], _squared_length(encoded, example))
            _shift_one(ballot, encoded, example, group, weights[group] - before)


@inline
def _best_weight(weight: float, vote: float, own_slack: float, squared_length: float) -> float:
    """`own_slack` is 0 where the example isn't the group's own."""
    is_own, slack = own_slack > 0, own_slack if own_slack > 0 else _SLACK
    best = weight + (is_own - vote - slack * weight) / (squared_length + slack)
    return max(best, 0.0) if is_own else min(best, 0.0)


@inline
def _count_nonzero(weights: Floats) -> int:
    count = 0
    for group in range(len(weights)):
        count += weights[group] != 0
    return count


@kernel
def _best_votes(ballot: Ballot, encoded: Encoded, examples: Ints) -> Floats:
    votes, best = np.empty(ballot.sparse.shape[1], np.float32), np.zeros(len(examples), np.float32)
    for at in range(len(examples)):
        _tally(ballot, encoded, examples[at], votes)
        best[at] = min(votes.max(), np.float32(1))
    return best
