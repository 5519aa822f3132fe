"""Which intents a verdict gives and how sure they are, or that the input is to be declined."""

import math

import numpy as np

from reibun.fragment.answers import is_like_stored_answers, may_stand_alone, only_answers, only_rules_out
from reibun.fragment.asides import ASIDE, is_aside, takes_aside_for_phrase
from reibun.fragment.evidence import weigh
from reibun.fragment.gibberish import is_gibberish
from reibun.fragment.inventory import FIRST_INTENT, Inventory
from reibun.fragment.negation import NEGATING
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.fragment.weights import JUDGE
from reibun.results import rounded
from reibun.speech.replies import replies_for

_OFF_TOPIC_DOUBT = 0.4
"""Suspicion is set above the true share of off-topic input, since acting on such input does more harm."""
_MOST_UNSEEN, _LIKELY = 0.5, 0.6
_CLEAR_LEAD = 0.1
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
        return {} if is_familiar or may_stand_alone(reader, verdict) else None
    if inventory.marks_bare_answers and is_like_stored_answers(reader, verdict):
        return {}
    if reader.asked and only_answers(reader, verdict):
        return {}
    intents = _rated_intents(reader, verdict)
    if not intents:
        return {} if may_stand_alone(reader, verdict) else None
    is_unsure = roles & NEGATING and max(intents.values()) < _LIKELY
    return {} if is_unsure and only_rules_out(reader, verdict) else intents


def _rated_intents(reader: Reader, verdict: Verdict) -> dict[str, float]:
    """Empty where the input is probably not meant for the best one."""
    inventory, best, suspicion = reader.model.inventory, verdict.best, reader.model.suspicion
    further = _further_groups(inventory, verdict, reader) if inventory.several_share else []
    excluded = 0.0 if reader.request.allowed_intents is None else _vote_of_excluded(reader, verdict)
    has_context = further or excluded or reader.expected
    right, wrong, off_topic = _odds(reader, verdict, further, excluded) if has_context else best[-3:]
    if (
        suspicion.declines(off_topic, right, best.vote)
        or excluded > max(best.vote, 0.0) + _CLEAR_LEAD
        or (verdict.passage.roles & ASIDE and is_aside(reader, verdict))
    ):
        return {}
    doubt = wrong + _OFF_TOPIC_DOUBT * suspicion.share * off_topic
    intents = {inventory.group_names[best.group]: rounded(right / (right + doubt))}
    for group in further:
        intents[inventory.group_names[group]] = _logistic(
            _FURTHER_INTENT_SLOPE * (float(verdict.first_votes[group]) - _FURTHER_INTENT)
        )
    return intents


def _odds(
    reader: Reader, verdict: Verdict, further: list[int], excluded: float
) -> tuple[float, float, float]:
    """Intents that are given beside the best are no rivals of it, and being expected adds to its vote."""
    best = verdict.best
    is_expected = reader.model.inventory.group_names[best.group] in reader.expected
    rivals = np.where(reader.leanings >= 0, verdict.workings.votes, 0.0)
    rivals[[best.group, *further]] = 0.0
    vote = best.vote if is_expected else verdict.workings.votes[best.group]
    return weigh(JUDGE, verdict.workings.evidence, float(vote), max(float(rivals.max()), excluded))


def _further_groups(inventory: Inventory, verdict: Verdict, reader: Reader) -> list[int]:
    best, is_free = verdict.best.group, inventory.several_share >= _COMBINES_FREELY
    return [
        group
        for group, vote in enumerate(verdict.first_votes.tolist())
        if vote > _FURTHER_INTENT and group >= FIRST_INTENT and group != best and reader.leanings[group] >= 0
        if is_free or (vote > _RARE_FURTHER_INTENT and inventory.together.get((best, group)))
    ]


def _vote_of_excluded(reader: Reader, verdict: Verdict) -> float:
    """That of the best intent that isn't allowed, if it has a word of the input that the chosen one lacks.

    Without one it is no rival: `allowed_intents` is how a "yes" is told from another "yes".
    Nor is it after a reply: "yes, cancel it".
    """
    if replies_for(reader.model.finder.language).opening(verdict.passage.words):
        return 0.0
    votes = np.where(reader.leanings >= 0, 0.0, verdict.workings.votes)
    other, group = int(votes.argmax()), verdict.best.group
    words = reader.telling(verdict.passage.words) if votes[other] > 0 else []
    has_own_word = any(reader.has_word(other, word) and not reader.has_word(group, word) for word in words)
    return float(votes[other]) if has_own_word else 0.0


def _logistic(odds: float) -> float:
    return rounded(1 / (1 + math.exp(-odds)))
