"""Corrections to the costs of readings, from the mistakes made on a project's own examples.

Each example is taken out of the counts and read as if it were new. The weights of the traits then move
towards the readings that agree with it. The corrected costs also give the confidences.
"""

from typing import NamedTuple

import numpy as np

from reibun.fragment.counting import count_lessons
from reibun.fragment.likeness import Anchors
from reibun.fragment.memory import POOL, Lessons, Memory
from reibun.fragment.phrase_costs import phrase_costs
from reibun.fragment.readings import best_readings
from reibun.fragment.search import search
from reibun.fragment.traits import MEASURES, Traits, index_of_mark, traits_of
from reibun.fragment.utterance import hear
from reibun.fragment.weights import MEASURE_WEIGHTS
from reibun.fragment.words import WordArrays
from reibun.jit import Bools, Doubles, Floats, Ints, kernel, leaf

_MOST_REHEARSALS = 16_000
_LATE_ONE_IN, _MOST_LATE = 5, 1500
_EARLY_ROUNDS, _ROUNDS = 2, 3
_DETAIL_RATE, _DETAIL_DAMPING = 0.08, 0.3
_MEASURE_RATE, _MEASURE_DAMPING = 0.02, 10.0


class Corrections(NamedTuple):
    """What a unit of each trait adds to the cost of a reading."""

    measures: Doubles
    details: Floats


class Rehearsal(NamedTuple):
    traits: Traits
    errors: Ints
    """For each reading, the spans that it misses and invents."""
    right: Bools
    """For each mark, whether the example has it."""


