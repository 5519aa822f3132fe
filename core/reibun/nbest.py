"""Chooses among a recogniser's hypotheses: the one whose meaning the others bear out best."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from reibun.requests import Hypothesis
from reibun.results import Result, Span

_SCORE_WEIGHT = 0.6
_FIT_WEIGHT = 0.1
_RANK_SCORE = -1.5
"""Times the logarithm of its rank, the score of a hypothesis that comes without one."""
_LEAST_SUPPORT = 0.35
"""Below a half, since recognisers lose meaningful words more often than they make them up."""


class Heard(NamedTuple):
    result: Result
    fit: float
    """How much better than unrelated words the text reads, in nats."""


def best_of(hypotheses: Sequence[Hypothesis], answer: Callable[[str], Heard]) -> Result:
    """Confidences are scaled by the share of the hypotheses that agree."""
    heard = {text: answer(text) for text in dict.fromkeys(each.text for each in hypotheses)}
    meanings = {text: _meaning(each.result) for text, each in heard.items()}
    support: defaultdict[tuple[object, ...], float] = defaultdict(float)
    for hypothesis, chance in zip(hypotheses, _chances(hypotheses, heard), strict=True):
        for item in meanings[hypothesis.text]:
            support[item] += chance
    result = heard[
        max(heard, key=lambda text: math.fsum(support[item] - _LEAST_SUPPORT for item in meanings[text]))
    ].result
    for intent in result.intents:
        intent.confidence = round(intent.confidence * support[intent.name,], 4)
    for span in result.spans:
        span.confidence = round(span.confidence * support[_item(span)], 4)
    return result


def _chances(hypotheses: Sequence[Hypothesis], heard: dict[str, Heard]) -> list[float]:
    scores = [each.score for each in hypotheses if each.score is not None]
    if len(scores) < len(hypotheses):
        scores = [_RANK_SCORE * math.log(rank) for rank in range(1, len(hypotheses) + 1)]
    odds = [
        _SCORE_WEIGHT * score + _FIT_WEIGHT * heard[each.text].fit
        for each, score in zip(hypotheses, scores, strict=True)
    ]
    weights = [math.exp(each - max(odds)) for each in odds]
    return [weight / sum(weights) for weight in weights]


def _meaning(result: Result) -> set[tuple[object, ...]]:
    return {*((intent.name,) for intent in result.intents), *map(_item, result.spans)}


def _item(span: Span) -> tuple[object, ...]:
    return span.label, json.dumps(span.value, sort_keys=True), span.negated
