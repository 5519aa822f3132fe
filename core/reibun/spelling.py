"""What counts as a safe misspelling: a slip that can't be a different word, a number or a code."""

import functools
import itertools
from collections.abc import Iterator

import regex

from reibun.lexicon import lexicon_for
from reibun.tokens import Words, is_unspaced
from reibun.values.classes import NUMBER, ORDINAL, word_classes

_SHORTEST = 4
_LONGEST = 32
_SHORTEST_TARGET = 5
_SHORTEST_RARE_TARGET = 6
"""Nothing says that a rare name's neighbour is no other name, so more of it has to agree."""
_SHORTEST_JOINED = 6
_REAL_WORD = 1.2e-6
"""Words that are more frequent than this are meant as they are written."""
_RARER_BY = 30
"""Frequency lists hold common misspellings too, but far below the words that they miss."""
_EDGE = 3
"""A slip leaves this many letters right at one end, or two in a short word."""
_RESPELLINGS = 8

_SOUND_ALIKE = [
    group.split()
    for group in (
        *("f ph", "c k", "k ck", "k ch", "s z", "s c", "i y", "ee ea", "ie ei", "ee ie", "ai ay", "ei ai"),
        *("o ou", "u oo", "x ks", "t th", "t dt", "w wh", "ite ight", "shun tion", "sh sch"),
        *(
            "ä ae",
            "ö oe",
            "ü ue",
            "ä a",
            "ö o",
            "ü u",
            "é e",
            "è e",
            "á a",
            "í i",
            "ó o",
            "ñ n",
            "ç c",
            "ã a",
        ),
        *("バ ヴァ", "ビ ヴィ", "ベ ヴェ", "ボ ヴォ", "イ ー", "ウ ー", "ア ヤ"),
    )
]
_PAIRS = [pair for one, other in _SOUND_ALIKE for pair in ((one, other), (other, one))]
_REWRITES = {old[0]: [pair for pair in _PAIRS if pair[0][0] == old[0]] for old, _ in _PAIRS}
_NO_VOWEL = regex.compile(r"[b-df-hj-np-tv-xz]+")
_SILENT = frozenset("-'.・")


class Spellings:
    """Known words, and those of them that an unknown word may be a misspelling of.

    A search writes out the word's slips and looks each up, so its time doesn't grow with the words known.
    Words are counted: one that was added twice stays until it is removed twice.
    """

    def __init__(self, language: str) -> None:
        self._language = language.replace("_", "-").partition("-")[0].lower()
        self._classes = word_classes(language)
        self._counts: dict[str, int] = {}
        # These only spare look-ups that would fail, so they needn't shrink when a word is removed.
        self._letters: set[str] = set()
        self._heads: set[str] = set()
        self._tails: set[str] = set()

    def __contains__(self, word: str) -> bool:
        return word in self._counts

    def add(self, word: str) -> None:
        count = self._counts[word] = self._counts.get(word, 0) + 1
        if count == 1 and len(word) >= _SHORTEST_TARGET and word.isalpha():
            self._letters.update(word)
            self._heads.update((word[:2], word[:_EDGE]))
            self._tails.update((word[-2:], word[-_EDGE:]))

    def remove(self, word: str) -> None:
        count = self._counts.pop(word, 0)
        if count > 1:
            self._counts[word] = count - 1

    def corrections(self, word: str) -> list[str]:
        """The known words that a token in normal form may stand for, best first. A known word has none."""
        if len(word) < _SHORTEST or word in self._counts:
            return []
        edge = _EDGE if len(word) > 2 * _EDGE else 2
        head, tail = word[:edge], word[-edge:]
        if (head not in self._heads and tail not in self._tails) or not _may_be_misspelt(
            word, self._language
        ):
            return []
        heard = self._counts.keys() & _sound_alikes(word)
        near = heard | (self._counts.keys() & self._typos(word))
        near = {known for known in near if known.startswith(head) or known.endswith(tail)}
        frequency = lexicon_for(self._language).frequency
        safe = [known for known in near if self._is_target(known, frequency(word), known in heard)]
        return sorted(safe, key=lambda known: (known not in heard, -frequency(known), known))

    def respellings(self, words: Words) -> list[Words]:
        """A phrase with its misspelt words corrected, in the few best ways. Empty if it has none."""
        choices = [self.corrections(word) for word in words]
        if not any(choices):
            return []
        choices = [corrections or [word] for word, corrections in zip(words, choices, strict=True)]
        return list(itertools.islice(itertools.product(*choices), _RESPELLINGS))

    def _is_target(self, known: str, frequency_of_slip: float, sounds_alike: bool) -> bool:
        if not known.isalpha() or self._classes.get(known) in (NUMBER, ORDINAL):
            return False
        frequency = lexicon_for(self._language).frequency(known)
        shortest = _SHORTEST_TARGET if frequency or sounds_alike else _SHORTEST_RARE_TARGET
        return len(known) >= shortest and frequency >= frequency_of_slip * _RARER_BY

    def _typos(self, word: str) -> Iterator[str]:
        """The word with one letter dropped, added, changed or swapped. Few people miss the first letter."""
        yield word[1] + word[0] + word[2:]
        if is_unspaced(word):
            return  # One other kana is another word.
        first = 1 if word[-_EDGE:] in self._tails else len(word) - _EDGE
        last = len(word) if word[:_EDGE] in self._heads else _EDGE - 1
        for at in range(1, len(word) + 1):
            before, rest, after = word[:at], word[at:], word[at + 1 :]
            yield before + after
            yield before + after[:1] + rest[:1] + after[1:]
            if first <= at <= last:
                yield from [before + letter + rest for letter in self._letters]
                yield from [before + letter + after for letter in self._letters]


@functools.lru_cache(maxsize=1 << 14)
def _may_be_misspelt(word: str, language: str) -> bool:
    return (
        len(word) <= _LONGEST
        and word.isalpha()
        and word not in word_classes(language)
        and not _NO_VOWEL.fullmatch(word)
        and lexicon_for(language).frequency(word) <= _REAL_WORD
    )


def _sound_alikes(word: str) -> set[str]:
    """The word with one sound spelt another way, or with up to two letters wrongly doubled or left single."""
    found = {
        word[:at] + new + word[at + len(old) :]
        for at, letter in enumerate(word)
        for old, new in _REWRITES.get(letter, ())
        if word.startswith(old, at)
    }
    if is_unspaced(word):
        return found | {word + "ー", word.removesuffix("ー")}
    singled = {word[:at] + word[at + 1 :] for at in range(1, len(word)) if word[at] == word[at - 1]}
    doubled = {form[: at + 1] + form[at:] for form in (word, *singled) for at in range(1, len(form))}
    return found | singled | doubled


def joined(words: Words) -> str | None:
    """What a phrase shares with its splits and joins, as "new castle" and "newcastle" do.

    None for short phrases and those with digits, where a space may be all that tells two apart.
    """
    whole = "".join([word for word in words if word not in _SILENT]).replace("'", "")
    return whole if len(whole) >= _SHORTEST_JOINED and whole.isalpha() else None
