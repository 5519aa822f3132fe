"""Chooses among a recogniser's hypotheses: the one whose meaning the others bear out best."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from reibun.alignment import Alignment
from reibun.priors import Priors
from reibun.requests import Hypothesis
from reibun.results import Intent, Result, Span, rounded

_SCORE_WEIGHT = 0.45
_SURPRISE_WEIGHT = 0.115
_USUAL_SURPRISE = 1.15
"""Nats a byte. Only what exceeds it counts, or a hypothesis would gain by leaving words out."""
_ANSWER_BONUS = 0.5
_RANK_SCORE = -2.0
"""Times the logarithm of its rank, the score of a hypothesis that comes without one."""
_LEAST_SUPPORT = 0.5
"""An intent or a span with less is likelier to be made up than to have been said."""


def best_of(
    hypotheses: Sequence[Hypothesis],
    expected: Collection[str],
    priors: Priors,
    answer: Callable[[str], tuple[Result, Alignment]],
) -> Result:
    """Each confidence becomes the mean over all hypotheses, weighted by their chances.

    `answer` gives a text's result, and the alignment behind it.
    """
    answers = {text: answer(text) for text in dict.fromkeys(each.text for each in hypotheses)}
    results = {text: result for text, (result, _) in answers.items()}
    plausibility = {
        text: _plausibility(result, alignment.surprise, expected, priors)
        for text, (result, alignment) in answers.items()
    }
    # Examples seldom have "don't cancel it". That is no reason to doubt that it was said.
    plausibility |= {
        text: max(plausibility.values()) for text, (_, alignment) in answers.items() if alignment.refuses
    }
    items = {text: {_identity(each): each for each in _items(result)} for text, result in results.items()}
    support: defaultdict[str, float] = defaultdict(float)
    confidence: defaultdict[str, float] = defaultdict(float)
    for hypothesis, chance in zip(hypotheses, _chances(hypotheses, plausibility), strict=True):
        for identity, item in items[hypothesis.text].items():
            support[identity] += chance * math.sqrt(item.confidence)
            confidence[identity] += chance * item.confidence

    def gain(text: str) -> float:
        return math.fsum(support[identity] - _LEAST_SUPPORT for identity in items[text])

    result = results[max(results, key=gain)]
    for item in _items(result):
        item.confidence = rounded(confidence[_identity(item)])
    return result


def _plausibility(result: Result, surprise: float, expected: Collection[str], priors: Priors) -> float:
    """The log odds of a hypothesis, by its wording and its meaning alone."""
    intents = {intent.name for intent in result.intents}
    names = intents | {span.label for span in result.spans}
    size = len(" ".join(result.text.split()).encode(errors="replace"))
    return (
        priors.log_odds(intents, names, expected)
        + _ANSWER_BONUS * (not names.isdisjoint(expected))
        - _SURPRISE_WEIGHT * (surprise - _USUAL_SURPRISE * size if surprise else 0.0)
    )


def _chances(hypotheses: Sequence[Hypothesis], plausibility: Mapping[str, float]) -> list[float]:
    scores = [each.score for each in hypotheses if each.score is not None]
    if len(scores) < len(hypotheses):
        scores = [_RANK_SCORE * math.log(rank) for rank in range(1, len(hypotheses) + 1)]
    odds = [
        _SCORE_WEIGHT * score + plausibility[each.text]
        for each, score in zip(hypotheses, scores, strict=True)
    ]
    weights = [math.exp(each - max(odds)) for each in odds]
    return [weight / sum(weights) for weight in weights]


def _items(result: Result) -> list[Intent | Span]:
    return [*result.intents, *result.spans]


def _identity(item: Intent | Span) -> str:
    """The same for what means the same in two hypotheses, wherever it stands."""
    return repr((item.label, item.value, item.negated) if isinstance(item, Span) else item.name)
