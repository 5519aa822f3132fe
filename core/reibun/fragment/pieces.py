"""Finds the example that has the longest run of a path's symbols. Only `explain` needs this index."""

import itertools
from collections.abc import Mapping, Sequence

from reibun.fragment.lessons import Lesson
from reibun.tokens import is_unspaced

Symbol = str | int
"""A word, or the number of a label."""

Quote = tuple[str, str]
"""The example's word that was left out before a step, and its words for the step."""


class PieceIndex:
    def __init__(self, lessons: Mapping[str, Lesson]) -> None:
        self._templates: dict[str, tuple[list[Symbol], list[str], list[int]]] = {}
        self._holders: dict[tuple[Symbol, ...], set[str]] = {}
        for key, lesson in lessons.items():
            self.add(key, lesson)

    def add(self, key: str, lesson: Lesson) -> None:
        if lesson.whole:
            symbols: list[Symbol] = list(lesson.words)
            texts = list(lesson.words)
            for first, last, label in reversed(lesson.spans):
                symbols[first:last], texts[first:last] = [label], [_written(texts[first:last])]
            self._templates[key] = symbols, texts, lesson.groups
            for run in _short_runs(symbols):
                self._holders.setdefault(run, set()).add(key)

    def remove(self, key: str) -> None:
        if key in self._templates:
            for run in _short_runs(self._templates.pop(key)[0]):
                self._holders[run].discard(key)

    def longest(
        self, steps: Sequence[tuple[Symbol, ...]], deletions: Sequence[bool], group: int
    ) -> tuple[int, str | None, list[Quote]]:
        """How many of the first steps one example follows, its id, and its words for each of them.

        Of examples that go equally far, one of the group's own wins, then the shortest, then the lowest id.
        """
        holders = self._narrowed(steps, deletions)
        if not holders:
            return 1, None, [("", _written([str(symbol) for symbol in steps[0] if isinstance(symbol, str)]))]
        templates = self._templates
        ranked = sorted(
            holders, key=lambda key: (group not in templates[key][2], len(templates[key][0]), key)
        )
        quotes, key = max(
            ((self._follow(key, steps, deletions), key) for key in ranked[:_TRIED]),
            key=lambda found: len(found[0]),
        )
        return (len(quotes), key, quotes) if quotes else (1, None, [("", "")])

    def _narrowed(self, steps: Sequence[tuple[Symbol, ...]], deletions: Sequence[bool]) -> set[str]:
        """The examples that have the first symbol, and as many of the following pairs as any has."""
        holders = self._holders.get(steps[0][:1], set())
        symbols = (
            (symbol, deleted) for step, deleted in zip(steps, deletions, strict=True) for symbol in step
        )
        for (previous, _), (symbol, deleted) in itertools.pairwise(symbols):
            fewer = holders & self._holders.get((symbol,) if deleted else (previous, symbol), set())
            if not fewer:
                break
            holders = fewer
        return holders

    def _follow(
        self, key: str, steps: Sequence[tuple[Symbol, ...]], deletions: Sequence[bool]
    ) -> list[Quote]:
        symbols, texts, _ = self._templates[key]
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


_TRIED = 50


def _short_runs(symbols: list[Symbol]) -> list[tuple[Symbol, ...]]:
    return [*((symbol,) for symbol in symbols), *itertools.pairwise(symbols)]


def _written(words: list[str]) -> str:
    return "".join(word if at == 0 or is_unspaced(word) else f" {word}" for at, word in enumerate(words))
