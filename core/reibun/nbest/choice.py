"""Weighs the evidence on each claim, and picks the hypothesis whose claims are borne out best.

The network is the same for every project. `python -m benchmarks.hearing` writes `weights.json`.
"""

import json
import math
from collections.abc import Mapping, Sequence
from importlib.resources import files

import numpy as np

from reibun.nbest.claims import Claim
from reibun.nbest.guesses import Guess, items_of, meaning_of
from reibun.results import Result, rounded

MOST_CORRECTION = 3.0
"""How far the network may move a claim's log odds. It can't overturn scores that are far apart."""
_LEAST_SUPPORT = 0.48
"""An intent or a span with less does more harm than good."""
_LEAST_CONFIDENCE = 0.3
"""What was clearly heard is kept, as it would be in a plain text, however unsure its meaning."""
_MAJORITY = 0.5

_WEIGHTS = json.loads(files("reibun.nbest").joinpath("weights.json").read_bytes())
_LAYER, _BIAS, _OUTPUT = (np.array(_WEIGHTS[name]) for name in ("layer", "bias", "output"))


def best_of(guesses: Sequence[Guess], claims: Mapping[str, Claim]) -> Result:
    """Each confidence falls by the chance that its intent or span was misheard."""
    # The network knows which wordings are usual, and would talk a caller out of an unusual "don't".
    corrections = {} if guesses[0].negates else _corrections(claims)
    chances = {
        meaning: (1 + math.tanh((claim.log_odds + corrections.get(meaning, 0.0)) / 2)) / 2
        for meaning, claim in claims.items()
    }
    gains = {
        meaning: chances[meaning] * math.sqrt(max(claim.confidence, _LEAST_CONFIDENCE)) - _LEAST_SUPPORT
        for meaning, claim in claims.items()
    }
    result = max(
        _candidates(guesses), key=lambda guess: math.fsum(map(gains.__getitem__, guess.items))
    ).result
    for item in items_of(result):
        meaning = meaning_of(item)
        item.confidence = rounded(chances[meaning] * claims[meaning].confidence)
    return result


def _candidates(guesses: Sequence[Guess]) -> Sequence[Guess]:
    """Only a majority overrules a negation in the best-scored hypothesis."""
    negating = [guess for guess in guesses if guess.negates]
    return (
        negating if guesses[0].negates and sum(guess.chance for guess in negating) >= _MAJORITY else guesses
    )


def _corrections(claims: Mapping[str, Claim]) -> dict[str, float]:
    disputed = {meaning: claim.evidence for meaning, claim in claims.items() if claim.evidence}
    if not disputed:
        return {}
    levels = np.maximum(np.array(list(disputed.values()), float) @ _LAYER + _BIAS, 0.0)
    return dict(zip(disputed, (MOST_CORRECTION * np.tanh(levels @ _OUTPUT)).tolist(), strict=True))
