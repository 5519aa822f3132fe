"""Turns the chance of a span among the readings that were found into how often such spans are right.

The readings leave out whatever the search never thought of, so their chances are too high, above all near 1.
"""

import math
from typing import NamedTuple

import numpy as np

from reibun.jit import Doubles

_SUREST = 1 - 1e-5
_BEND = 2.5
"""The log odds above which more of them count for less."""
_USUAL = (0.75, 0.2, -0.15)
_FIRMNESS = (60.0, 100.0, 25.0)
"""How much evidence it takes to move each weight from its usual value."""
_NEWTON_STEPS = 8


class Calibration(NamedTuple):
    slope: float
    upper_slope: float
    offset: float

    def confidence(self, chance: float) -> float:
        lower, upper = _log_odds(chance)
        return 1 / (1 + math.exp(-self.offset - self.slope * lower - self.upper_slope * upper))


def calibrated(trials: Doubles) -> Calibration:
    """Platt scaling with a bend, on rows of (chance, whether the span was right)."""
    signs = np.array([(*_log_odds(chance), 1.0) for chance in trials[:, 0].tolist()]).reshape(-1, 3)
    weights = np.array(_USUAL)
    for _ in range(_NEWTON_STEPS):
        said = 1 / (1 + np.exp(-signs @ weights))
        slope = signs.T @ (said - trials[:, 1]) + (weights - _USUAL) * _FIRMNESS
        step = np.linalg.solve(signs.T * (said * (1 - said)) @ signs + np.diag(_FIRMNESS), slope)
        weights -= step.clip(-0.2, 0.2)
    return Calibration(max(float(weights[0]), 0.1), max(float(weights[1]), 0.0), float(weights[2]))


def _log_odds(chance: float) -> tuple[float, float]:
    """The parts below and above the bend."""
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    odds = math.log(chance / (1 - chance))
    return (odds, 0.0) if odds < _BEND else (_BEND, odds - _BEND)
