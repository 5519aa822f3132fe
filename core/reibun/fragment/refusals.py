"""Requests that the speaker names only to rule them out: "don't cancel it", "no refund please"."""

from reibun.fragment.memory import NEGATED
from reibun.fragment.model import Model
from reibun.fragment.passages import NEGATES_REQUEST, Passage
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.lexicon import lexicon_for
from reibun.speech import Cue

REFUSING = NEGATES_REQUEST | int(Cue.EXCLUSION)
_LEFT_BY_NEGATION = 0.65
_NEGATING_SHARE = 0.03
_MANY_INTENTS = 3
_TELLING_FREQUENCY = 5e-4
_NAMING_VOTE = 1.0
_AFFIRMED_VOTE = 0.7
_HEAD_FREQUENCY = 2e-3
_LONGEST_THING = 3


def is_refused(reader: Reader, verdict: Verdict) -> bool:
    for first, last, roles in verdict.passage.cues:
        if roles & Cue.EXCLUSION and _is_turned_down(reader, verdict, first, last):
            return True
        denies = roles & NEGATES_REQUEST and not roles & Cue.INABILITY
        if denies and _is_denied(reader, verdict, first, last, roles):
            return True
    return _is_ruled_out(reader, verdict)


def _is_denied(reader: Reader, verdict: Verdict, first: int, last: int, roles: int) -> bool:
    """Whether the negator bears on a word that a request would have without it, and that no example negates.

    After a statement such as "it is not fine", the opposite intent may stand. After an order it doesn't.
    """
    passage, model, best = verdict.passage, reader.model, verdict.best.group
    head = _head_after(passage, last) if roles & Cue.NEGATOR else _head_before(passage, first)
    if head is None or any(step.first <= head < step.last for step in verdict.phrases()):
        return False
    word = passage.words[head]
    if model.habits.negated_words.get((best, word)):
        return False
    votes = reader.votes(passage.without([(first, last)]))
    affirmed = int(votes.argmax())
    is_order = head > last or not any(map(str.isalnum, passage.words[:first][-1:]))
    is_named = affirmed == best or (is_order and votes[affirmed] >= _AFFIRMED_VOTE * model.vote.typical)
    return is_named and reader.has_word(affirmed, word)


def _head_after(passage: Passage, position: int) -> int | None:
    wishes, articles = passage.finder.words[Cue.WISH], passage.finder.words[Cue.ARTICLE]
    for at, word in enumerate(passage.words[position:], position):
        if word not in wishes and word not in articles:
            return at if lexicon_for(passage.finder.language).frequency(word) < _HEAD_FREQUENCY else None
    return None


def _head_before(passage: Passage, position: int) -> int | None:
    """The rarest of the last few characters, since a verb's ending changes under negation."""
    frequency = lexicon_for(passage.finder.language).frequency
    return min(
        range(max(position - 2, 0), position), key=lambda at: frequency(passage.words[at]), default=None
    )


def _is_turned_down(reader: Reader, verdict: Verdict, first: int, last: int) -> bool:
    """Whether the vote rests on a thing that the examples ask for, and that stands alone after a "no".

    "No, cancel it" and "no signal" name no such thing.
    """
    passage, best = verdict.passage, verdict.best
    words, articles = passage.words, passage.finder.words[Cue.INDEFINITE]
    end = next((cue[0] for cue in passage.cues if cue[0] >= last), len(words))
    if not 0 < end - last <= _LONGEST_THING or reader.has_word(best.group, words[last], words[last - 1]):
        return False
    if not any(reader.has_word(best.group, words[last], article) for article in articles):
        return False
    rest = passage.without([(first, end)])
    return rest is passage or bool(reader.votes(rest)[best.group] < _LEFT_BY_NEGATION * best.vote)


def _is_ruled_out(reader: Reader, verdict: Verdict) -> bool:
    """Whether the vote rests on words that the speaker negated."""
    passage, best, model = verdict.passage, verdict.best, reader.model
    negated = {at for at, flags in enumerate(passage.flags()) if flags & NEGATED}
    if not negated:
        return False
    labels = {step.what for step in verdict.phrases() if not negated.isdisjoint(range(step.first, step.last))}
    often_negates = (
        model.habits.negating[best.group] >= _NEGATING_SHARE * model.inventory.examples[best.group]
    )
    if not labels and not often_negates:
        rest = passage.subset(at for at in range(len(passage.words)) if at not in negated)
        is_bare = sum(last - first for first, last, roles in rest.cues if roles & NEGATES_REQUEST) == len(
            rest.words
        )
        return is_bare or bool(reader.votes(rest)[best.group] < _LEFT_BY_NEGATION * best.vote)
    if not all(_is_shared(model, label) for label in labels):
        return False
    words = passage.subset(sorted(negated))
    return _names_intent(reader, words, best.group if often_negates else int(reader.votes(words).argmax()))


def _is_shared(model: Model, label: int) -> bool:
    """A label of one intent is its argument, as in "I don't want Thai". One of many may be the verb."""
    inventory = model.inventory
    return (
        sum(bool(inventory.uses.get((group, label))) for group in inventory.group_numbers.values())
        >= _MANY_INTENTS
    )


def _names_intent(reader: Reader, negated: Passage, group: int) -> bool:
    """Whether the negated words alone would ask for an intent whose examples don't negate them."""
    model = reader.model
    frequency = lexicon_for(negated.finder.language).frequency
    telling = [word for word in negated.words if frequency(word) < _TELLING_FREQUENCY]
    is_new = any(not model.habits.negated_words.get((group, word)) for word in telling)
    return is_new and bool(reader.votes(negated)[group] >= _NAMING_VOTE * model.vote.typical)
