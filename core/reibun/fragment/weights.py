"""Weights that are the same for every project. `python -m benchmarks.fit_weights` writes `weights.json`."""

import json
from importlib.resources import files

import numpy as np

_WEIGHTS = json.loads(files("reibun.fragment").joinpath("weights.json").read_bytes())

MEASURE_WEIGHTS = np.array(_WEIGHTS["measures"], float)
"""In the order of the measures in `traits`."""

HIDDEN_WEIGHTS, OUTPUT_WEIGHTS = np.array(_WEIGHTS["hidden"], float), np.array(_WEIGHTS["output"], float)
"""A network from `confidence.evidence` to the odds of a right intent, a wrong one and off-topic input.

The evidence starts with a constant. The last row of the output weights is their bias.
"""