def learn_corrections(
    memory: Memory, words: WordArrays, anchors: Anchors, lessons: Lessons
) -> tuple[Corrections, Doubles]:
    """The corrections, and rows of (chance, whether it was right) for spans that were new to them."""
    has_spans = (lessons.spans[:, 2] >= 0).any()
    usable = np.flatnonzero(lessons.whole)[: _MOST_REHEARSALS if has_spans else 0].astype(np.int32)
    size = 1 << min(len(usable).bit_length() + 8, 21)
    corrections = Corrections(MEASURE_WEIGHTS.copy(), np.zeros(size, np.float32))
    early = len(usable) - min(len(usable) // _LATE_ONE_IN, _MOST_LATE)
    return corrections, _learn(corrections, memory, words, anchors, lessons, usable, early)


@kernel
def _learn(
    corrections: Corrections,
    memory: Memory,
    words: WordArrays,
    anchors: Anchors,
    lessons: Lessons,
    usable: Ints,
    early: int,
) -> Doubles:
    """AdaGrad on the log loss of the readings. Examples come in the order of their hashes."""
    rehearsals = [rehearse(memory, words, anchors, lessons, lesson) for lesson in usable]
    squares = Corrections(np.zeros(MEASURES), np.zeros(len(corrections.details), np.float32))
    _train(corrections, squares, rehearsals, early, _EARLY_ROUNDS)
    trials, size = np.empty((len(lessons.passages), 2)), 0
    for rehearsal in rehearsals[early:]:
        chances = chances_of(corrected_costs(corrections, rehearsal.traits))
        for mark in range(len(rehearsal.right)):
            trials[size, 0], trials[size, 1] = (
                chance_of_mark(rehearsal.traits, chances, mark),
                rehearsal.right[mark],
            )
            size += rehearsal.traits.holds[chances.argmax(), mark]
    _train(corrections, squares, rehearsals, len(rehearsals), _ROUNDS)
    return trials[:size]


@kernel
def _train(
    corrections: Corrections, squares: Corrections, rehearsals: list[Rehearsal], count: int, rounds: int
) -> None:
    for _ in range(rounds):
        for rehearsal in rehearsals[:count]:
            if len(rehearsal.errors) > 1:
                _descend(
                    corrections,
                    squares,
                    rehearsal,
                    chances_of(corrected_costs(corrections, rehearsal.traits)),
                )


@leaf
def chance_of_mark(traits: Traits, chances: Doubles, mark: int) -> float:
    """The chance of all the readings that hold a span."""
    chance = 0.0
    for reading in range(len(chances)):
        chance += chances[reading] * traits.holds[reading, mark]
    return chance


@kernel
def rehearse(memory: Memory, words: WordArrays, anchors: Anchors, lessons: Lessons, lesson: int) -> Rehearsal:
    passage = lessons.passages[lessons.passage_bounds[lesson] : lessons.passage_bounds[lesson + 1]]
    groups = lessons.groups[lessons.group_bounds[lesson] : lessons.group_bounds[lesson + 1]]
    hints = lessons.hints[lessons.hint_bounds[lesson] : lessons.hint_bounds[lesson + 1]]
    group = groups[0] if len(groups) == 1 else POOL
    count_lessons(memory, words.facts, lessons, lesson, lesson + 1, -1)
    utterance = hear(memory, words, anchors, passage, hints, lessons.questions[lesson])
    lattice = search(memory, utterance, phrase_costs(memory, utterance), group, True)
    traits = traits_of(memory, utterance, lattice, best_readings(lattice), group)
    count_lessons(memory, words.facts, lessons, lesson, lesson + 1, 1)
    rehearsal = Rehearsal(
        traits, np.empty(len(traits.holds), np.int32), np.zeros(len(traits.marks), np.bool_)
    )
    _count_errors(rehearsal, lessons.spans[lessons.span_bounds[lesson] : lessons.span_bounds[lesson + 1]])
    return rehearsal


@leaf
def _count_errors(rehearsal: Rehearsal, spans: Ints) -> None:
    traits, errors, right = rehearsal
    for span in spans:
        mark = index_of_mark(traits.marks, span[0], span[1], span[2])
        if mark >= 0:
            right[mark] = True
    for reading in range(len(errors)):
        errors[reading] = len(spans)
        for mark in range(len(right)):
            errors[reading] += traits.holds[reading, mark] * (1 - 2 * right[mark])


@kernel
def corrected_costs(corrections: Corrections, traits: Traits) -> Doubles:
    count, marks = traits.holds.shape
    costs = np.zeros(count)
    for row in range(len(traits.details)):
        cost = 0.0
        for detail in traits.details[row]:
            if detail == 0:
                break
            cost += corrections.details[detail & (len(corrections.details) - 1)]
        for reading in range(count):
            costs[reading] += cost * (traits.holds[reading, row] if row < marks else row - marks == reading)
    for reading in range(count):
        for measure in range(MEASURES):
            costs[reading] += corrections.measures[measure] * traits.measures[reading, measure]
    return costs


@kernel
def chances_of(costs: Doubles) -> Doubles:
    chances, least, summed = np.empty(len(costs)), costs.min(), 0.0
    for at in range(len(costs)):
        chances[at] = np.exp(least - costs[at])
        summed += chances[at]
    for at in range(len(costs)):
        chances[at] /= summed
    return chances


@leaf
def _descend(corrections: Corrections, squares: Corrections, rehearsal: Rehearsal, chances: Doubles) -> None:
    traits, (count, marks) = rehearsal.traits, rehearsal.traits.holds.shape
    if _subtract_ideal(chances, rehearsal.errors) < 1e-3:
        return
    for measure in range(MEASURES):
        slope = 0.0
        for reading in range(count):
            slope += chances[reading] * traits.measures[reading, measure]
        squares.measures[measure] += slope**2
        corrections.measures[measure] += (
            _MEASURE_RATE * slope / np.sqrt(squares.measures[measure] + _MEASURE_DAMPING)
        )
    for row in range(len(traits.details)):
        slope = chances[row - marks] if row >= marks else chance_of_mark(traits, chances, row)
        for detail in traits.details[row] if abs(slope) > 1e-3 else traits.details[row, :0]:
            if detail == 0:
                break
            at = detail & (len(corrections.details) - 1)
            squares.details[at] += slope**2
            corrections.details[at] += _DETAIL_RATE * slope / np.sqrt(squares.details[at] + _DETAIL_DAMPING)


@leaf
def _subtract_ideal(chances: Doubles, errors: Ints) -> float:
    """Turn chances into their excess over the ideal, in which the best readings share all. Return the gap."""
    fewest, right = errors[0], 1e-300
    for count in errors:
        fewest = min(fewest, count)
    for reading in range(len(chances)):
        right += chances[reading] * (errors[reading] == fewest)
    for reading in range(len(chances)):
        chances[reading] -= chances[reading] / right * (errors[reading] == fewest)
    return 1 - right
