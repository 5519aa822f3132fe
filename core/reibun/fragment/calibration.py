"""Turns the chance of a span among the readings that were found into how often such spans are right.

The readings leave out whatever the search never thought of, so their chances are too high.
"""

import math
from typing import NamedTuple

import numpy as np

from reibun.jit import Doubles

_SUREST = 1 - 1e-5
_USUAL = (0.5, 0.1)
_FIRMNESS = (60.0, 15.0)
"""How much evidence it takes to move the slope and the offset from their usual values."""
_NEWTON_STEPS = 8


class Calibration(NamedTuple):
    slope: float
    offset: float

    def confidence(self, chance: float) -> float:
        chance = min(max(chance, 1 - _SUREST), _SUREST)
        return 1 / (1 + math.exp(-self.offset) * math.pow(1 / chance - 1, self.slope))


def calibrated(trials: Doubles) -> Calibration:
    """Platt scaling, on rows of (chance, whether the span was right)."""
    chances = trials[:, 0].clip(1 - _SUREST, _SUREST)
    signs = np.column_stack([np.log(chances / (1 - chances)), np.ones(len(chances))])
    weights = np.array(_USUAL)
    for _ in range(_NEWTON_STEPS):
        said = 1 / (1 + np.exp(-signs @ weights))
        slope = signs.T @ (said - trials[:, 1]) + (weights - _USUAL) * _FIRMNESS
        step = np.linalg.solve(signs.T * (said * (1 - said)) @ signs + np.diag(_FIRMNESS), slope)
        weights -= step.clip(-0.2, 0.2)
    return Calibration(max(float(weights[0]), 0.1), float(weights[1]))
