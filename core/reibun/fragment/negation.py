"""Which phrases the speaker doesn't want: "anything but Thai", "June instead of May", タイ料理以外."""

import functools
from collections.abc import Callable

from reibun.alignment import Mention
from reibun.fragment.cue_flags import unsuiting_verb
from reibun.fragment.passages import Passage
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.fragment.words import IS_VALUE_SHAPE
from reibun.speech import Cue, Cues

NEGATING = int(Cue.NEGATOR | Cue.EXCLUSION | Cue.LATE_EXCLUSION | Cue.FREE_OF)
_REACH_OF_NEGATOR = 4
_REACH_OF_EXCLUSION = 2
"""The most words between the cue and its phrase."""
_TIMES = {"date", "time", "datetime"}


class Scopes:
    """The cues of a passage that stand outside its phrases, in positions of the passage."""

    def __init__(self, passage: Passage, mentions: list[Mention]) -> None:
        self._passage, self._words = passage, passage.words
        position = {place: at for at, place in enumerate(passage.places)}
        located = [(position[each.first], position[each.last - 1] + 1, each) for each in mentions]
        self._phrases = sorted(located, key=lambda phrase: phrase[0])
        inside = {at for first, last, _ in located for at in range(first, last)}
        self._cues: Cues = [cue for cue in passage.cues if cue[0] not in inside and cue[1] - 1 not in inside]

    def negated(self, may_be_an_answer: Callable[[Mention], bool], *, intent_negates: bool) -> list[Mention]:
        """An opening "no" before something that `may_be_an_answer` is the reply to a question.

        Where the examples of the intent negate, as "I won't be coming on Monday" does, a negator that isn't
        close to a phrase belongs to the intent.
        """
        far = 1 if intent_negates else _REACH_OF_NEGATOR
        found = []
        for first, last, roles in self._cues:
            if roles & Cue.LATE_EXCLUSION:
                found += self._listed_before(first)
            elif roles & (Cue.NEGATOR | Cue.EXCLUSION):
                is_reply = first == 0 and roles & Cue.WEAK_CORRECTION
                reach = far if roles & Cue.NEGATOR else 0 if is_reply else _REACH_OF_EXCLUSION
                listed = self._listed_after(last, reach)
                found += [] if is_reply and listed and may_be_an_answer(listed[0]) else listed
        return found

    def left_out(self) -> list[Mention]:
        """The phrases that a compound such as "sugar free" starts with."""
        return [
            mention
            for start, end, roles in self._passage.cues
            if roles & Cue.FREE_OF
            for first, last, mention in self._phrases
            if first == start and last < end
        ]

    def unsuited(self) -> list[Mention]:
        """The phrases before the likes of "doesn't work", "is no good" and "passt mir nicht"."""
        suiting, words, found = self._passage.finder.words[Cue.SUITING], self._words, []
        for first, last, roles in self._cues:
            if roles & (Cue.NEGATOR | Cue.EXCLUSION) and not suiting.isdisjoint(words[last : last + 1]):
                found += self._listed_before(first)
            elif roles & Cue.NEGATOR and (verb := unsuiting_verb(words, first, last, self._passage.finder)):
                found += self._listed_before(verb)
        return found

    def passed_over(self) -> list[tuple[int, int, Mention]]:
        """The phrases after "instead of", each with the range from that cue to its end."""
        ends = {id(mention): last for _, last, mention in self._phrases}
        return [
            (first, ends[id(mention)], mention)
            for first, last, roles in self._cues
            if roles & Cue.PREFERENCE
            for mention in self._listed_after(last, _REACH_OF_EXCLUSION)
        ]

    def _listed_after(self, position: int, reach: int) -> list[Mention]:
        found: list[Mention] = []
        for first, last, mention in self._phrases:
            if first >= position:
                if not (
                    self._goes_on(found[-1], mention, position, first)
                    if found
                    else self._is_clear(position, first, reach)
                ):
                    break
                found.append(mention)
                position = last
        return found

    def _listed_before(self, position: int) -> list[Mention]:
        found: list[Mention] = []
        for first, last, mention in reversed(self._phrases):
            if last <= position:
                if not (
                    self._goes_on(found[-1], mention, last, position)
                    if found
                    else self._is_clear(last, position, 2)
                ):
                    break
                found.append(mention)
                position = first
        return found

    def _roles_between(self, first: int, last: int) -> int:
        found = 0
        for start, _, roles in self._cues:
            found |= roles if first <= start < last else 0
        return found

    def _is_clear(self, first: int, last: int, reach: int) -> bool:
        return last - first <= reach and not self._roles_between(first, last) & (Cue.JOIN | Cue.CONTRAST)

    def _goes_on(self, one: Mention, other: Mention, first: int, last: int) -> bool:
        """Whether two phrases are items of one list: "no ham or onions", but not "not May, June"."""
        if last - first != 1 or one.label != other.label:
            return False
        is_comma = self._words[first] in ",、"
        return bool(self._roles_between(first, len(self._words) if is_comma else last) & Cue.LIST)


def flag_negated(reader: Reader, verdict: Verdict) -> None:
    if not verdict.mentions:
        return
    model, scopes = reader.model, Scopes(verdict.passage, verdict.mentions)
    negates = model.habits.negating[verdict.best.group] > 0
    is_value = functools.partial(_may_be_an_answer, reader, verdict.passage)
    # A printer that doesn't work is a fault to report, and a Monday that doesn't is unwanted.
    unsuited = [each for each in scopes.unsuited() if not _TIMES.isdisjoint(model.book.kinds_of(each.label))]
    for mention in *scopes.negated(is_value, intent_negates=negates), *scopes.left_out(), *unsuited:
        mention.negated = True


def _may_be_an_answer(reader: Reader, passage: Passage, mention: Mention) -> bool:
    """ "No Thursday" and "no four" lack a comma. "No onions" doesn't."""
    vocabulary = reader.model.vocabulary
    rows = [vocabulary.rows[word] for word in passage.tokens.words[mention.first : mention.last]]
    return bool(IS_VALUE_SHAPE[vocabulary.arrays.facts["shape"][rows]].any())
