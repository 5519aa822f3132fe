"""Words of the examples that a word of the input may stand for: its thesaurus kin, or its right spelling."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from reibun.fragment.hints import Hint
from reibun.fragment.memory import ROW, Lessons
from reibun.fragment.neighbours import Neighbours, as_one_word
from reibun.fragment.syllabus import Syllabus
from reibun.fragment.utterance import KIN, LONGEST_STAND_IN, MISHEARD
from reibun.fragment.words import Vocabulary
from reibun.phrases.tally import tally
from reibun.spelling import Spellings
from reibun.thesaurus import MAX_DISTANCE, Thesaurus, distance_at
from reibun.tokens import Words

_MOST_KIN = 4
_KIN_LOOKED_AT = 200
_NEAR_KIN = distance_at(2)
"""The distance up to which the vote hears a word that no example has as its kin."""
_FARTHEST_KIN = 0.75 * MAX_DISTANCE
_COST_PER_DISTANCE = 1.5
_MISSPELLING_COST = 4.0
_MOST_CACHED = 5_000

_StandIn = tuple[Words, float, int]
"""The words, their cost and the kind of hint."""


class StandIns:
    def __init__(self, lessons: Lessons, syllabus: Syllabus, language: str, vocabulary: Vocabulary) -> None:
        """`lessons` have the syllabus's numbers for words."""
        self._vocabulary = vocabulary
        counts = zip(syllabus.words, np.bincount(lessons.passages[:, ROW]).tolist(), strict=False)
        self._words = {word: count for word, count in counts if count}
        self._spellings = Spellings(language, self._words)
        self._pairs = Neighbours(lessons, syllabus.words)
        self._thesaurus = Thesaurus()
        self._thesaurus_words: Counter[Words] = Counter()
        self._cache: dict[Words, list[_StandIn]] = {}

    def set_thesaurus(self, thesaurus: Thesaurus, texts: Iterable[Words]) -> None:
        """`texts` are all that have been counted."""
        self._thesaurus, self._cache = thesaurus, {}
        self._vocabulary.mark_thesaurus(thesaurus)
        self._thesaurus_words = Counter(self._thesaurus_words_in(texts))

    def count(self, texts: list[Words], change: int) -> None:
        """Add or take out the words of examples."""
        self._cache = {}
        for word in itertools.chain.from_iterable(texts):
            if not tally(self._words, word, change):
                self._spellings.remove(word)
            elif word not in self._spellings:
                self._spellings.add(word)
        self._pairs.count(texts, change)
        for words in self._thesaurus_words_in(texts):
            tally(self._thesaurus_words, words, change)

    def knows_any(self, words: Words) -> bool:
        return not self._words.keys().isdisjoint(words)

    def hints(self, words: Words) -> list[Hint]:
        """The cheapest come first for each range of tokens."""
        known, has_thesaurus = self._words, self._thesaurus.word_count > 0
        if not has_thesaurus and all(map(known.__contains__, words)):
            return []
        found = []
        for first, last in self._thesaurus.find(words) if has_thesaurus else ():
            found += [(first, last, stand_in) for stand_in in self._of(words[first:last], self._kin_of)]
        for at, word in enumerate(words):
            if word not in known:
                if not (has_thesaurus and (word,) in self._thesaurus):
                    for stand_in in self._of((word,), self._spellings_of):
                        found.append((at, at + 1, stand_in))
                found += self._split_at(words, at)
        if not found:
            return []
        self._vocabulary.learn(word for _, _, (other, _, _) in found for word in other)
        rows = self._vocabulary.rows
        return [
            Hint(kind, first, last, len(other), cost, tuple([rows[word] for word in other]))
            for first, last, (other, cost, kind) in found
        ]

    def _of(self, word: Words, find: Callable[[Words], list[_StandIn]]) -> list[_StandIn]:
        found = self._cache.get(word)
        if found is None:
            if len(self._cache) > _MOST_CACHED:
                self._cache = {}
            found = self._cache[word] = find(word)
        return found

    def _kin_of(self, word: Words) -> list[_StandIn]:
        is_new = self._thesaurus_words[word] <= 0
        stored: list[tuple[float, int, Words]] = []
        for other, distance in itertools.islice(self._thesaurus.kin(word), _KIN_LOOKED_AT):
            if distance > _FARTHEST_KIN or (len(stored) >= _MOST_KIN and distance > stored[-1][0]):
                break
            if other in self._thesaurus_words and len(other) <= LONGEST_STAND_IN:
                stored.append((distance, -self._thesaurus_words[other], other))
        return [
            (other, _COST_PER_DISTANCE * distance, MISHEARD if is_new and distance <= _NEAR_KIN else KIN)
            for distance, _, other in sorted(stored)[:_MOST_KIN]
        ]

    def _spellings_of(self, word: Words) -> list[_StandIn]:
        spellings, pairs = self._spellings.corrections(word[0]), self._pairs.written_as(word[0])
        if not spellings and not pairs:
            return []
        return [(other, _MISSPELLING_COST, MISHEARD) for other in (*zip(spellings[:2]), *pairs[:1])]

    def _thesaurus_words_in(self, texts: Iterable[Words]) -> Iterator[Words]:
        for words in texts if self._thesaurus.word_count else ():
            for first, last in self._thesaurus.find(words):
                yield words[first:last]

    def _split_at(self, words: Words, at: int) -> list[tuple[int, int, _StandIn]]:
        """Known words that a recogniser wrote as an unknown one and its neighbour."""
        found: list[tuple[int, int, _StandIn]] = []
        for first in (at - 1, at):
            pair = words[first : first + 2]
            if (
                len(pair) == 2
                and (pair[0] + pair[1]).replace("'", "") in self._words
                and (whole := as_one_word(pair))
            ):
                found.append((first, first + 2, ((whole,), _MISSPELLING_COST, MISHEARD)))
        return found
