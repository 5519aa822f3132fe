"""Finds the example that has the longest run of a path's symbols. Only `explain` needs this index."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from reibun.fragment.lessons import UNKNOWN_LABEL, Lesson
from reibun.fragment.memory import ROW
from reibun.fragment.runs import are_carriers, bounds_of, owners_of, phrase_ranges, runs_of
from reibun.fragment.syllabus import Syllabus
from reibun.jit import Ints
from reibun.tokens import is_unspaced

Symbol = str | int
"""A word, or the number of a label."""

Quote = tuple[str, str]
"""The example's word that was left out before a step, and its words for the step."""

_Steps = Sequence[tuple[Symbol, ...]]
_Pattern = list[tuple[int, Symbol]]
"""Symbols, each with its distance from the first."""

_INDEXED, _BITS = 3, 21
"""The longest run that is looked up, and the bits that each of its symbols has in a key."""
_MOST_HOLDERS, _MOST_ADDED_HOLDERS = 4096, 50
"""Of the places that have a run, those that are followed further."""


class PieceIndex:
    def __init__(self, lessons: Syllabus) -> None:
        self._lessons, self._base = lessons, _BaseIndex(lessons)
        self._added: dict[tuple[Symbol, ...], dict[str, None]] = {}
        for key, lesson in lessons.added.items():
            self.add(key, lesson)

    def add(self, key: str, lesson: Lesson) -> None:
        for run in _short_runs(lesson):
            self._added.setdefault(run, {})[key] = None

    def remove(self, key: str, lesson: Lesson) -> None:
        """Take out a lesson that was added. The syllabus knows which of the base's are gone."""
        for run in _short_runs(lesson):
            del self._added[run][key]
            if not self._added[run]:
                del self._added[run]

    def longest(
        self, steps: _Steps, deletions: Sequence[bool], group: int
    ) -> tuple[int, str | None, list[Quote]]:
        """How many of the first steps one example follows, its id, and its words for each of them.

        Of examples that go equally far, one of the group's own wins, then the shortest, then the lowest id.
        """
        found = []
        for key in self._candidates(_pattern_of(steps, deletions), group) if steps[0] else ():
            lesson = self._lessons[key]
            symbols, texts = _template(lesson)
            quotes = _follow(symbols, texts, steps, deletions)
            found.append((-len(quotes), group not in lesson.groups, len(symbols), key, quotes))
        if not found:
            return 1, None, [("", _written([str(symbol) for symbol in steps[0] if isinstance(symbol, str)]))]
        *_, key, quotes = min(found)
        return (len(quotes), key, quotes) if quotes else (1, None, [("", "")])

    def _candidates(self, pattern: _Pattern, group: int) -> Iterator[str]:
        yield from self._base.best(pattern, group)
        for run in _openings(pattern):
            if run in self._added:
                yield from itertools.islice(reversed(self._added[run]), _MOST_ADDED_HOLDERS)
                break


