"""What speaks for and against a reading of a passage with a denial, as numbers for fixed weights."""

import math

from reibun.fragment.denials import DENYING, Denial, opens_clause
from reibun.fragment.reader import Reader
from reibun.fragment.remainders import remainder_beside
from reibun.fragment.verdict import Verdict
from reibun.speech import Cue

_REACH = 4
_NEGATIVE_INTENT, _OWN_WORD = 0.5, 0.5
_SMALLEST, _LARGEST = 20, 2000
"""Projects, in examples."""

Traits = tuple[float, ...]


class Scene:
    """A denial, its wording, and the votes on the words in and around its reach."""

    def __init__(self, reader: Reader, said: Verdict, denial: Denial) -> None:
        passage = said.passage
        self._reader, self._passage, self._denial, self._said = reader, passage, denial, said
        self.remainder = remainder_beside(reader, passage, denial)
        (first, last, _, head, _), words, classes = denial, passage.words, passage.finder.words
        start, end = (
            (max(first - _REACH, 0), first) if denial.is_late else (last, min(last + _REACH, len(words)))
        )
        parts = (
            passage.subset([head]),
            passage.subset(range(start, end) or [head]),
            passage.without([(first, last)]),
            passage.without([(min(start, first), max(end, last))]),
        )
        self._of_head, self._of_reach, self._affirmed, self._outside = (
            (reader.votes(part) / reader.model.vote.typical).clip(0, 1.5).tolist() for part in parts
        )
        self.has_other_clause = self.remainder is not None and self.remainder.is_set_off
        self._opens = opens_clause(passage, first)
        self._wishes, self._says = (
            not classes[cue].isdisjoint(words[last : last + 2]) for cue in (Cue.WISH, Cue.SAYING)
        )

    def is_meant_by_intent(self) -> bool:
        """Whether the intent is itself negative, as "I can't come" is, and not what the negator bears on."""
        group = self._said.best.group
        if self._denial.roles & Cue.UNABLE and self._negative_share(group) >= _NEGATIVE_INTENT / 2:
            return True
        return (
            self._negative_share(group) >= _NEGATIVE_INTENT
            and self._of_head[group] < _OWN_WORD
            and not self._denial.is_wilful
            and not self.has_other_clause
        )

    def is_counter_order(self, verdict: Verdict) -> bool:
        """Whether a reading is the order beside a "don't" that forbids another action, or another phrase."""
        if verdict is self._said or not (self._denial.is_wilful and self.has_other_clause):
            return False
        group, places = verdict.best.group, verdict.passage.places
        is_other = self._of_head[group] < max(self._of_head)
        has_phrase = bool(verdict.mentions) and any(each.first not in places for each in self._said.mentions)
        return (is_other or has_phrase) and self._reader.starts_with(group, verdict.passage.words[:1])

    def traits(self, verdict: Verdict) -> Traits:
        group = verdict.best.group
        return (
            *self._of_wording(),
            *self._of_remainder(group),
            *self._of_reading(verdict),
            *self._of_habits(group),
        )

    def _of_wording(self) -> Traits:
        roles, words, opens = self._denial.roles, self._passage.words, self._opens
        return (
            1.0,
            self._denial.is_wilful,
            self._wishes,
            self._says,
            bool(roles & Cue.COMMANDING) and opens,
            bool(roles & Cue.COMMANDING) and not opens,
            bool(roles & Cue.UNWILLING),
            bool(roles & Cue.INABILITY),
            bool(roles & Cue.UNABLE),
            bool(roles & Cue.WEAK_CORRECTION) and opens,
            bool(roles & Cue.DENIAL) and opens,
            bool(roles & Cue.DENIAL) and not opens,
            self._denial.is_late,
            not self._passage.finder.words[Cue.QUESTION].isdisjoint(words[: self._denial.first])
            or words[-1] == "?",
        )

    def _of_remainder(self, group: int) -> Traits:
        passage, is_set_off, is_before = self.remainder or (self._passage, False, False)
        traits = (
            1.0,
            is_set_off,
            is_before,
            self._denial.is_wilful and not is_set_off and not is_before,
            1 / len(passage.words),
            self._reader.starts_with(group, passage.words[:1]),
            self._reader.starts_with(group, passage.words[:2]),
        )
        return traits if self.remainder else (0.0,) * len(traits)

    def _of_reading(self, verdict: Verdict) -> Traits:
        best, model = verdict.best, self._reader.model
        vote = min(max(best.vote / model.vote.typical, 0.0), 1.5)
        size = math.log(min(len(model.lessons), _LARGEST) / _SMALLEST) / 4
        return (
            best.right / (best.right + best.wrong + best.off_topic),
            best.unseen,
            vote,
            size,
            best.vote - self._said.best.vote,
            max(self._affirmed),
            len(verdict.passage.words) ** -0.5,
            bool(verdict.passage.roles & DENYING),
            self._of_head[best.group],
            max(self._of_head),
            self._of_reach[best.group],
            self._affirmed[best.group],
            self._outside[best.group],
            not any(mention.negated for mention in verdict.mentions),
        )

    def _of_habits(self, group: int) -> Traits:
        reader, passage = self._reader, self._passage
        negators = [passage.words[last - 1] for _, last, roles in passage.cues if roles & DENYING]
        return (
            self._negative_share(group),
            reader.model.habits.negating[group] > 0,
            self._affirmed[group] < max(self._affirmed),
            any(reader.has_word(group, word) for word in negators),
            reader.has_word(group, passage.words[self._denial.head]),
        )

    def _negative_share(self, group: int) -> float:
        model = self._reader.model
        return model.habits.negative[group] / max(model.inventory.examples[group], 1)
