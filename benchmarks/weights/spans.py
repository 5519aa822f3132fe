"""The weights that choose among readings and rate spans, from examples left out one at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from benchmarks import data
from benchmarks.weights.losses import list_loss
from benchmarks.weights.projects import FIRST_SEED, examples, model_of, sketched
from reibun.examples import as_example
from reibun.fragment.calibration import FACTORS, calibrated
from reibun.fragment.corrections import chances_of, corrected_costs
from reibun.fragment.lessons import packed
from reibun.fragment.memory import Lessons
from reibun.fragment.model import Model
from reibun.fragment.network import UNITS
from reibun.fragment.rehearsal import Rehearsal, Stage, attempt, corrections_and_trials, note_trials, rehearse
from reibun.fragment.signs import SIGNS, SUMMED_SIGNS
from reibun.fragment.traits import MEASURES
from reibun.fragment.weights import CALIBRATION, SPAN_LAYER
from reibun.jit import Doubles, Floats, Longs

# The set, its examples per intent, and the number of samples.
PROJECTS = [
    *[("snips", count, samples) for count, samples in ((3, 30), (10, 40), (30, 8), (100, 3), (600, 1))],
    *[("restaurants8k", count, samples) for count, samples in ((64, 40), (500, 4), (3000, 1))],
    *[(name, 10, 6) for name in ("atis", "massive_en", "massive_de", "massive_ja")],
    *[(name, 60, 1) for name in ("atis", "massive_en", "massive_de", "massive_ja")],
    ("atis", 2000, 1),
]
SKETCH_WEIGHT = 4
ROUNDS, BATCH, RATE = 8, 256, 0.01
DECAY = 4e-3
"""Less fits these sets better, and a set that is left out of the fit worse."""
UNIT_COLUMNS = slice(SUMMED_SIGNS, SUMMED_SIGNS + UNITS)


class Batch(NamedTuple):
    measures: Floats
    signs: Floats
    holds: sparse.csr_matrix
    sizes: Longs
    is_best: Floats


def stages(description: str) -> Iterator[Stage]:
    for name, count, samples in data.followed(PROJECTS, description):
        for seed in range(FIRST_SEED, FIRST_SEED + samples):
            model = model_of(
                data.language_of(name), data.few_per_intent(examples(name, "train"), count, seed)
            )
            yield stage_of(model, model.lessons.with_rows(model.lessons.base, model.vocabulary))


def stage_of(model: Model, lessons: Lessons) -> Stage:
    arrays = model.arrays()
    return Stage(arrays.memory, arrays.words, arrays.anchors, lessons)


def attempts() -> Iterator[tuple[Model, Rehearsal]]:
    """On what callers say to the sketches."""
    for model, sketch in sketched():
        rows = sketch.callers + sketch.roundabout + 2 * sketch.answers
        lessons = [model._teacher.lesson_of(as_example(row)) for row in rows]
        stage = stage_of(model, packed(lessons, model.vocabulary))
        yield from ((model, attempt(stage, at, SPAN_LAYER)) for at in range(len(rows)))


def batch_of(rehearsals: list[Rehearsal]) -> Batch:
    return Batch(
        np.concatenate([each.traits.measures for each in rehearsals]),
        np.concatenate([each.traits.signs for each in rehearsals]),
        sparse.block_diag([sparse.coo_matrix(each.traits.holds) for each in rehearsals], "csr", np.float32),
        np.array([len(each.errors) for each in rehearsals]),
        np.concatenate([each.errors == each.errors.min() for each in rehearsals]),
    )


def slopes(batch: Batch, centre: Floats, layer: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Of the mean log loss of the best readings."""
    inputs = np.column_stack([batch.signs - centre, np.ones(len(batch.signs))])
    levels, measures = np.maximum(inputs @ layer, 0), batch.measures.copy()
    measures[:, UNIT_COLUMNS] = batch.holds @ levels
    by_reading = list_loss(measures @ weights, batch.is_best, batch.sizes)[1] / len(batch.sizes)
    by_level = np.outer(batch.holds.T @ by_reading, weights[UNIT_COLUMNS]) * (levels > 0)
    return inputs.T @ by_level, measures.T @ by_reading


def fit_measures() -> tuple[Floats, Floats]:
    """The span layer and the weights of the measures, by Adam with a falling rate."""
    chance = np.random.default_rng(0)
    every = (
        rehearse(stage, at, SPAN_LAYER)
        for stage in stages("Measures")
        for at in range(len(stage.lessons.whole))
    )
    callers = [rehearsal for _, rehearsal in attempts()]
    rehearsals = [each for each in (*every, *SKETCH_WEIGHT * callers) if len(each.errors) > 1]
    chance.shuffle(rehearsals)
    batches = [batch_of(rehearsals[at : at + BATCH]) for at in range(0, len(rehearsals), BATCH)]
    centre = np.concatenate([batch.signs for batch in batches]).mean(axis=0)
    layer, weights = fitted = chance.normal(0, 0.1, (SIGNS + 1, UNITS)), np.zeros(MEASURES)
    means, squares = [0 * each for each in fitted], [0 * each for each in fitted]
    order = np.concatenate([chance.permutation(len(batches)) for _ in range(ROUNDS)])
    for step, number in enumerate(order, 1):
        found = slopes(batches[number], centre, layer, weights)
        for values, slope, mean, square in zip(fitted, found, means, squares, strict=True):
            slope += DECAY * values
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            values -= RATE * (1 - step / len(order)) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-7)
    layer[-1] -= centre @ layer[:-1]
    return layer, weights


def trials_of(model: Model, rehearsal: Rehearsal) -> Doubles:
    chances = chances_of(corrected_costs(model.arrays().corrections, rehearsal.traits))
    trials = np.empty((len(rehearsal.right), FACTORS + 1))
    return trials[: note_trials(rehearsal, chances, trials, 0)]


def fit_calibration() -> Doubles:
    trials = [corrections_and_trials(stage)[1] for stage in stages("Calibration")]
    trials += SKETCH_WEIGHT * [trials_of(*tried) for tried in attempts()]
    return calibrated(np.concatenate(trials), CALIBRATION)
