"""Turns examples into the flat arrays that they are counted, voted on and rehearsed from."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from reibun.examples import Example
from reibun.fragment.hints import Hint, as_array, within
from reibun.fragment.inventory import Inventory
from reibun.fragment.memory import CASELESS, START, Lessons
from reibun.fragment.passages import Passage, fillers_in, passage_of, question_symbol
from reibun.fragment.words import Vocabulary
from reibun.jit import Ints
from reibun.speech import CueFinder, Cues
from reibun.tokens import Tokens, Words

Marked = tuple[int, int, int]
"""The first and last word of a phrase, and its label."""
UNKNOWN_LABEL = -1


class Lesson(NamedTuple):
    """What one example teaches. It holds no row of the vocabulary, and so can be kept."""

    words: Words
    flags: list[int]
    spans: list[Marked]
    groups: list[int]
    hints: list[Hint]
    question: int
    whole: bool
    cues: Cues

    @property
    def is_partial(self) -> bool:
        return bool(self.spans) and not self.whole

    def carrier(self) -> list[str]:
        """The words outside phrases."""
        words: list[str] = []
        done = 0
        for first, last, _ in self.spans:
            words += self.words[done:first]
            done = last
        return [*words, *self.words[done:]]


def lesson_of(
    example: Example,
    tokens: Tokens,
    hints: list[Hint],
    gaps: list[Marked] | None,
    inventory: Inventory,
    finder: CueFinder,
) -> Lesson:
    """`gaps` stand in for the spans of an example that has none annotated. With None it gives no template."""
    marked = [
        (*tokens.between(span.start, span.end), inventory.label(span.label)) for span in example.spans or ()
    ]
    spans = _without_overlaps(marked or gaps or [])
    passage = passage_of(tokens, finder)
    if fillers := fillers_in(passage):
        outside = [
            (first, last) for first, last in fillers if all(last <= a or b <= first for a, b, _ in spans)
        ]
        passage = passage.without(outside)
        spans = [_moved(passage, span) for span in spans]
    whole = example.annotated is None and (example.spans is not None or gaps is not None)
    groups, question = inventory.groups_of(example), question_symbol(example.expected)
    return Lesson(
        passage.words,
        passage.flags(),
        spans,
        groups,
        within(passage, hints),
        question,
        whole,
        passage.cues,
    )


def phrase_lesson(words: Words, label: int) -> Lesson:
    """A phrase without a sentence around it."""
    return Lesson(words, [CASELESS] * len(words), [(0, len(words), label)], [], [], START, False, [])


def packed(lessons: Sequence[Lesson], vocabulary: Vocabulary) -> Lessons:
    words = [word for lesson in lessons for word in lesson.words]
    vocabulary.learn(words)
    flags = [flag for lesson in lessons for flag in lesson.flags]
    return Lessons(
        np.array([[vocabulary.rows[word] for word in words], flags], np.int32).T.copy(),
        _bounds(lesson.words for lesson in lessons),
        np.array([span for lesson in lessons for span in lesson.spans], np.int32).reshape(-1, 3),
        _bounds(lesson.spans for lesson in lessons),
        np.array([group for lesson in lessons for group in lesson.groups], np.int32),
        _bounds(lesson.groups for lesson in lessons),
        as_array([hint for lesson in lessons for hint in lesson.hints]),
        _bounds(lesson.hints for lesson in lessons),
        np.array([lesson.question for lesson in lessons], np.int64),
        np.array([lesson.whole for lesson in lessons], np.int32),
    )


def _bounds(runs: Iterable[Sequence[object]]) -> Ints:
    return np.array([0, *itertools.accumulate(map(len, runs))], np.int32)


def _moved(passage: Passage, span: Marked) -> Marked:
    first = passage.places.index(span[0])
    return first, first + span[1] - span[0], span[2]


def _without_overlaps(spans: list[Marked]) -> list[Marked]:
    """A template has room for one label at a time: the first, and of those the longest."""
    kept: list[Marked] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1], span[2])) if len(spans) > 1 else spans:
        if not kept or kept[-1][1] <= span[0]:
            kept.append(span)
    return kept
