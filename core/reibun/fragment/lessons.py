"""Turns examples into the flat arrays that they are counted, voted on and rehearsed from."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reibun.examples import Example
from reibun.fragment.hints import Hint, as_array
from reibun.fragment.memory import CASELESS, START, Lessons
from reibun.fragment.passages import Passage, fillers_in, passage_of
from reibun.fragment.vocabulary import Vocabulary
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


def marks_in(example: Example, tokens: Tokens, label: Callable[[str], int]) -> tuple[Tokens, list[Marked]]:
    """The tokens of an example's text, cut anew if a span starts or ends inside one, and its spans."""
    marked, starts, ends = [], tokens.starts, tokens.ends
    for span in example.spans or ():
        start, end = span.start, span.end
        first, last = tokens.between(start, end)
        if starts[first] < start or ends[last - 1] > end:
            return marks_in(example, example.tokens(), label)
        marked.append((first, last, label(span.label)))
    return tokens, marked


def marked_passage(tokens: Tokens, marked: list[Marked], finder: CueFinder) -> tuple[Passage, list[Marked]]:
    """An example without its fillers, and the spans that its template has room for."""
    spans = _without_overlaps(marked) if len(marked) > 1 else marked
    passage = passage_of(tokens, finder)
    if fillers := fillers_in(passage):
        outside = [
            (first, last) for first, last in fillers if all(last <= a or b <= first for a, b, _ in spans)
        ]
        passage = passage.without(outside)
        spans = [_moved(passage, span) for span in spans]
    return passage, spans


def phrase_lesson(words: Words, label: int) -> Lesson:
    """A phrase without a sentence around it."""
    return Lesson(words, [CASELESS] * len(words), [(0, len(words), label)], [], [], START, False, [])


def packed(lessons: Sequence[Lesson], vocabulary: Vocabulary) -> Lessons:
    vocabulary.learn(word for lesson in lessons for word in lesson.words)
    return packed_with(lessons, vocabulary.rows)


def packed_with(lessons: Sequence[Lesson], word_numbers: Mapping[str, int]) -> Lessons:
    numbers = [word_numbers[word] for lesson in lessons for word in lesson.words]
    flags = [flag for lesson in lessons for flag in lesson.flags]
    return Lessons(
        np.array([numbers, flags], np.int32).T.copy(),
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
    for span in sorted(spans):
        if not kept or kept[-1][1] <= span[0]:
            kept.append(span)
        elif kept[-1][0] == span[0] and kept[-1][1] < span[1]:
            kept[-1] = span
    return kept
