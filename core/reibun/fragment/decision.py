"""Which intents a verdict gives and how sure they are, or that the input is to be declined."""

import math

import numpy as np

from reibun.fragment.asides import ASIDE, is_aside, takes_aside_for_phrase
from reibun.fragment.evidence import weigh
from reibun.fragment.gibberish import is_gibberish
from reibun.fragment.habits import BRIEF
from reibun.fragment.inventory import FIRST_INTENT, NO_INTENT, Inventory
from reibun.fragment.known_phrases import NEW
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.fragment.weights import JUDGE
from reibun.results import rounded

_OFF_TOPIC_DOUBT = 0.4
"""Suspicion is set above the true share of off-topic input, since acting on such input does more harm."""
_MOST_UNSEEN = 0.5
_FURTHER_INTENT = 0.4
"""The vote at which an intent that examples combine with others is as likely as not."""
_FURTHER_INTENT_SLOPE = 9.0
_RARE_FURTHER_INTENT = 0.5
_COMBINES_FREELY = 0.25
"""The share of examples with several intents from which any may go together."""


def decide(reader: Reader, verdict: Verdict) -> dict[str, float] | None:
    """The intents with their confidences. Empty for a bare answer, and None where the input is declined."""
    inventory, best, roles = reader.model.inventory, verdict.best, verdict.passage.roles
    if roles & ASIDE and takes_aside_for_phrase(verdict):
        return None
    if not inventory.has_intents:
        return {}
    if not reader.asked and is_gibberish(reader, verdict):
        return None
    if best.group < FIRST_INTENT:
        is_familiar = inventory.marks_bare_answers and best.unseen < _MOST_UNSEEN
        return {} if is_familiar or _is_bare_answer(reader, verdict) else None
    if inventory.marks_bare_answers and _is_like_bare_answers(reader, verdict):
        return {}
    further = _further_groups(inventory, verdict, reader) if inventory.several_share else []
    right, wrong, off_topic = _odds(reader, verdict, further) if further or reader.expected else best[-3:]
    suspicion = reader.model.suspicion
    if suspicion.declines(off_topic, right, best.vote) or (roles & ASIDE and is_aside(reader, verdict)):
        return {} if _is_bare_answer(reader, verdict) else None
    doubt = wrong + _OFF_TOPIC_DOUBT * suspicion.share * off_topic
    intents = {inventory.group_names[best.group]: rounded(right / (right + doubt))}
    for group in further:
        intents[inventory.group_names[group]] = _logistic(
            _FURTHER_INTENT_SLOPE * (float(verdict.first_votes[group]) - _FURTHER_INTENT)
        )
    return intents


def _odds(reader: Reader, verdict: Verdict, further: list[int]) -> tuple[float, float, float]:
    """Intents that are given beside the best are no rivals of it, and being expected adds to its vote."""
    best = verdict.best
    is_expected = reader.model.inventory.group_names[best.group] in reader.expected
    rivals = np.where(reader.leanings >= 0, verdict.workings.votes, 0.0)
    rivals[[best.group, *further]] = 0.0
    vote = best.vote if is_expected else verdict.workings.votes[best.group]
    return weigh(JUDGE, verdict.workings.evidence, float(vote), float(rivals.max()))


def _further_groups(inventory: Inventory, verdict: Verdict, reader: Reader) -> list[int]:
    best, is_free = verdict.best.group, inventory.several_share >= _COMBINES_FREELY
    return [
        group
        for group, vote in enumerate(verdict.first_votes.tolist())
        if vote > _FURTHER_INTENT and group >= FIRST_INTENT and group != best and reader.leanings[group] >= 0
        if is_free or (vote > _RARE_FURTHER_INTENT and inventory.together.get((best, group)))
    ]


def _is_like_bare_answers(reader: Reader, verdict: Verdict) -> bool:
    """Whether the stored bare answers have all of the input's labels and all of its other words.

    The vote would go by the phrases, which say nothing about an intent here.
    """
    phrases, model = verdict.phrases(), reader.model
    if not phrases or not all(model.inventory.uses.get((NO_INTENT, step.what)) for step in phrases):
        return False
    inside = {at for step in phrases for at in range(step.first, step.last)}
    others = [word for at, word in enumerate(verdict.passage.words) if at not in inside and word.isalnum()]
    habits = model.habits
    return (
        len(others) <= BRIEF
        and all(map(habits.beside_bare_answers.get, others))
        and habits.brief[NO_INTENT] > habits.brief[verdict.best.group]
    )


def _is_bare_answer(reader: Reader, verdict: Verdict) -> bool:
    """Whether the input is mostly phrases that are known, or holds what was asked for."""
    phrases = verdict.phrases()
    known = sum(step.last - step.first for step in phrases if step.source != NEW or verdict.withdrawn)
    return 2 * known >= len(verdict.passage.words) or any(step.what in reader.asked for step in phrases)


def _logistic(odds: float) -> float:
    return rounded(1 / (1 + math.exp(-odds)))
