"""The negator that may turn a request down."""

from typing import NamedTuple

from reibun.alignment import Mention
from reibun.fragment.cue_flags import NEGATES_REQUEST, head_after
from reibun.fragment.known_phrases import NEW
from reibun.fragment.memory import POOL
from reibun.fragment.model import Model
from reibun.fragment.passages import Passage
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.lexicon import lexicon_for
from reibun.speech import CORRECTING, Cue
from reibun.tokens import is_unspaced

DENYING = NEGATES_REQUEST | int(Cue.LATE_EXCLUSION | Cue.DENIAL)
_BEFORE_CLAUSE = int(Cue.JOIN | Cue.HEDGE | CORRECTING)
_MANY_INTENTS = 3
_FUNCTION_WORD = 2e-3
_LONGEST_THING = 3
_MOST_WEIGHED = 8


class Denial(NamedTuple):
    first: int
    last: int
    roles: int
    head: int
    """The word that it bears on."""
    is_wilful: bool
    """Whether it tells what the speaker wants or has said, and not how things are."""

    @property
    def is_late(self) -> bool:
        return self.head < self.first


def denial_in(reader: Reader, verdict: Verdict) -> Denial | None:
    """The first that bears on more than a phrase, and on a word that the intent's examples never negate."""
    passage = verdict.passage
    if passage.is_all_cues():
        return None
    for first, last, roles in [cue for cue in passage.cues if cue[2] & DENYING][:_MOST_WEIGHED]:
        if (head := _head(passage, first, last, roles)) is None:
            continue
        is_no = roles & Cue.WEAK_CORRECTION
        turns_down = bool(roles & Cue.EXCLUSION) and _turns_thing_down(reader, passage, first, last)
        denial = Denial(first, last, roles, head, turns_down or _is_wilful(passage, first, last, roles))
        if is_no and not turns_down and _is_reply(reader, passage, first, last):
            continue
        if not _is_familiar(reader, verdict, denial) and not _concerns_phrase(reader, verdict, denial):
            return denial
    return None


def opens_clause(passage: Passage, position: int) -> bool:
    return position == 0 or any(
        last == position and roles & _BEFORE_CLAUSE for _, last, roles in passage.cues
    )


def _is_wilful(passage: Passage, first: int, last: int, roles: int) -> bool:
    classes, following = passage.finder.words, passage.words[last : last + 2]
    may_order = opens_clause(passage, first) or passage.words[first - 1] in classes[Cue.SAYING]
    if roles & Cue.UNWILLING or (roles & Cue.COMMANDING and may_order):
        return True
    if not classes[Cue.SUBORDINATOR].isdisjoint(passage.words[last : last + _LONGEST_THING]):
        return True
    has_verb = not (classes[Cue.WISH].isdisjoint(following[:1]) and classes[Cue.SAYING].isdisjoint(following))
    return has_verb and bool(roles & Cue.NEGATOR) and not roles & Cue.UNABLE


def _turns_thing_down(reader: Reader, passage: Passage, first: int, last: int) -> bool:
    """Whether "no" stands before what the examples ask for with "a". "Still no refund" is a complaint."""
    classes = passage.finder.words
    if not opens_clause(passage, first):
        return passage.words[first - 1] in classes[Cue.WISH]
    end = next((cue[0] for cue in passage.cues if cue[0] >= last), len(passage.words))
    return 0 < end - last <= _LONGEST_THING and any(
        reader.has_word(POOL, passage.words[last], article) for article in classes[Cue.INDEFINITE]
    )


def _is_reply(reader: Reader, passage: Passage, first: int, last: int) -> bool:
    """Whether a clause of its own follows a "no"."""
    following = passage.words[last : last + 1]
    return (
        any(start == last and roles & Cue.NEGATOR for start, _, roles in passage.cues)
        or not passage.finder.words[Cue.SUBJECT].isdisjoint(following)
        or (opens_clause(passage, first) and reader.starts_with(POOL, following))
    )


def _head(passage: Passage, first: int, last: int, roles: int) -> int | None:
    words, frequency = passage.words, lexicon_for(passage.finder.language).frequency
    if is_unspaced(words[first]):
        # A verb's ending changes under negation.
        return min(range(max(first - 2, 0), first), key=lambda at: frequency(words[at]), default=None)
    if last == len(words) or not words[last][-1].isalnum():
        has_topic = first > 1 or (first == 1 and roles & Cue.LATE_EXCLUSION)
        return first - 1 if has_topic and roles & Cue.NEGATOR else None
    if roles & Cue.CEASING and not words[last].endswith(tuple(passage.finder.words[Cue.ENDING])):
        return None
    wishes = passage.finder.words[Cue.WISH]
    telling = (
        at
        for at in range(last, len(words))
        if words[at] not in wishes and words[at][0] != "'" and frequency(words[at]) < _FUNCTION_WORD
    )
    return next(telling, head_after(words, last, passage.finder) or last)


def _is_familiar(reader: Reader, verdict: Verdict, denial: Denial) -> bool:
    words, group = verdict.passage.words, verdict.best.group
    if reader.model.habits.negated_words.get((group, words[denial.head])):
        return True
    is_plain_word = not denial.roles & NEGATES_REQUEST and not denial.is_late
    return is_plain_word and reader.has_word(group, words[denial.first])


def _concerns_phrase(reader: Reader, verdict: Verdict, denial: Denial) -> bool:
    """Whether it is part of a name, or rules out an argument: "I don't want Thai", "Monday won't work"."""
    if any(each.negated and _is_ruled_out_after(verdict.passage, each, denial) for each in verdict.mentions):
        return True
    for step in verdict.phrases():
        if step.first <= denial.first < step.last:
            is_more = step.last - step.first > denial.last - denial.first
            is_name = step.source != NEW or step.what in reader.asked
            return is_name or (is_more and not opens_clause(verdict.passage, denial.first))
        if step.first <= denial.head < step.last:
            has_article = verdict.passage.words[step.first - 1] in verdict.passage.finder.words[Cue.ARTICLE]
            is_verb = step.last - step.first == 1 and not has_article and _is_shared(reader.model, step.what)
            takes_phrase = denial.roles & (Cue.NEGATOR | Cue.EXCLUSION | Cue.LATE_EXCLUSION)
            return (
                bool(takes_phrase)
                and not is_verb
                and not (denial.roles & Cue.INABILITY and step.source == NEW)
            )
    return False


def _is_ruled_out_after(passage: Passage, mention: Mention, denial: Denial) -> bool:
    """Whether the negator follows a phrase at once, or after the likes of "passt mir"."""
    negator = passage.places[denial.first]
    following = passage.tokens.words[mention.last : negator][:1]
    return mention.last == negator or not passage.finder.words[Cue.SUITING].isdisjoint(following)


def _is_shared(model: Model, label: int) -> bool:
    """A label of one intent is its argument. One of many may be the verb."""
    inventory = model.inventory
    groups = inventory.group_numbers.values()
    return sum(bool(inventory.uses.get((group, label))) for group in groups) >= _MANY_INTENTS
