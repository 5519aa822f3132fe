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
from reibun.jit import Doubles, Floats, Ints, kernel, leaf

_MOST_REHEARSALS = 16_000


class Corrections(NamedTuple):
    """What a unit of each trait adds to the cost of a reading."""

    measures: Doubles
    details: Floats


class Schedule(NamedTuple):
    rounds: int = 4
    detail_rate: float = 0.12
    measure_rate: float = 0.02
    damping: float = 0.3


class Rehearsal(NamedTuple):
    traits: Traits
    errors: Ints
    """For each reading, the spans that it misses and invents."""


def learn_corrections(memory: Memory, words: WordArrays, anchors: Anchors, lessons: Lessons) -> Corrections:
    has_spans = (lessons.spans[:, 2] >= 0).any()
    usable = np.flatnonzero(lessons.whole)[: _MOST_REHEARSALS if has_spans else 0].astype(np.int32)
    size = 1 << min(len(usable).bit_length() + 8, 21)
    corrections = Corrections(np.array(MEASURE_WEIGHTS), np.zeros(size, np.float32))
    _learn(corrections, memory, words, anchors, lessons, usable, SCHEDULE)
    return corrections


SCHEDULE = Schedule()


@kernel
def _learn(
    corrections: Corrections,
    memory: Memory,
    words: WordArrays,
    anchors: Anchors,
    lessons: Lessons,
    usable: Ints,
    schedule: Schedule,
) -> None:
    """AdaGrad on the log loss of the readings. Examples come in the order of their hashes."""
    rehearsals = []
    for lesson in usable:
        rehearsal = rehearse(memory, words, anchors, lessons, lesson)
        if rehearsal.errors.min() < rehearsal.errors.max():
            rehearsals.append(rehearsal)
    squares = Corrections(np.zeros(MEASURES), np.zeros(len(corrections.details), np.float32))
    for _ in range(schedule.rounds):
        for rehearsal in rehearsals:
            chances = chances_of(corrected_costs(corrections, rehearsal.traits))
            _descend(corrections, squares, rehearsal, chances, schedule)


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
    errors = np.empty(len(traits.holds), np.int32)
    _count_errors(
        traits, lessons.spans[lessons.span_bounds[lesson] : lessons.span_bounds[lesson + 1]], errors
    )
    return Rehearsal(traits, errors)


@leaf
def _count_errors(traits: Traits, spans: Ints, errors: Ints) -> None:
    for reading in range(len(errors)):
        errors[reading] = len(spans)
        for held in traits.holds[reading]:
            errors[reading] += held
    for span in spans:
        mark = index_of_mark(traits.marks, span[0], span[1], span[2])
        for reading in range(len(errors) if mark >= 0 else 0):
            errors[reading] -= 2 * traits.holds[reading, mark]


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
def _descend(
    corrections: Corrections, squares: Corrections, rehearsal: Rehearsal, chances: Doubles, schedule: Schedule
) -> None:
    traits, (count, marks) = rehearsal.traits, rehearsal.traits.holds.shape
    if _subtract_ideal(chances, rehearsal.errors) < 1e-3:
        return
    for measure in range(MEASURES):
        slope = 0.0
        for reading in range(count):
            slope += chances[reading] * traits.measures[reading, measure]
        squares.measures[measure] += slope**2
        corrections.measures[measure] += (
            schedule.measure_rate * slope / np.sqrt(squares.measures[measure] + 10)
        )
    for row in range(len(traits.details)):
        slope = chances[row - marks] if row >= marks else 0.0
        for reading in range(count if row < marks else 0):
            slope += chances[reading] * traits.holds[reading, row]
        for detail in traits.details[row] if abs(slope) > 1e-3 else traits.details[row, :0]:
            if detail == 0:
                break
            at = detail & (len(corrections.details) - 1)
            squares.details[at] += slope**2
            corrections.details[at] += (
                schedule.detail_rate * slope / np.sqrt(squares.details[at] + schedule.damping)
            )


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
