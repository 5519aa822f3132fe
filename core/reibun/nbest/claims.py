"""Each intent and span that any hypothesis has, and the evidence that it was said."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from reibun.nbest.guesses import Guess, name_of
from reibun.nbest.priors import Priors
from reibun.results import Intent, Span

_MOST_LOG_ODDS = 5.0


class Claim(NamedTuple):
    item: Intent | Span
    """As the likeliest guess that has it gives it."""
    confidence: float
    """The mean among the guesses that have it."""
    log_odds: float
    """Of the guesses that have it against the rest."""
    evidence: list[float] | None
    """None where all guesses agree. It holds no names, so that one set of weights serves every project."""


def claims_of(guesses: Sequence[Guess], expected: Collection[str], priors: Priors) -> dict[str, Claim]:
    """By meaning."""
    holders: dict[str, list[Guess]] = {}
    for guess in guesses:
        for meaning in guess.items:
            holders.setdefault(meaning, []).append(guess)
    setting = [_bounded(priors.coverage), *_setting(guesses, expected, len(holders))]
    claims = {}
    for meaning, having in holders.items():
        lacking = [guess for guess in guesses if meaning not in guess.items]
        source = max(having, key=lambda guess: guess.chance)
        item, support = source.items[meaning], sum([guess.chance for guess in having])
        confidence = sum([guess.chance * guess.items[meaning].confidence for guess in having]) / support
        if not lacking:
            claims[meaning] = Claim(item, confidence, math.inf, None)
            continue
        log_odds = math.log(support) - math.log(sum([guess.chance for guess in lacking]))
        evidence = [
            _bounded(log_odds),
            confidence,
            *setting,
            _aligned(item, having),
            _aligned(item, lacking),
            *_by_the_recogniser(having, lacking),
            *_for(item, source, having, support, expected, priors),
            *_against(item, source, lacking),
        ]
        claims[meaning] = Claim(item, confidence, log_odds, evidence)
    return claims


def _setting(guesses: Sequence[Guess], expected: Collection[str], claims: int) -> list[float]:
    return [
        bool(expected),
        math.log(len(guesses)),
        math.log1p(claims),
        -sum([guess.heard * math.log(guess.heard) for guess in guesses]),
        _bounded(sum([guess.chance * guess.prior for guess in guesses])),
        sum([guess.heard for guess in guesses if guess.is_stored]),
        guesses[0].is_stored,
    ]


def _aligned(item: Intent | Span, guesses: list[Guess]) -> float:
    name = name_of(item)
    weighted = sum([guess.chance * guess.aligned.get(name, 0.0) for guess in guesses])
    return weighted / sum([guess.chance for guess in guesses])


def _by_the_recogniser(having: list[Guess], lacking: list[Guess]) -> list[float]:
    heard = sum([guess.heard for guess in having]) / sum([guess.heard for guess in lacking])
    lead = having[0].score - lacking[0].score
    return [_bounded(math.log(heard)), math.log(len(having) / len(lacking)), _bounded(lead), lead > 0]


def _for(
    item: Intent | Span,
    source: Guess,
    having: list[Guess],
    support: float,
    expected: Collection[str],
    priors: Priors,
) -> list[float]:
    name = name_of(item)
    return [
        isinstance(item, Span),
        math.log1p(len(item.text.encode(errors="replace"))) if isinstance(item, Span) else 0.0,
        name in expected,
        _bounded(priors.log_odds((), (name,), expected)),
        _bounded(source.prior),
        math.log1p(source.size),
        _bounded(source.oddness / source.size),
        math.log(len(source.items)),
        sum([guess.chance for guess in having if guess.is_stored]) / support,
    ]


def _against(item: Intent | Span, source: Guess, lacking: list[Guess]) -> list[float]:
    """The chances of the guesses without the item, by what they have in its place."""
    name = name_of(item)
    nothing = rival = same_name = stored = same_phrase = fewer_words = more_words = 0.0
    for guess in lacking:
        chance = guess.chance
        nothing += chance * (not guess.items)
        rival += chance * (not guess.items.keys() <= source.items.keys())
        same_name += chance * (name in guess.names)
        stored += chance * guess.is_stored
        same_phrase += chance * (isinstance(item, Span) and item.text in guess.result.text)
        fewer_words += chance * (guess.words <= source.words)
        more_words += chance * (guess.words >= source.words)
    return [nothing, rival, same_name, stored, same_phrase, fewer_words, more_words]


def _bounded(value: float) -> float:
    return min(max(value, -_MOST_LOG_ODDS), _MOST_LOG_ODDS)
