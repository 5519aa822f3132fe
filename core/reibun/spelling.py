"""What counts as a safe misspelling: a slip that can't be a different word, a number or a code."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterable

from reibun.lexicon import lexicon_for
from reibun.sieve import LONGEST, Sieve
from reibun.tokens import Words, is_unspaced
from reibun.values.classes import NUMBER, ORDINAL, word_classes

_SHORTEST = 4
_SHORTEST_TARGET = 5
_SHORTEST_RARE_TARGET = 6
"""Nothing says that a rare name's neighbour is no other name, so more of it has to agree."""
SHORTEST_JOINED = 6
_REAL_WORD = 1.2e-6
"""Words that are more frequent than this are meant as they are written."""
_RARER_BY = 30
"""Frequency lists hold common misspellings too, but far below the words that they miss."""
_EDGE = 3
"""A slip leaves this many letters right at one end, or two in a short word."""
_RESPELLINGS = 8
_BATCH = 4096
_LEAST_ROOM = 32

_CONSONANTS = frozenset("bcdfghjklmnpqrstvwxz")
_SILENT = frozenset("-'.・")


class Spellings:
    """Known words, and those of them that an unknown word may be a misspelling of.

    A search sifts the word's slips, so its time doesn't grow with the words known.
    Words are counted: one that was added twice stays until it is removed twice.
    """

    def __init__(self, language: str, words: Collection[str] = ()) -> None:
        self._language = language.replace("_", "-").partition("-")[0].lower()
        self._counts: Counter[str] = Counter()
        self._sieve: Sieve | None = None
        self._unsifted: list[str] = []
        """New words, which go into the sieve together."""
        self.add_all(words)
        self.prepare()

    def __contains__(self, word: str) -> bool:
        return word in self._counts

    def add(self, word: str) -> None:
        count = self._counts[word] = self._counts.get(word, 0) + 1
        if count == 1:
            self._note([word])

    def add_all(self, words: Collection[str]) -> None:
        counts, known = self._counts, len(self._counts)
        counts.update(words)
        self._note(itertools.islice(reversed(counts), len(counts) - known))

    def remove(self, word: str) -> None:
        count = self._counts.pop(word, 0)
        if count > 1:
            self._counts[word] = count - 1

    def prepare(self) -> None:
        """Do now what the next search would have to do for the words that were added."""
        if self._unsifted:
            self._sifted()

    def corrections(self, word: str) -> list[str]:
        """The known words that a token in normal form may stand for, best first. A known word has none."""
        counts = self._counts
        if word in counts or not _may_be_misspelt(word, self._language):
            return []
        heard, typed = self._sifted().slips(word, not word.isascii() and is_unspaced(word))
        if not heard and not typed:
            return []
        edge = _EDGE if len(word) > 2 * _EDGE else 2
        frequency = lexicon_for(self._language).frequency
        safe = [
            known
            for known in {*heard, *typed}
            if known in counts
            and (known[:edge] == word[:edge] or known[-edge:] == word[-edge:])
            and self._is_target(known, frequency(word), known in heard)
        ]
        if len(safe) > 1:
            safe.sort(key=lambda known: (known not in heard, -frequency(known), known))
        return safe

    def respellings(self, words: Words) -> list[Words]:
        """A phrase with its misspelt words corrected, in the few best ways. Empty if it has none."""
        counts, corrected = self._counts, {}
        for word in words:
            if word not in counts and (corrections := self.corrections(word)):
                corrected[word] = corrections
        if not corrected:
            return []
        choices = [corrected.get(word) or [word] for word in words]
        return list(itertools.islice(itertools.product(*choices), _RESPELLINGS))

    def _note(self, new: Iterable[str]) -> None:
        self._unsifted += new
        if len(self._unsifted) >= _BATCH:
            self._sifted()

    def _sifted(self) -> Sieve:
        """The sieve, with every known word in it. A full one is made anew, which drops the removed words."""
        if self._sieve is None or self._sieve.room < len(self._unsifted):
            self._sieve, self._unsifted = Sieve(3 * len(self._counts) // 2 + _LEAST_ROOM), list(self._counts)
        if self._unsifted:
            self._sieve.add([w for w in self._unsifted if len(w) >= _SHORTEST_TARGET and w.isalpha()])
            self._unsifted = []
        return self._sieve

    def _is_target(self, known: str, frequency_of_slip: float, sounds_alike: bool) -> bool:
        if not known.isalpha() or word_classes(self._language).get(known) in (NUMBER, ORDINAL):
            return False
        frequency = lexicon_for(self._language).frequency(known)
        shortest = _SHORTEST_TARGET if frequency or sounds_alike else _SHORTEST_RARE_TARGET
        return len(known) >= shortest and frequency >= frequency_of_slip * _RARER_BY


def _may_be_misspelt(word: str, language: str) -> bool:
    return (
        _SHORTEST <= len(word) <= LONGEST
        and word.isalpha()
        and lexicon_for(language).frequency(word) <= _REAL_WORD
        and word not in word_classes(language)
        and not _CONSONANTS.issuperset(word)
    )


def joined(words: Words, shortest: int = SHORTEST_JOINED) -> str | None:
    """What a phrase shares with its splits and joins, as "new castle" and "newcastle" do.

    None for short phrases and those with digits, where a space may be all that tells two apart.
    """
    whole = "".join(words)
    if not whole.isalpha():
        whole = "".join([word for word in words if word not in _SILENT]).replace("'", "")
    return whole if len(whole) >= shortest and whole.isalpha() else None
