"""Turns the chance of a span among the readings that were found into how often such spans are right.

The readings leave out whatever the search never thought of, so their chances are too high: above all near 1,
for new phrases, and beside words that no example has.
"""

import numpy as np

from reibun.fragment.signs import (
    ASKED_LABELS,
    LENGTH,
    NEW_PHRASES,
    PROJECT_SIZE,
    TYPE_OPENNESS,
    TYPE_SIZE,
    UNSEEN_NEIGHBOURS,
)
from reibun.jit import Doubles, Floats, inline

FACTORS = 10

_SUREST = 1 - 1e-5
_BEND = 2.5
"""The log odds above which more of them count for less."""
_FIRMNESS = np.array([100.0, 300.0, 500.0, 100.0, 200.0, 200.0, 400.0, 100.0, 200.0, 200.0])
"""How much evidence it takes to move each weight from its usual value."""
_NEWTON_STEPS = 8
_SMALL_PROJECT = 1.8
"""Below some 400 words outside phrases, a project is a sketch, and its phrases tend to be plain."""

_Factors = tuple[float, float, float, float, float, float, float, float, float, float]


@inline
def factors_of(chance: float, signs: Floats) -> _Factors:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    odds = np.log(chance / (1 - chance))
    return (
        1.0,
        min(odds, _BEND),
        max(odds - _BEND, 0.0),
        signs[NEW_PHRASES] - 0.5,
        signs[UNSEEN_NEIGHBOURS] - 0.5,
        signs[TYPE_OPENNESS] - 0.5,
        signs[TYPE_SIZE] - 1.5,
        signs[ASKED_LABELS] - 0.5,
        max(_SMALL_PROJECT - signs[PROJECT_SIZE], 0.0),
        signs[LENGTH] - 0.5,
    )


@inline
def confidence_of(weights: Doubles, chance: float, signs: Floats) -> float:
    factors, odds = factors_of(chance, signs), 0.0
    for at in range(FACTORS):
        odds += weights[at] * factors[at]
    return float(1 / (1 + np.exp(-odds)))


def calibrated(trials: Doubles, usual: Doubles) -> Doubles:
    """Logistic regression, drawn towards the usual weights, on rows of factors and outcomes."""
    factors, right, weights = trials[:, :FACTORS], trials[:, FACTORS], usual.copy()
    for _ in range(_NEWTON_STEPS):
        said = 1 / (1 + np.exp(-factors @ weights))
        slope = factors.T @ (said - right) + (weights - usual) * _FIRMNESS
        step = np.linalg.solve(factors.T * (said * (1 - said)) @ factors + np.diag(_FIRMNESS), slope)
        weights -= step.clip(-0.3, 0.3)
    weights[1:3] = weights[1:3].clip((0.1, 0.0))
    return weights
