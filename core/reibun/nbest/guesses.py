"""The distinct texts among a recogniser's hypotheses, what each means, and its chance of having been said."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reibun.alignment import Alignment, Part
from reibun.nbest.priors import Priors
from reibun.requests import Hypothesis
from reibun.results import Intent, Result, Span
from reibun.tokens import Words

_SCORE_WEIGHT = 0.45
_SURPRISE_WEIGHT = 0.115
_USUAL_SURPRISE = 1.15
"""Nats a byte. Only what exceeds it counts, or a hypothesis would gain by leaving words out."""
_ANSWER_BONUS = 0.5
_RANK_SCORE = -2.0
"""Times the logarithm of its rank, the score of a hypothesis that comes without one."""
_LOWEST_SCORE = -200.0
"""Below the best. It keeps every chance above zero."""
_LEAST_PROBABILITY = 0.01
"""Some recognisers give 0 to all hypotheses but the first."""


class Understood(NamedTuple):
    result: Result
    alignment: Alignment
    words: Words
    is_stored: bool
    """Whether an example has these words after this question."""


@dataclass(slots=True)
class Guess:
    result: Result
    words: frozenset[str]
    is_stored: bool
    items: dict[str, Intent | Span]
    """By what they mean, wherever they stand."""
    names: set[str]
    aligned: dict[str, float]
    """The alignment's confidence in each intent and label. A stored sentence's own is always 1."""
    negates: bool
    """Whether it turns a request or a span down."""
    size: int
    """In bytes, which take about as long to say in any script."""
    oddness: float
    """The surprise at its wording, beyond what is usual for its size."""
    prior: float
    """The log odds of its meaning."""
    score: float
    """The best that the recogniser gave it, less the best of all."""
    heard: float = 0.0
    """Its chance by the scores alone."""
    chance: float = 0.0


def guesses_of(
    hypotheses: Sequence[Hypothesis],
    expected: Collection[str],
    priors: Priors,
    understand: Callable[[str], Understood],
) -> list[Guess]:
    """The best-scored first."""
    by_text: dict[str, Guess] = {}
    scored = zip(_scores(hypotheses), hypotheses, strict=True)
    for score, hypothesis in sorted(scored, key=lambda pair: -pair[0]):
        if hypothesis.text not in by_text:
            by_text[hypothesis.text] = _guess(understand(hypothesis.text), score, expected, priors)
        by_text[hypothesis.text].heard += math.exp(_SCORE_WEIGHT * score)
    guesses = list(by_text.values())
    plausibility = [guess.prior - _SURPRISE_WEIGHT * guess.oddness for guess in guesses]
    likeliest = max(plausibility)
    for guess, log_odds in zip(guesses, plausibility, strict=True):
        # Examples seldom have "don't cancel it". That is no reason to doubt that it was said.
        doubt = 0.0 if guess.negates else max(log_odds - likeliest, _LOWEST_SCORE)
        guess.chance = guess.heard * math.exp(doubt)
    heard, chance = sum(guess.heard for guess in guesses), sum(guess.chance for guess in guesses)
    for guess in guesses:
        guess.heard /= heard
        guess.chance /= chance
    return guesses


def items_of(result: Result) -> list[Intent | Span]:
    return [*result.intents, *result.spans]


def name_of(item: Intent | Span) -> str:
    return item.label if isinstance(item, Span) else item.name


def meaning_of(item: Intent | Span) -> str:
    """The same for what means the same in two hypotheses."""
    return repr((item.label, item.value, item.negated) if isinstance(item, Span) else item.name)


def _scores(hypotheses: Sequence[Hypothesis]) -> list[float]:
    """Log scores, with 0 for the best."""
    scores = [each.score for each in hypotheses if each.score is not None]
    if len(scores) < len(hypotheses):
        scores = [_RANK_SCORE * math.log(rank) for rank in range(1, len(hypotheses) + 1)]
    elif min(scores) >= 0 and max(scores) <= 1:
        scores = [math.log(max(probability, _LEAST_PROBABILITY)) for probability in scores]
    best = max(scores)
    return [max(score - best, _LOWEST_SCORE) for score in scores]


def _guess(understood: Understood, score: float, expected: Collection[str], priors: Priors) -> Guess:
    result, alignment, words, is_stored = understood
    intents = {intent.name for intent in result.intents}
    names = intents | {span.label for span in result.spans}
    size = len(" ".join(result.text.split()).encode(errors="replace"))
    return Guess(
        result,
        frozenset(words),
        is_stored,
        {meaning_of(item): item for item in items_of(result)},
        names,
        {name: confidence for part in alignment.parts for name, confidence in _confidences(part)},
        alignment.refuses or any(span.negated for span in result.spans),
        size,
        alignment.surprise - _USUAL_SURPRISE * size if alignment.surprise else 0.0,
        priors.log_odds(intents, names, expected) + _ANSWER_BONUS * (not names.isdisjoint(expected)),
        score,
    )


def _confidences(part: Part) -> list[tuple[str, float]]:
    return [*part.intents.items(), *[(mention.label, mention.confidence) for mention in part.mentions]]
