"""Finds the corrections to the costs of readings, from the mistakes made on a project's own examples.

Each example is taken out of the counts and read as if it were new. The weights of the traits then move
towards the readings that agree with it.
"""

from typing import NamedTuple

import numpy as np

from reibun.fragment.calibration import FACTORS, calibrated, factors_of
from reibun.fragment.corrections import Corrections, chance_of_mark, chances_of, corrected_costs
from reibun.fragment.counting import count_lessons
from reibun.fragment.likeness import Anchors
from reibun.fragment.memory import POOL, Lessons, Memory
from reibun.fragment.new_phrases import unpriced
from reibun.fragment.readings import best_readings
from reibun.fragment.search import search
from reibun.fragment.traits import MEASURES, Traits, index_of_mark, traits_of
from reibun.fragment.utterance import hear
from reibun.fragment.weights import CALIBRATION, MEASURE_WEIGHTS, SPAN_LAYER
from reibun.fragment.words import WordArrays
from reibun.jit import Bools, Doubles, Floats, Ints, inline, kernel, leaf

_MOST_REHEARSALS = 16_000
_MOST_TRIED = 1500
_ROUNDS = 3
_DETAIL_RATE, _DETAIL_DAMPING = 0.15, 0.3
_MEASURE_RATE, _MEASURE_DAMPING = 0.04, 10.0
_SETTLED = 1e-3
"""A chance of error that is too small to learn from."""


class Stage(NamedTuple):
    memory: Memory
    words: WordArrays
    anchors: Anchors
    lessons: Lessons


class Rehearsal(NamedTuple):
    traits: Traits
    errors: Ints
    """For each reading, the spans that it misses and invents."""
    right: Bools
    """For each mark, whether the example has it."""


class _Squares(NamedTuple):
    """AdaGrad's sums of squared slopes."""

    measures: Floats
    details: Floats


def learn_corrections(stage: Stage) -> Corrections:
    corrections, trials = corrections_and_trials(stage)
    return corrections._replace(calibration=calibrated(trials, CALIBRATION))


def corrections_and_trials(stage: Stage) -> tuple[Corrections, Doubles]:
    """A trial is a span's calibration factors and whether it was right, before it was learnt from."""
    has_spans = (stage.lessons.spans[:, 2] >= 0).any()
    usable = np.flatnonzero(stage.lessons.whole)[: _MOST_REHEARSALS if has_spans else 0].astype(np.int32)
    details = np.zeros(1 << min(len(usable).bit_length() + 8, 20), np.float32)
    corrections = Corrections(SPAN_LAYER, MEASURE_WEIGHTS.copy(), details, CALIBRATION)
    tried_tokens = int(np.diff(stage.lessons.passage_bounds)[usable[-_MOST_TRIED:]].sum())
    trials = np.empty((tried_tokens, FACTORS + 1))
    return corrections, trials[: _learn(corrections, stage, usable, trials)]


@kernel
def _learn(corrections: Corrections, stage: Stage, usable: Ints, trials: Doubles) -> int:
    """AdaGrad on the log loss of the readings. Examples come in the order of their hashes."""
    squares = _Squares(np.zeros(MEASURES, np.float32), np.zeros(len(corrections.details), np.float32))
    unsettled, size = [], 0
    for number in range(len(usable)):
        rehearsal = rehearse(stage, usable[number], corrections.span_layer)
        chances = chances_of(corrected_costs(corrections, rehearsal.traits))
        if number >= len(usable) - _MOST_TRIED:
            size = note_trials(rehearsal, chances, trials, size)
        if _descend(corrections, squares, rehearsal, chances):
            unsettled.append(rehearsal)
    for _ in range(_ROUNDS - 1):
        for rehearsal in unsettled:
            _descend(
                corrections, squares, rehearsal, chances_of(corrected_costs(corrections, rehearsal.traits))
            )
    return size


@kernel
def rehearse(stage: Stage, lesson: int, span_layer: Floats) -> Rehearsal:
    count_lessons(stage.memory, stage.words.facts, stage.lessons, lesson, lesson + 1, -1)
    rehearsal = attempt(stage, lesson, span_layer)
    count_lessons(stage.memory, stage.words.facts, stage.lessons, lesson, lesson + 1, 1)
    return rehearsal


@kernel
def attempt(stage: Stage, lesson: int, span_layer: Floats) -> Rehearsal:
    """Read a lesson that isn't in the counts."""
    memory, words, anchors, lessons = stage
    passage = lessons.passages[lessons.passage_bounds[lesson] : lessons.passage_bounds[lesson + 1]]
    groups = lessons.groups[lessons.group_bounds[lesson] : lessons.group_bounds[lesson + 1]]
    hints = lessons.hints[lessons.hint_bounds[lesson] : lessons.hint_bounds[lesson + 1]]
    group = groups[0] if len(groups) == 1 else POOL
    utterance = hear(memory, words, anchors, passage, hints, lessons.questions[lesson])
    lattice = search(memory, utterance, unpriced(len(memory.types), len(passage)), group, True)
    readings = best_readings(lattice, memory.prices["reading_margin"])
    traits = traits_of(memory, utterance, lattice, readings, group, span_layer)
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


@leaf
def note_trials(rehearsal: Rehearsal, chances: Doubles, trials: Doubles, size: int) -> int:
    traits, chosen = rehearsal.traits, 0
    for reading in range(len(chances)):
        chosen = reading if chances[reading] > chances[chosen] else chosen
    for mark in range(len(traits.marks)):
        if traits.holds[chosen, mark]:
            factors = factors_of(chance_of_mark(traits, chances, mark), traits.signs[mark])
            for at in range(FACTORS):
                trials[size, at] = factors[at]
            trials[size, FACTORS], size = rehearsal.right[mark], size + 1
    return size


@leaf
def _descend(corrections: Corrections, squares: _Squares, rehearsal: Rehearsal, chances: Doubles) -> bool:
    """Take one step, and say whether there was anything to learn."""
    traits, (count, marks) = rehearsal.traits, rehearsal.traits.holds.shape
    if _subtract_ideal(chances, rehearsal.errors) < _SETTLED:
        return False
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
        if abs(slope) > _SETTLED:
            _descend_details(corrections.details, squares.details, traits.details[row], slope)
    return True


@inline
def _descend_details(weights: Floats, squares: Floats, details: Ints, slope: float) -> None:
    for detail in details:
        if detail == 0:
            break
        at = detail & (len(weights) - 1)
        squares[at] += slope**2
        weights[at] += _DETAIL_RATE * slope / np.sqrt(squares[at] + _DETAIL_DAMPING)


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
