"""The first pass of a build: reads each example once, as it comes, and keeps only numbers of it."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from reibun.examples import Example
from reibun.fragment.habits import TELLING_CUES
from reibun.fragment.inventory import Outline, outline_of
from reibun.fragment.lessons import Lesson, marked_passage, marks_in, packed_with
from reibun.fragment.memory import Lessons
from reibun.fragment.runs import Numbers, bounds_of, in_order_of_appearance, joined, taken
from reibun.fragment.syllabus import Syllabus
from reibun.fragment.teacher import Teacher
from reibun.jit import Bools
from reibun.speech import CueFinder
from reibun.tokens import Tokens

_FACTS = 5
_REDONE_AT_ONCE = 4096


class Drafts:
    """What can be known of lessons before all the examples are.

    Words, labels and outlines get their numbers in the order of arrival, which `finish` wipes out.
    """

    def __init__(self, finder: CueFinder) -> None:
        self._finder = finder
        self.outlines: dict[Outline, int] = {}
        """How many examples have each, once the drafts are finished."""
        self._places: dict[str, int] = {}
        self._word_numbers: dict[str, int] = _numbering()
        self._label_numbers: dict[str, int] = _numbering()
        self._outline_numbers: dict[Outline, int] = _numbering()
        self._words, self._flags, self._spans, self._facts = (array("i") for _ in range(4))

    def add(self, key: str, example: Example, tokens: Tokens) -> None:
        """`tokens` are those of the bare text. A draft replaces any earlier one with its id."""
        tokens, marked = marks_in(example, tokens, self._label_numbers.__getitem__)
        passage, spans = marked_passage(tokens, marked, self._finder)
        self._places[key] = len(self._facts) // _FACTS
        self._words.fromlist(list(map(self._word_numbers.__getitem__, passage.words)))
        self._flags.fromlist(passage.flags)
        self._spans.fromlist([number for span in spans for number in span])
        outline, has_overlaps = self._outline_numbers[outline_of(example)], len(spans) < len(marked)
        self._facts.fromlist([outline, len(passage.words), len(spans), passage.roles, has_overlaps])

    def finish(self, teacher: Teacher, examples: Mapping[str, Example]) -> tuple[Syllabus, Bools]:
        """Fill the teacher's inventory. Return the lessons, and which may have cues that tell a habit.

        Most lessons are a draft in the frame of its outline. The few that need more are made anew.
        """
        ids, outlines = sorted(self._places), list(self._outline_numbers)
        order = np.fromiter(map(self._places.__getitem__, ids), np.int32, len(ids))
        numbers, _, _, roles, has_overlaps = self._columns()[:, order]
        used, counts = in_order_of_appearance(numbers).tolist(), np.bincount(numbers).tolist()
        self.outlines = {outlines[number]: counts[number] for number in used}
        teacher.inventory.count(self.outlines.items())
        lessons = self._framed(teacher, used)

        # Which of two spans on the same words is kept depends on the labels' final numbers.
        is_redone = has_overlaps > 0
        if teacher.entities:
            own_outlines = map(outlines.__getitem__, numbers.tolist())
            is_redone |= np.fromiter(map(teacher.needs_lists, ids, own_outlines), bool)
        redone = np.flatnonzero(is_redone).tolist()
        anew = (teacher.lesson_of(examples[ids[number]]) for number in redone)
        batches = [
            self._packed(list(itertools.islice(anew, _REDONE_AT_ONCE))) for _ in redone[::_REDONE_AT_ONCE]
        ]
        order[redone] = len(lessons.whole) + np.arange(len(redone))
        lessons = taken(joined(lessons, *batches), order)
        syllabus = Syllabus(ids, lessons, list(self._word_numbers), self._finder)
        return syllabus, is_redone | (roles & TELLING_CUES > 0)

    def _columns(self) -> Numbers:
        """Rows with each draft's outline, numbers of words and spans, roles, and whether spans overlap."""
        return np.asarray(self._facts).reshape(-1, _FACTS).T

    def _framed(self, teacher: Teacher, used: list[int]) -> Lessons:
        """The drafts in the order of arrival, as lessons if their outlines are among those `used`."""
        numbers, word_counts, span_counts, _, _ = self._columns()
        outlines, frames = list(self._outline_numbers), _numbering()
        frame_numbers = np.zeros(len(outlines), np.int32)
        for number in used:
            intents, labels, is_partly_marked, expected = outlines[number]
            # A frame depends on whether spans are annotated, and not on their labels.
            frame_numbers[number] = frames[intents, labels and (), is_partly_marked, expected]
        framed = self._packed([teacher.frame_of(Outline(*frame)) for frame in frames])
        final = [teacher.inventory.label_numbers.get(name, 0) for name in self._label_numbers]
        spans = np.array(self._spans).reshape(-1, 3)
        spans[:, 2] = np.array(final, np.int32)[spans[:, 2]]
        return taken(framed, frame_numbers[numbers])._replace(
            passages=np.column_stack([self._words, self._flags]),
            passage_bounds=bounds_of(word_counts),
            spans=spans,
            span_bounds=bounds_of(span_counts),
        )

    def _packed(self, lessons: list[Lesson]) -> Lessons:
        return packed_with(lessons, self._word_numbers)


def _numbering() -> defaultdict[Any, int]:
    return defaultdict(itertools.count().__next__)
