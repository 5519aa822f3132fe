"""Chooses among a recogniser's hypotheses: the one whose meaning the others bear out best."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Sequence

from reibun.requests import Hypothesis
from reibun.results import Intent, Result, Span

_SCORE_WEIGHT = 0.5
_RANK_SCORE = -1.5
"""Times the logarithm of its rank, the score of a hypothesis that comes without one."""
_LEAST_INTENT_SUPPORT, _LEAST_SPAN_SUPPORT = 0.4, 0.2
"""Below a half, since recognisers lose meaningful words more often than they make them up."""


def best_of(hypotheses: Sequence[Hypothesis], answer: Callable[[str], Result]) -> Result:
    """Each confidence becomes the mean over all hypotheses, weighted by their chances."""
    results = {text: answer(text) for text in dict.fromkeys(each.text for each in hypotheses)}
    items = {text: {_identity(each): each for each in _items(result)} for text, result in results.items()}
    support: defaultdict[str, float] = defaultdict(float)
    confidence: defaultdict[str, float] = defaultdict(float)
    for hypothesis, chance in zip(hypotheses, _chances(hypotheses), strict=True):
        for identity, item in items[hypothesis.text].items():
            support[identity] += chance * math.sqrt(item.confidence)
            confidence[identity] += chance * item.confidence

    def gain(text: str) -> float:
        return math.fsum(
            support[identity] - (_LEAST_SPAN_SUPPORT if isinstance(item, Span) else _LEAST_INTENT_SUPPORT)
            for identity, item in items[text].items()
        )

    result = results[max(results, key=gain)]
    for item in _items(result):
        item.confidence = round(confidence[_identity(item)], 4)
    return result


def _chances(hypotheses: Sequence[Hypothesis]) -> list[float]:
    scores = [each.score for each in hypotheses if each.score is not None]
    if len(scores) < len(hypotheses):
        scores = [_RANK_SCORE * math.log(rank) for rank in range(1, len(hypotheses) + 1)]
    weights = [math.exp(_SCORE_WEIGHT * (score - max(scores))) for score in scores]
    return [weight / sum(weights) for weight in weights]


def _items(result: Result) -> list[Intent | Span]:
    return [*result.intents, *result.spans]


def _identity(item: Intent | Span) -> str:
    """The same for what means the same in two hypotheses, wherever it stands."""
    return json.dumps(
        [item.label, item.value, item.negated] if isinstance(item, Span) else item.name, sort_keys=True
    )