class _BaseIndex:
    """The base's templates in one array, shortest first, and its places sorted by the runs they start."""

    def __init__(self, lessons: Syllabus) -> None:
        self._lessons, base = lessons, lessons.base
        symbols, kept, (starts, _) = base.passages[:, ROW] + 1, are_carriers(base), phrase_ranges(base)
        self._first_label = len(lessons.words) + 1 - UNKNOWN_LABEL
        symbols[starts], kept[starts] = base.spans[:, 2] + self._first_label, True
        bounds = bounds_of(kept)[base.passage_bounds]
        whole = np.flatnonzero(base.whole)
        self._numbers = whole[np.argsort(np.diff(bounds)[whole], kind="stable")]
        symbols, bounds = runs_of(symbols[kept], bounds, self._numbers)
        # Two zeros end each template, so that no run reaches the next one, even over a deletion.
        self._symbols = np.insert(symbols, np.repeat(bounds[1:], 2), 0)
        self._starts = bounds + 2 * np.arange(len(bounds), dtype=np.int32)
        places = np.flatnonzero(self._symbols).astype(np.int32)
        keys = np.zeros(len(places), np.int64)
        for distance in range(_INDEXED):
            keys <<= _BITS
            keys |= self._symbols[places + distance] & (1 << _BITS) - 1
        self._places = places[np.argsort(keys, kind="stable")]
        keys.sort()
        self._keys = keys

    def best(self, pattern: _Pattern, group: int) -> list[str]:
        """The id of the example that follows most of a pattern, if any has its first symbol."""
        for run in _openings(pattern):
            places = self._holders(run)
            if len(places):
                break
        else:
            return []
        for distance, symbol in pattern[len(run) :]:
            fewer = places[self._symbols.take(places + distance, mode="clip") == self._number(symbol)]
            if not len(fewer):
                break
            places = fewer
        numbers, base = self._lessons_at(np.sort(places)), self._lessons.base
        groups, bounds = runs_of(base.groups, base.group_bounds, numbers)
        own = owners_of(bounds)[groups == group]
        return [self._lessons.ids[numbers[own[0] if len(own) else 0]]]

    def _holders(self, run: tuple[Symbol, ...]) -> Ints:
        """The places where a run starts or, where there are many, an even sample."""
        numbers = [self._number(symbol) for symbol in run]
        key = sum(number % (1 << _BITS) << _BITS * (_INDEXED - 1 - at) for at, number in enumerate(numbers))
        first = self._keys.searchsorted(key)
        last = self._keys.searchsorted(key | (1 << _BITS * (_INDEXED - len(run))) - 1, "right")
        places: Ints = self._places[first : last : (last - first) // _MOST_HOLDERS + 1]
        return places[self._lessons.is_present[self._lessons_at(places)]]

    def _lessons_at(self, places: Ints) -> Ints:
        numbers: Ints = self._numbers[self._starts.searchsorted(places, "right") - 1].astype(np.int32)
        return numbers

    def _number(self, symbol: Symbol) -> int:
        """-1 for a word that the base doesn't have."""
        if isinstance(symbol, str):
            return self._lessons.word_numbers.get(symbol, -2) + 1
        return self._first_label + symbol


def _pattern_of(steps: _Steps, deletions: Sequence[bool]) -> _Pattern:
    pattern, at = [], -int(deletions[0])
    for step, deleted in zip(steps, deletions, strict=True):
        pattern += list(enumerate(step, at + deleted))
        at += deleted + len(step)
    return pattern


def _openings(pattern: _Pattern) -> list[tuple[Symbol, ...]]:
    """The runs that a pattern starts with, the longest first."""
    run = tuple(symbol for at, (distance, symbol) in enumerate(pattern[:_INDEXED]) if at == distance)
    return [run[:length] for length in range(len(run), 0, -1)]


def _template(lesson: Lesson) -> tuple[list[Symbol], list[str]]:
    """A lesson's symbols, and its words for each."""
    symbols: list[Symbol] = list(lesson.words)
    texts = list(lesson.words)
    for first, last, label in reversed(lesson.spans):
        symbols[first:last], texts[first:last] = [label], [_written(texts[first:last])]
    return symbols, texts


def _follow(symbols: list[Symbol], texts: list[str], steps: _Steps, deletions: Sequence[bool]) -> list[Quote]:
    best: list[Quote] = []
    for start in (at for at, symbol in enumerate(symbols) if symbol == steps[0][0]):
        quotes: list[Quote] = []
        at = start - deletions[0]
        for step, deleted in zip(steps, deletions, strict=True):
            at += deleted
            if tuple(symbols[at : at + len(step)]) != step:
                break
            quotes.append((texts[at - 1] if deleted and at else "", _written(texts[at : at + len(step)])))
            at += len(step)
        best = max(best, quotes, key=len)
    return best


def _short_runs(lesson: Lesson) -> set[tuple[Symbol, ...]]:
    symbols = _template(lesson)[0] if lesson.whole else []
    return {tuple(symbols[at : at + more + 1]) for at in range(len(symbols)) for more in range(_INDEXED)}


def _written(words: list[str]) -> str:
    return "".join(words[:1] + [word if is_unspaced(word) else f" {word}" for word in words[1:]])
