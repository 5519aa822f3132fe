"""The lessons of a project: those of its base in flat arrays, and those of the edits since."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

import numpy as np

from reibun.fragment.hints import Hint
from reibun.fragment.lessons import Lesson
from reibun.fragment.memory import ROW, Lessons
from reibun.fragment.runs import are_partial, in_order_of_appearance, renumbered
from reibun.fragment.utterance import COST
from reibun.fragment.vocabulary import Vocabulary
from reibun.speech import CueFinder
from reibun.tokens import Words


class Syllabus(Mapping[str, Lesson]):
    """By the id of the example. A lesson of the base has a number too: its place in the order of the ids."""

    def __init__(self, ids: list[str], lessons: Lessons, words: list[str], finder: CueFinder) -> None:
        """The passages of `lessons` hold indexes into `words`."""
        self.ids, self._finder = ids, finder
        # Numbered anew, so that nothing depends on the order in which the examples came.
        used = in_order_of_appearance(lessons.passages[:, ROW])
        numbers = np.zeros(len(words), np.int32)
        numbers[used] = np.arange(len(used))
        self.base = renumbered(lessons, numbers)
        self.words = [words[number] for number in used.tolist()]
        self.word_numbers = {word: number for number, word in enumerate(self.words)}
        self.is_present = np.ones(len(ids), bool)
        """For each lesson of the base, whether no edit has removed it."""
        self.added: dict[str, Lesson] = {}
        self._count = len(ids)

    def __getitem__(self, key: str) -> Lesson:
        return self.added.get(key) or self.at(self.number_of(key))

    def __iter__(self) -> Iterator[str]:
        yield from map(self.ids.__getitem__, np.flatnonzero(self.is_present).tolist())
        yield from self.added

    def __len__(self) -> int:
        return self._count

    def add(self, key: str, lesson: Lesson) -> None:
        self.added[key] = lesson
        self._count += 1

    def pop(self, key: str) -> tuple[Lesson, int | None]:
        """Take out a lesson. It comes with its number, if it was the base's."""
        self._count -= 1
        if key in self.added:
            return self.added.pop(key), None
        number = self.number_of(key)
        self.is_present[number] = False
        return self.at(number), number

    def number_of(self, key: str) -> int:
        number = bisect_left(self.ids, key)
        if self.ids[number : number + 1] != [key] or not self.is_present[number]:
            raise KeyError(key)
        return number

    def at(self, number: int) -> Lesson:
        base, after = self.base, number + 1
        numbers, flags = base.passages[base.passage_bounds[number] : base.passage_bounds[after]].T.tolist()
        spans = base.spans[base.span_bounds[number] : base.span_bounds[after]].tolist()
        hints = base.hints[base.hint_bounds[number] : base.hint_bounds[after]].tolist()
        words = tuple(map(self.words.__getitem__, numbers))
        return Lesson(
            words,
            flags,
            list(map(tuple, spans)),
            base.groups[base.group_bounds[number] : base.group_bounds[after]].tolist(),
            [Hint._make((*row[:COST], row[COST] / 100, ())) for row in hints],
            int(base.questions[number]),
            bool(base.whole[number]),
            self._finder.find(words)[0],
        )

    def sentences(self) -> Iterator[Words]:
        """The words of each lesson that isn't partial."""
        numbers, bounds = self.base.passages[:, ROW], self.base.passage_bounds.tolist()
        for at in np.flatnonzero(self.is_present & ~are_partial(self.base)).tolist():
            yield tuple(map(self.words.__getitem__, numbers[bounds[at] : bounds[at + 1]].tolist()))
        yield from (lesson.words for lesson in self.added.values() if not lesson.is_partial)

    def with_rows(self, lessons: Lessons, vocabulary: Vocabulary) -> Lessons:
        """Lessons of the base as kernels read them, with the vocabulary's rows for words."""
        used = np.flatnonzero(np.bincount(lessons.passages[:, ROW]))
        words = [self.words[number] for number in used.tolist()]
        vocabulary.learn(words)
        rows = np.zeros(len(self.words), np.int32)
        rows[used] = [vocabulary.rows[word] for word in words]
        return renumbered(lessons, rows)
