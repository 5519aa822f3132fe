"""Words of the examples that a word of the input may stand for: its thesaurus kin, or its right spelling."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from reibun.fragment.hints import Hint
from reibun.fragment.memory import ROW, Lessons
from reibun.fragment.neighbours import Neighbours, as_one_word
from reibun.fragment.syllabus import Syllabus
from reibun.fragment.utterance import KIN, LONGEST_STAND_IN, MISHEARD
from reibun.fragment.vocabulary import Vocabulary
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
_Placed = tuple[int, int, _StandIn]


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
        self._cache: dict[str | Words, list[_StandIn]] = {}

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
        found = self._kin_in(words) if has_thesaurus else []
        for at, word in enumerate(words):
            if word not in known:
                if not (has_thesaurus and (word,) in self._thesaurus):
                    for stand_in in self._spellings_of(word):
                        found.append((at, at + 1, stand_in))
                if at and words[at - 1] + word.removeprefix("'") in known:
                    found += _as_whole(words, at - 1)
                if at + 1 < len(words) and word + words[at + 1].removeprefix("'") in known:
                    found += _as_whole(words, at)
        if not found:
            return []
        self._vocabulary.learn(word for _, _, (other, _, _) in found for word in other)
        rows = self._vocabulary.rows
        return [
            Hint(kind, first, last, len(other), cost, tuple([rows[word] for word in other]))
            for first, last, (other, cost, kind) in found
        ]

    def _kin_in(self, words: Words) -> list[_Placed]:
        found = []
        for first, last in self._thesaurus.find(words):
            if (kin := self._cache.get(phrase := words[first:last])) is None:
                kin = self._cached(phrase, self._kin_of(phrase))
            found += [(first, last, stand_in) for stand_in in kin]
        return found

    def _cached(self, key: str | Words, stand_ins: list[_StandIn]) -> list[_StandIn]:
        if len(self._cache) > _MOST_CACHED:
            self._cache = {}
        self._cache[key] = stand_ins
        return stand_ins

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

    def _spellings_of(self, word: str) -> list[_StandIn]:
        if (cached := self._cache.get(word)) is not None:
            return cached
        spellings, pairs = self._spellings.corrections(word), self._pairs.written_as(word)
        others = [*zip(spellings[:2]), *pairs[:1]]
        return self._cached(word, [(other, _MISSPELLING_COST, MISHEARD) for other in others])

    def _thesaurus_words_in(self, texts: Iterable[Words]) -> Iterator[Words]:
        for words in texts if self._thesaurus.word_count else ():
            for first, last in self._thesaurus.find(words):
                yield words[first:last]


def _as_whole(words: Words, first: int) -> list[_Placed]:
    """A known word that a recogniser wrote as two, if it is safe to join them."""
    whole = as_one_word(words[first : first + 2])
    return [(first, first + 2, ((whole,), _MISSPELLING_COST, MISHEARD))] if whole else []
