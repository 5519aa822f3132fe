"""Requests that the speaker names only to rule them out: "don't cancel it", "no refund please"."""

from reibun.fragment.cue_flags import NEGATES_REQUEST, head_after
from reibun.fragment.inventory import FIRST_INTENT
from reibun.fragment.memory import NEGATED
from reibun.fragment.model import Model
from reibun.fragment.passages import Passage
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.lexicon import lexicon_for
from reibun.speech import CORRECTING, Cue

_DENYING = NEGATES_REQUEST | int(Cue.LATE_EXCLUSION)
REFUSING = _DENYING | int(Cue.EXCLUSION)
_BEFORE_CLAUSE = int(Cue.JOIN | Cue.HEDGE | CORRECTING)
_LEFT_BY_NEGATION = 0.65
_NEGATING_SHARE = 0.03
_MANY_INTENTS = 3
_AFFIRMED_VOTE = 0.7
_LONGEST_THING = 3
_MOST_WEIGHED = 8
"""Each negator takes a vote on the whole passage."""


def is_refused(reader: Reader, verdict: Verdict) -> bool:
    for first, last, roles in [cue for cue in verdict.passage.cues if cue[2] & REFUSING][:_MOST_WEIGHED]:
        if roles & Cue.EXCLUSION and _is_turned_down(reader, verdict, first, last):
            return True
        denies = roles & _DENYING and not roles & Cue.INABILITY
        if denies and _is_denied(reader, verdict, first, last, roles):
            return True
    return _is_ruled_out(reader, verdict)


def _is_denied(reader: Reader, verdict: Verdict, first: int, last: int, roles: int) -> bool:
    """Whether the negator bears on a word that a request would have without it, and that no example negates.

    After a statement such as "it is not fine", an intent that negates may stand. After an order it doesn't.
    """
    passage, model, best = verdict.passage, reader.model, verdict.best.group
    is_late = not roles & Cue.NEGATOR
    head = _head_before(passage, first) if is_late else head_after(passage.words, last, passage.finder)
    if head is None or model.habits.negated_words.get((best, passage.words[head])):
        return False
    phrases = [step for step in verdict.phrases() if step.first <= head < step.last]
    if any(step.last - step.first > 1 or not _is_shared(model, step.what) for step in phrases):
        return False
    votes = reader.votes(passage.without([(first, last)]))
    affirmed, typical = int(votes.argmax()), model.vote.typical
    is_statement = head <= last and not _opens_clause(passage, first)
    may_stand = (is_statement and _often_negates(model, best)) or votes[affirmed] < _AFFIRMED_VOTE * typical
    if (
        affirmed < FIRST_INTENT
        or (affirmed != best and may_stand)
        or _is_asked_elsewhere(reader, verdict, first, last if is_late else None)
    ):
        return False
    is_plain = not phrases and reader.has_word(affirmed, passage.words[head])
    return is_plain or bool(reader.votes(passage.subset([head]))[affirmed] >= typical)


def _is_asked_elsewhere(reader: Reader, verdict: Verdict, position: int, end: int | None) -> bool:
    """Whether the other clauses make the request: "don't lock it, unlock it". A late negator ends its own."""
    passage, best = verdict.passage, verdict.best
    joints = [(first, last) for first, last, roles in passage.cues if roles & Cue.JOIN]
    start = max((last for _, last in joints if last <= position), default=0)
    end = end or min((first for first, _ in joints if first > position), default=len(passage.words))
    rest = passage.without([(start, end)])
    enough = _LEFT_BY_NEGATION * max(best.vote, reader.model.vote.typical)
    return rest is not passage and bool(reader.votes(rest)[best.group] >= enough)


def _opens_clause(passage: Passage, position: int) -> bool:
    return position == 0 or any(
        last == position and roles & _BEFORE_CLAUSE for _, last, roles in passage.cues
    )


def _often_negates(model: Model, group: int) -> bool:
    return model.habits.negating[group] >= _NEGATING_SHARE * model.inventory.examples[group]


def _head_before(passage: Passage, position: int) -> int | None:
    """The rarest of the last few characters, since a verb's ending changes under negation."""
    frequency = lexicon_for(passage.finder.language).frequency
    return min(
        range(max(position - 2, 0), position), key=lambda at: frequency(passage.words[at]), default=None
    )


def _is_turned_down(reader: Reader, verdict: Verdict, first: int, last: int) -> bool:
    """Whether the vote rests on a thing that the examples ask for, and that stands alone after a "no".

    "No, cancel it" and "no signal" name no such thing, and "still no refund" is a complaint.
    """
    passage, best = verdict.passage, verdict.best
    if not _opens_clause(passage, first) and passage.words[first - 1] not in passage.finder.words[Cue.WISH]:
        return False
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
    negated = {at for at, flags in enumerate(passage.flags) if flags & NEGATED}
    if not negated:
        return False
    has_phrase = any(not negated.isdisjoint(range(step.first, step.last)) for step in verdict.phrases())
    if has_phrase or _often_negates(model, best.group):
        return False
    rest = passage.subset(at for at in range(len(passage.words)) if at not in negated)
    negators = sum(last - first for first, last, roles in rest.cues if roles & NEGATES_REQUEST)
    return negators == len(rest.words) or bool(reader.votes(rest)[best.group] < _LEFT_BY_NEGATION * best.vote)


def _is_shared(model: Model, label: int) -> bool:
    """A label of one intent is its argument, as in "I don't want Thai". One of many may be the verb."""
    inventory = model.inventory
    return (
        sum(bool(inventory.uses.get((group, label))) for group in inventory.group_numbers.values())
        >= _MANY_INTENTS
    )
