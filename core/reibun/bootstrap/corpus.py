"""A log of utterances as one array of word numbers, with repeats removed and every phrase indexed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from reibun.bootstrap.suffixes import find_ranges, sort_suffixes, spread
from reibun.errors import InvalidDataError
from reibun.jit import Bools, Ints, Longs
from reibun.settings import Settings
from reibun.tokens import Words, words_of

UtteranceLike = str | tuple[str, Sequence[str]]

_Index = TypeVar("_Index")

REACH = 3
"""The words on each side of a phrase that count as its context."""

END = -1
"""The mark that fills the gap after an utterance. The mark before one is lower, and tells its `expected`."""


class Mentions(NamedTuple):
    """Occurrences of some phrases, as positions in `Corpus.words`."""

    phrase: Longs
    start: Longs
    end: Longs

    @classmethod
    def joined(cls, parts: Iterable["Mentions"]) -> "Mentions":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, chosen: Bools | Longs) -> "Mentions":
        return Mentions(self.phrase[chosen], self.start[chosen], self.end[chosen])

    def positions(self) -> tuple[Longs, Longs]:
        """For each word of each mention, the index of the mention and the word's position."""
        mention, offset = spread(self.end - self.start)
        return mention, self.start[mention] + offset


class Phrases(NamedTuple):
    """Some phrases, each as its range of `Corpus.suffixes`, which is empty if it never occurs."""

    low: Longs
    high: Longs
    length: Longs

    @property
    def counts(self) -> Longs:
        return self.high - self.low


class Corpus:
    """Utterances, prepared for all steps of a run. The order of the lines changes no list and no label."""

    def __init__(self, utterances: Iterable[UtteranceLike], language: str = "en") -> None:
        self.language = Settings.model_validate({"language": language}).base_language
        self.lines = [(line, ()) if isinstance(line, str) else line for line in utterances]
        distinct, self.utterance_of_line = _distinct(self.lines)
        self.vocabulary = sorted({word for words, _ in distinct for word in words})
        if not self.vocabulary:
            raise InvalidDataError("The corpus is empty. Give it utterances that hold some of the seeds.")
        self.questions = sorted({expected for _, expected in distinct})
        """The different values of `expected`."""
        self._numbers = {word: number for number, word in enumerate(self.vocabulary)}
        self.words: Ints = np.fromiter(self._encoded(distinct), np.int32)
        self.starts: Longs = np.flatnonzero(self.words < END) + 1
        self.ends: Longs = self.starts + np.array([len(words) for words, _ in distinct], np.int64)
        self.repeats: Longs = np.bincount(self.utterance_of_line)
        self.first_line: Longs = np.unique(self.utterance_of_line, return_index=True)[1]
        self.suffixes: Ints = np.flatnonzero(self.words >= 0).astype(np.int32)
        sort_suffixes(self.words, self.suffixes)
        word_counts = np.bincount(self.words[self.words >= 0])
        self.first_suffix: Longs = np.append(0, np.cumsum(word_counts))
        """For each word, where its suffixes start."""
        self._prepared: dict[object, Any] = {}

    def prepared(self, build: Callable[["Corpus"], _Index]) -> _Index:
        """What a method builds from the corpus alone, built once."""
        if build not in self._prepared:
            self._prepared[build] = build(self)
        return cast(_Index, self._prepared[build])

    def _encoded(self, distinct: list[tuple[Words, Words]]) -> Iterator[int]:
        marks = {expected: END - 1 - index for index, expected in enumerate(self.questions)}
        gap = [END] * REACH
        yield from gap
        for words, expected in distinct:
            yield marks[expected]
            yield from map(self._numbers.__getitem__, words)
            yield from gap

    def find(self, phrases: Sequence[Words]) -> Phrases:
        unknown = len(self.vocabulary)
        numbers = np.array(
            [self._numbers.get(word, unknown) for words in phrases for word in words], np.int32
        )
        lengths = np.array([len(words) for words in phrases], np.int64)
        ends = np.cumsum(lengths)
        return self._found(numbers, ends - lengths, ends)

    def find_spans(self, starts: Longs, ends: Longs) -> Phrases:
        """The phrases that are at these positions."""
        return self._found(self.words, starts, ends)

    def _found(self, numbers: Ints, starts: Longs, ends: Longs) -> Phrases:
        ranges = np.empty((len(starts), 2), np.int64)
        starts, ends = np.array(starts, np.int64), np.array(ends, np.int64)
        find_ranges(self.words, self.suffixes, numbers, starts, ends, ranges)
        return Phrases(ranges[:, 0], ranges[:, 1], ends - starts)

    def mentions(self, phrases: Phrases, most: int | None = None) -> Mentions:
        """The occurrences of phrases, phrase by phrase; with `most`, an even sample of those of each."""
        counts = phrases.counts
        taken = counts if most is None else np.minimum(counts, most)
        phrase, index = spread(taken)
        ranks = phrases.low[phrase] + (2 * index + 1) * counts[phrase] // (2 * taken[phrase])
        start = self.suffixes[ranks].astype(np.int64)
        return Mentions(phrase, start, start + phrases.length[phrase])

    def utterance_at(self, positions: Longs) -> Longs:
        return np.searchsorted(self.starts, positions, "right") - 1

    def words_at(self, start: int, length: int) -> Words:
        return tuple([self.vocabulary[number] for number in self.words[start : start + length].tolist()])


def _distinct(lines: list[tuple[str, Sequence[str]]]) -> tuple[list[tuple[Words, Words]], Longs]:
    """The different pairs of words and `expected`, sorted, and which of them each line is."""
    seen: dict[tuple[Words, Words], int] = {}
    shared: dict[str, str] = {}
    arrival = np.empty(len(lines), np.int64)
    for line, (text, expected) in enumerate(lines):
        words = words_of(text)
        key = tuple(map(shared.setdefault, words, words)), tuple(sorted(set(expected)))
        arrival[line] = seen.setdefault(key, len(seen))
    distinct = sorted(seen)
    return distinct, np.argsort([seen[key] for key in distinct])[arrival]


def longest_first(mentions: Mentions) -> Longs:
    """The indexes, in text order, of the mentions that remain when the leftmost longest wins an overlap."""
    order = np.lexsort((-mentions.end, mentions.start))
    kept, free = [], 0
    for index, start, end in zip(
        order.tolist(), mentions.start[order].tolist(), mentions.end[order].tolist(), strict=True
    ):
        if start >= free:
            kept.append(index)
            free = end
    return np.array(kept, np.int64)
