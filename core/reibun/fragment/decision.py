"""Which intents a verdict gives and how sure they are, or that the input is to be declined."""

import math
import operator

from reibun.fragment.inventory import FIRST_INTENT, NO_INTENT, Inventory
from reibun.fragment.lattice import PHRASE
from reibun.fragment.phrase_costs import NEW
from reibun.fragment.reader import Reader
from reibun.fragment.steps import Verdict
from reibun.fragment.weights import IN_SCOPE_WEIGHTS, RIGHT_INTENT_WEIGHTS

_LEAST_IN_SCOPE = 0.3
_LEAST_IN_SCOPE_WITH_NEGATIVES = 0.6
"""A project that stores off-topic examples expects to meet more of them."""
_FURTHER_INTENT = 0.4
"""The vote at which an intent that examples combine with others is as likely as not."""
_FURTHER_INTENT_SLOPE = 9.0
_COMBINES_FREELY = 0.25
"""The share of examples with several intents from which any may go together."""


def decide(reader: Reader, verdict: Verdict) -> dict[str, float] | None:
    """The intents with their confidences. Empty for a bare answer, and None where the input is declined."""
    inventory, best = reader.model.inventory, verdict.candidates[0]
    if not inventory.has_intents:
        return {}
    if best.group < FIRST_INTENT:
        return {} if inventory.marks_bare_answers or _is_bare_answer(reader, verdict) else None
    further = _further_groups(inventory, verdict, reader) if inventory.several_share else []
    signs = evidence(reader, verdict, further)
    has_negatives = inventory.examples[NO_INTENT] and not inventory.marks_bare_answers
    if _chance(IN_SCOPE_WEIGHTS, signs) < (
        _LEAST_IN_SCOPE_WITH_NEGATIVES if has_negatives else _LEAST_IN_SCOPE
    ):
        return {} if _is_bare_answer(reader, verdict) else None
    intents = {inventory.group_names[best.group]: _chance(RIGHT_INTENT_WEIGHTS, signs)}
    for group in further:
        intents[inventory.group_names[group]] = _logistic(
            _FURTHER_INTENT_SLOPE * (verdict.votes[group] - _FURTHER_INTENT)
        )
    return intents


def evidence(reader: Reader, verdict: Verdict, further: list[int]) -> tuple[float, ...]:
    """What speaks for the best intent, as the weights of declining and of confidence expect it."""
    best, typical = verdict.candidates[0], reader.model.vote.typical
    votes = verdict.votes.copy()
    for group in (best.group, *further):
        votes[group] = 0.0
    vote, words = min(max(best.vote, 0.0), 1.0), verdict.passage.words
    lead = min(vote - max(votes), 0.6)
    gain = best.background - best.cost
    return (
        1.0,
        vote,
        math.sqrt(vote),
        typical,
        vote * typical,
        lead,
        min(lead, 0.15),
        min(max(gain / len(words), -3.0), 6.0),
        min(max(gain, -10.0), 20.0) / 5,
        reader.model.stand_ins.known_share(words),
        math.log(len(words)),
        1 / math.sqrt(len(votes) - 1),
    )


def _further_groups(inventory: Inventory, verdict: Verdict, reader: Reader) -> list[int]:
    best, is_free = verdict.candidates[0].group, inventory.several_share >= _COMBINES_FREELY
    return [
        group
        for group, vote in enumerate(verdict.votes)
        if vote > _FURTHER_INTENT and group >= FIRST_INTENT and group != best and reader.leanings[group] >= 0
        if is_free or inventory.together.get((best, group))
    ]


def _is_bare_answer(reader: Reader, verdict: Verdict) -> bool:
    """Whether the input is mostly phrases that are known, or holds what was asked for."""
    phrases = [step for step in verdict.steps if step.move == PHRASE and step.reading == 0]
    known = sum(step.last - step.first for step in phrases if step.source != NEW)
    return 2 * known >= len(verdict.passage.words) or any(step.what in reader.asked for step in phrases)


def _chance(weights: tuple[float, ...], signs: tuple[float, ...]) -> float:
    return _logistic(sum(map(operator.mul, weights, signs)))


def _logistic(odds: float) -> float:
    return round(1 / (1 + math.exp(-odds)), 4)
