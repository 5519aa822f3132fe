"""Small fixed networks that weigh the features. `benchmarks/bootstrap_fit.py` makes their weights."""

import functools
import json
from pathlib import Path

import numpy as np

from reibun.bootstrap.evidence import Measures
from reibun.jit import Doubles, Floats

WEIGHTS = Path(__file__).with_name("judges.json")


class Judge:
    """One hidden layer of rectified units, and a logistic output."""

    def __init__(self, inputs: dict[str, list[float]], bias: list[float], output: list[float], offset: float):
        self._inputs = {name: np.array(row, np.float32) for name, row in inputs.items()}
        self._bias, self._output = np.array([bias, output], np.float32)
        self._offset = offset

    def drive(self, features: Measures) -> Floats:
        """What some of the features add to each hidden unit."""
        values = np.stack(list(features.values()), axis=1, dtype=np.float32)
        drive: Floats = values @ np.stack([self._inputs[name] for name in features])
        return drive

    def chance(self, drive: Floats) -> Doubles:
        odds = np.maximum(drive + self._bias, 0) @ self._output + self._offset
        chances: Doubles = (1 + np.tanh(odds.astype(np.float64) / 2)) / 2
        return chances


@functools.cache
def judges() -> dict[str, Judge]:
    """Those of a "phrase" and of a "mention"."""
    return {name: Judge(**weights) for name, weights in json.loads(WEIGHTS.read_text("utf-8")).items()}
