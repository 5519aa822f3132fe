"""Words of the examples that a word of the input may stand for: its thesaurus kin, or its right spelling."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from reibun.fragment.hints import Hint
from reibun.fragment.memory import ROW, Lessons
from reibun.fragment.syllabus import Syllabus
from reibun.fragment.utterance import KIN, LONGEST_STAND_IN, MISHEARD
from reibun.fragment.words import Vocabulary
from reibun.phrases.tally import tally
from reibun.spelling import Spellings, joined
from reibun.thesaurus import MAX_DISTANCE, Thesaurus, distance_at
from reibun.tokens import Words

_MOST_KIN = 4
_KIN_LOOKED_AT = 200
_NEAR_KIN = distance_at(2)
"""The distance up to which the vote hears a word that no example has as its kin."""
_FARTHEST_KIN = 0.75 * MAX_DISTANCE
_COST_PER_DISTANCE = 1.5
_MISSPELLING_COST = 4.0
_LONGEST_HALF = 40
_MOST_CACHED = 5_000

_StandIn = tuple[Words, float, int]
"""The words, their cost and the kind of hint."""


class StandIns:
    def __init__(self, lessons: Lessons, syllabus: Syllabus, language: str, vocabulary: Vocabulary) -> None:
        """`lessons` have the syllabus's numbers for words."""
        self._vocabulary, self._numbers = vocabulary, syllabus.word_numbers
        numbers = lessons.passages[:, ROW]
        counts = zip(syllabus.words, np.bincount(numbers).tolist(), strict=False)
        self._words = {word: count for word, count in counts if count}
        self._spellings = Spellings(language, self._words)
        pairs = np.delete(numbers[:-1].astype(np.int64) << 32 | numbers[1:], lessons.passage_bounds[1:-1] - 1)
        self._pairs, self._pair_counts = np.unique(pairs, return_counts=True)
        self._pair_changes: Counter[Words] = Counter()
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
        for pair in itertools.chain.from_iterable(map(itertools.pairwise, texts)):
            self._pair_changes[pair] += change
            if not self._pair_changes[pair]:
                del self._pair_changes[pair]
        for words in self._thesaurus_words_in(texts):
            tally(self._thesaurus_words, words, change)

    def known_share(self, words: Words) -> float:
        """The share of some words that the examples have."""
        return sum(map(self._words.__contains__, words)) / len(words)

    def hints(self, words: Words) -> list[Hint]:
        """The cheapest come first for each range of tokens."""
        found = []
        for first, last in self._thesaurus.find(words) if self._thesaurus.word_count else ():
            found += [(first, last, stand_in) for stand_in in self._of(words[first:last])]
        for at, word in enumerate(words):
            if word not in self._words:
                if (word,) not in self._thesaurus:
                    found += [(at, at + 1, stand_in) for stand_in in self._of((word,))]
                found += self._split_at(words, at)
        if not found:
            return []
        self._vocabulary.learn(word for _, _, (other, _, _) in found for word in other)
        rows = self._vocabulary.rows
        return [
            Hint(kind, first, last, len(other), cost, tuple([rows[word] for word in other]))
            for first, last, (other, cost, kind) in found
        ]

    def _of(self, word: Words) -> list[_StandIn]:
        if word not in self._cache:
            if len(self._cache) > _MOST_CACHED:
                self._cache = {}
            self._cache[word] = self._kin_of(word) if word in self._thesaurus else self._spellings_of(word[0])
        return self._cache[word]

    def _kin_of(self, word: Words) -> list[_StandIn]:
        is_new = self._thesaurus_words[word] <= 0
        stored = [
            (distance, -self._thesaurus_words[other], other)
            for other, distance in itertools.islice(self._thesaurus.kin(word), _KIN_LOOKED_AT)
            if distance <= _FARTHEST_KIN
            and self._thesaurus_words[other] > 0
            and len(other) <= LONGEST_STAND_IN
        ]
        return [
            (other, _COST_PER_DISTANCE * distance, MISHEARD if is_new and distance <= _NEAR_KIN else KIN)
            for distance, _, other in sorted(stored)[:_MOST_KIN]
        ]

    def _spellings_of(self, word: str) -> list[_StandIn]:
        others: list[Words] = [(other,) for other in self._spellings.corrections(word)[:2]]
        others += self._pairs_written_as(word)[:1]
        return [(other, _MISSPELLING_COST, MISHEARD) for other in others]

    def _pairs_written_as(self, word: str) -> list[Words]:
        """Neighbours in the examples that a recogniser may have written as one word."""
        known = self._words
        return sorted(
            [
                pair
                for at in range(1, min(len(word), _LONGEST_HALF + 1))
                if word[:at] in known
                for tail in (word[at:], "'" + word[at:])
                if tail in known and _as_one_word(pair := (word[:at], tail)) and self._times(*pair) > 0
            ]
        )

    def _times(self, first: str, second: str) -> int:
        key = self._numbers.get(first, -1) << 32 | self._numbers.get(second, -1)
        in_base = self._pair_counts[slice(*self._pairs.searchsorted([key, key + 1]))]
        return int(in_base.sum()) + self._pair_changes[first, second]

    def _thesaurus_words_in(self, texts: Iterable[Words]) -> Iterator[Words]:
        for words in texts if self._thesaurus.word_count else ():
            for first, last in self._thesaurus.find(words):
                yield words[first:last]

    def _split_at(self, words: Words, at: int) -> list[tuple[int, int, _StandIn]]:
        """Known words that a recogniser wrote as an unknown one and its neighbour."""
        return [
            (first, first + 2, ((whole,), _MISSPELLING_COST, MISHEARD))
            for first in range(max(at - 1, 0), min(at + 1, len(words) - 1))
            if (whole := _as_one_word(words[first : first + 2])) and whole in self._words
        ]


def _as_one_word(pair: Words) -> str | None:
    """What two tokens are when written together: "newcastle" or "dont"."""
    return pair[0] + pair[1][1:] if len(pair[1]) > 1 and pair[1][0] == "'" else joined(pair)
