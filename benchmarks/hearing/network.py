"""Fits the network in `reibun.nbest.choice` to claims that are known to be right or wrong."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.data import Row
from reibun import Extractor
from reibun.jit import Doubles
from reibun.nbest.choice import MOST_CORRECTION
from reibun.nbest.claims import Claim
from reibun.requests import Request

UNITS, STEPS = 16, 200
DECAY = 4e-4
MISLABELLED = 0.01

Trial = tuple[Claim, bool]
"""A claim, and whether it was said."""


def disputed(extractor: Extractor, heard: list[Row], expected: list[str] | None) -> list[Claim]:
    _, claims = extractor._ready().weigh_hypotheses(
        Request.model_validate({"nbest": heard, "expected": expected})
    )
    return [claim for claim in claims.values() if claim.evidence]


def fit(tried: Sequence[Trial]) -> dict[str, Doubles]:
    """By the log loss of the confidences that `best_of` gives."""
    evidence = np.array([claim.evidence for claim, _ in tried], float)
    log_odds, confidence, said = np.array([(claim.log_odds, claim.confidence, was) for claim, was in tried]).T
    centre, spread = evidence.mean(axis=0), evidence.std(axis=0)
    inputs = np.column_stack([(evidence - centre) / spread, np.ones(len(tried))])
    ceiling = (1 - 2 * MISLABELLED) * confidence

    def loss(flat: Doubles) -> tuple[float, Doubles]:
        layer, output = flat[:-UNITS].reshape(-1, UNITS), flat[-UNITS:]
        levels = np.maximum(inputs @ layer, 0)
        share = np.tanh(levels @ output)
        chance = expit(log_odds + MOST_CORRECTION * share)
        given = MISLABELLED + ceiling * chance
        by_chance = (given - said) / (given * (1 - given)) * ceiling / len(tried)
        slope = by_chance * chance * (1 - chance) * MOST_CORRECTION * (1 - share**2)
        slopes = np.append(inputs.T @ (np.outer(slope, output) * (levels > 0)), slope @ levels)
        mean = -np.log(np.where(said, given, 1 - given)).mean()
        return mean + DECAY * flat @ flat, slopes + 2 * DECAY * flat

    start = np.random.default_rng(0).normal(0, 0.1, (inputs.shape[1] + 1) * UNITS)
    flat = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
    rows = flat.reshape(-1, UNITS)
    layer = rows[:-2] / spread[:, None]
    return {"layer": layer, "bias": rows[-2] - centre @ layer, "output": rows[-1]}
