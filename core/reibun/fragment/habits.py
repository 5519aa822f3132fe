"""How a project's examples treat negators, "instead of" and short answers."""

from collections import Counter

import numpy as np

from reibun.fragment.cue_flags import NEGATES_REQUEST
from reibun.fragment.inventory import NO_INTENT
from reibun.fragment.lessons import Lesson
from reibun.fragment.memory import NEGATED, Lessons
from reibun.fragment.runs import are_carriers, are_partial, bounds_of, owners_of
from reibun.jit import Bools
from reibun.phrases.tally import tally
from reibun.speech import Cue, Cues, words_in
from reibun.tokens import Words

BRIEF = 2
"""The most words beside the phrases of a short answer."""
_PREFERENCE, _ASIDE = int(Cue.PREFERENCE), int(Cue.ASIDE)
_NO = int(Cue.WEAK_CORRECTION)
_REACH_OF_PREFERENCE = 2
TELLING_CUES = NEGATES_REQUEST | _PREFERENCE | _ASIDE | _NO


def is_mostly_aside(words: Words, cues: Cues) -> bool:
    return 3 * words_in(cues, _ASIDE) >= len(words)


def stalls(cues: Cues) -> bool:
    return any(roles & Cue.STALLING for _, _, roles in cues)


def may_tell_habits(lessons: Lessons, has_telling_cues: Bools) -> Bools:
    """For each lesson, whether counting it may change anything."""
    is_short_or_bare = np.diff(bounds_of(are_carriers(lessons))[lessons.passage_bounds]) <= BRIEF
    is_short_or_bare[owners_of(lessons.group_bounds)[lessons.groups == NO_INTENT]] = True
    return (has_telling_cues | is_short_or_bare & (np.diff(lessons.span_bounds) > 0)) & ~are_partial(lessons)


class Habits:
    def __init__(self) -> None:
        self.negating: Counter[int] = Counter()
        """By group, the examples that hold a negator."""
        self.negative: Counter[int] = Counter()
        """By group, the examples that hold one or open with "no"."""
        self.negated_words: Counter[tuple[int, str]] = Counter()
        """By group, the words that a negator governs."""
        self.after_preference: Counter[int] = Counter()
        """By label, the phrases that are marked after "instead of"."""
        self.brief: Counter[int] = Counter()
        """By group, the examples that are little more than their phrases."""
        self.asides: Counter[tuple[int, bool]] = Counter()
        """By group and whether they stall, the examples that are largely about the conversation."""
        self.beside_bare_answers: Counter[str] = Counter()

    def count(self, lesson: Lesson, change: int) -> None:
        if lesson.cues:
            self._count_negators(lesson, change)
        for _, end, roles in lesson.cues:
            for first, _, label in lesson.spans if roles & _PREFERENCE else ():
                self.after_preference[label] += change * (0 <= first - end <= _REACH_OF_PREFERENCE)
        for group in lesson.groups if lesson.cues and is_mostly_aside(lesson.words, lesson.cues) else ():
            self.asides[group, stalls(lesson.cues)] += change
        if lesson.spans:
            carrier = lesson.carrier()
            for group in lesson.groups if len(carrier) <= BRIEF else ():
                self.brief[group] += change
            for word in carrier if lesson.groups == [NO_INTENT] else ():
                tally(self.beside_bare_answers, word, change)

    def _count_negators(self, lesson: Lesson, change: int) -> None:
        negators = sum(roles & NEGATES_REQUEST != 0 for _, _, roles in lesson.cues)
        opens_with_no = lesson.cues[0][0] == 0 and lesson.cues[0][2] & _NO
        for group in lesson.groups:
            self.negating[group] += change * negators
            self.negative[group] += change * bool(negators or opens_with_no)
            for word, flags in zip(lesson.words, lesson.flags, strict=True):
                if flags & NEGATED:
                    tally(self.negated_words, (group, word), change)
