"""Weights that are the same for every project. `python -m benchmarks.weights` writes `weights.json`."""

import json
import math
import operator
from importlib.resources import files

import numpy as np

from reibun.fragment.network import Network

_WEIGHTS = json.loads(files("reibun.fragment").joinpath("weights.json").read_bytes())

SPAN_LAYER = np.array(_WEIGHTS["span_layer"], np.float32)
"""The hidden layer over a span's signs, whose units are among a reading's measures."""

MEASURE_WEIGHTS = np.array(_WEIGHTS["measures"], np.float32)
"""In the order of the measures in `traits`."""

CALIBRATION = np.array(_WEIGHTS["calibration"])
"""The usual weights of the factors in `calibration`."""

JUDGE = Network(np.array(_WEIGHTS["judge_layer"], np.float32), np.array(_WEIGHTS["judge_output"], np.float32))
"""From an intent's evidence to the odds of a right intent, a wrong one and off-topic input."""

STANCE = Network(*(np.array(_WEIGHTS[name], np.float32) for name in ("stance_layer", "stance_output")))
"""From the traits of a stance to the odds that it is the speaker's."""

WHOLE_WEIGHTS: list[float] = _WEIGHTS["whole"]
PART_WEIGHTS: list[float] = _WEIGHTS["part"]
CUT_WEIGHTS: list[float] = _WEIGHTS["cut"]
"""The costs of the traits in `splitting`."""

GLANCE_WEIGHTS: list[float] = _WEIGHTS["glance"]
PROMISE_WEIGHTS: list[float] = _WEIGHTS["promise"]
"""The log odds of the traits in `polls`."""


def weighed(weights: list[float], traits: tuple[float, ...]) -> float:
    return math.fsum(map(operator.mul, weights, traits))
