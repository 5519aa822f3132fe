"""Bare answers: input that has phrases, and makes no request."""

from reibun.fragment.habits import BRIEF
from reibun.fragment.inventory import NO_INTENT
from reibun.fragment.known_phrases import NEW
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict

_SURE_ODDS = 4.0


def may_stand_alone(reader: Reader, verdict: Verdict) -> bool:
    """Whether the input is mostly phrases that are known, or holds what was asked for."""
    phrases = verdict.phrases()
    known = sum(step.last - step.first for step in phrases if step.source != NEW or verdict.withdrawn)
    return 2 * known >= len(verdict.passage.words) or any(step.what in reader.asked for step in phrases)


def is_like_stored_answers(reader: Reader, verdict: Verdict) -> bool:
    """Whether the stored bare answers have all of the input's labels and all of its other words.

    The vote would go by the phrases, which say nothing about an intent here.
    """
    phrases, model = verdict.phrases(), reader.model
    if not phrases or not all(model.inventory.uses.get((NO_INTENT, step.what)) for step in phrases):
        return False
    others, habits = list(filter(str.isalnum, verdict.carrier())), model.habits
    return (
        len(others) <= BRIEF
        and all(map(habits.beside_bare_answers.get, others))
        and habits.brief[NO_INTENT] > habits.brief[verdict.best.group]
    )


def only_answers(reader: Reader, verdict: Verdict) -> bool:
    """Whether the input holds what was asked for, and none of its other words speaks for the intent."""
    best, inventory = verdict.best, reader.model.inventory
    asked = [step.what for step in verdict.phrases() if step.what in reader.asked]
    if not asked or inventory.group_names[best.group] in reader.expected:
        return False
    # Examples may give short answers an intent, such as `inform`.
    if reader.model.habits.brief[best.group] and any(
        inventory.uses.get((best.group, each)) for each in asked
    ):
        return False
    is_sure = best.right > _SURE_ODDS * (best.wrong + best.off_topic)
    carrier = verdict.carrier()
    if is_sure and len(carrier) > BRIEF:
        return False
    others = set(reader.telling(carrier)) - _shared_nouns(reader, verdict)
    return not any(is_sure or reader.has_word(best.group, word) for word in others)


def _shared_nouns(reader: Reader, verdict: Verdict) -> set[str]:
    """The words right after an answer that several intents have: "the joint account"."""
    words, groups = verdict.passage.words, reader.model.inventory.group_numbers.values()
    following = {words[step.last] for step in verdict.phrases() if step.last < len(words)}
    return {word for word in following if sum(reader.has_word(group, word) for group in groups) > 1}


def only_rules_out(reader: Reader, verdict: Verdict) -> bool:
    """Whether all phrases are negated and, like most words, foreign to the intent: "any day but Friday"."""
    inventory, group = reader.model.inventory, verdict.best.group
    if not verdict.mentions or not all(mention.negated for mention in verdict.mentions):
        return False
    is_foreign = not any(inventory.has_label(group, mention.label) for mention in verdict.mentions)
    carrier = verdict.carrier()
    return is_foreign and 2 * sum(reader.has_word(group, word) for word in carrier) <= len(carrier)
