"""Chooses among a recogniser's hypotheses: the one whose meaning the others bear out best."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from reibun.requests import Hypothesis
from reibun.results import Intent, Result, Span, rounded

_SCORE_WEIGHT = 0.35
_SURPRISE_WEIGHT = 0.08
_ANSWER_BONUS = 1.0
_RANK_SCORE = -2.0
"""Times the logarithm of its rank, the score of a hypothesis that comes without one."""
_LEAST_INTENT_SUPPORT, _LEAST_SPAN_SUPPORT = 0.48, 0.2
"""Below a half, since recognisers lose meaningful words more often than they make them up."""


def best_of(
    hypotheses: Sequence[Hypothesis], expected: Collection[str], answer: Callable[[str], tuple[Result, float]]
) -> Result:
    """Each confidence becomes the mean over all hypotheses, weighted by their chances.

    `answer` gives a text's result, and how surprising the text is in the light of the examples, in nats.
    """
    answers = {text: answer(text) for text in dict.fromkeys(each.text for each in hypotheses)}
    results = {text: result for text, (result, _) in answers.items()}
    priors = {
        text: _ANSWER_BONUS * _answers(result, expected) - _SURPRISE_WEIGHT * surprise
        for text, (result, surprise) in answers.items()
    }
    items = {text: {_identity(each): each for each in _items(result)} for text, result in results.items()}
    support: defaultdict[str, float] = defaultdict(float)
    confidence: defaultdict[str, float] = defaultdict(float)
    for hypothesis, chance in zip(hypotheses, _chances(hypotheses, priors), strict=True):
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
        item.confidence = rounded(confidence[_identity(item)])
    return result


def _chances(hypotheses: Sequence[Hypothesis], priors: Mapping[str, float]) -> list[float]:
    scores = [each.score for each in hypotheses if each.score is not None]
    if len(scores) < len(hypotheses):
        scores = [_RANK_SCORE * math.log(rank) for rank in range(1, len(hypotheses) + 1)]
    odds = [_SCORE_WEIGHT * score + priors[each.text] for each, score in zip(hypotheses, scores, strict=True)]
    weights = [math.exp(each - max(odds)) for each in odds]
    return [weight / sum(weights) for weight in weights]


def _answers(result: Result, expected: Collection[str]) -> bool:
    return any((item.label if isinstance(item, Span) else item.name) in expected for item in _items(result))


def _items(result: Result) -> list[Intent | Span]:
    return [*result.intents, *result.spans]


def _identity(item: Intent | Span) -> str:
    """The same for what means the same in two hypotheses, wherever it stands."""
    return repr((item.label, item.value, item.negated) if isinstance(item, Span) else item.name)
