"""Finds a language's cue phrases in an utterance. Whether one acts as a cue is the alignment's decision."""

import functools
import tomllib
from collections.abc import Iterable
from enum import IntEnum
from importlib.resources import files
from itertools import compress

from reibun.tokens import Words, words_of


class Cue(IntEnum):
    """What a phrase may be doing. Each is a key, in small letters, of the languages' tables."""

    FILLER = 1 << 0
    """Says nothing, wherever it stands: "um"."""
    HEDGE = 1 << 1
    """May say nothing: "you know"."""
    CORRECTION = 1 << 2
    """What follows replaces something before: "I mean"."""
    WEAK_CORRECTION = 1 << 3
    """The same, but the phrase has other uses: "no"."""
    RETRACTION = 1 << 4
    """Takes back all that came before: "scratch that"."""
    PREFERENCE = 1 << 5
    """What came before replaces what follows: "instead of"."""
    NEGATOR = 1 << 6
    """Negates the words that follow: "not"."""
    EXCLUSION = 1 << 7
    """Negates a phrase that follows, and leaves the request as it is: "without"."""
    LATE_EXCLUSION = 1 << 8
    """Negates the phrase before it: 以外."""
    IDIOM = 1 << 9
    """Looks like another cue, and is none: "no worries"."""
    JOIN = 1 << 10
    """May stand between two requests: "and"."""
    CONTRAST = 1 << 11
    """Ends the reach of a negator: "but"."""
    LIST = 1 << 12
    """Carries a negation over to the next item: "or"."""
    ASIDE = 1 << 13
    """Is about the conversation, and answers no question: "one moment", "good morning"."""
    LATE_NEGATOR = 1 << 14
    """Negates the words before it: ないで."""
    NUMBER_LINK = 1 << 15
    """May stand inside a number or another value: "point", "quarter to"."""
    FREE_OF = 1 << 16
    """Negates a phrase inside it: "sugar free"."""
    INABILITY = 1 << 17
    """A negator that reports a difficulty, and turns nothing down: "can't"."""

    # Single words that are too common to be reported by `find`.
    ARTICLE = 1 << 18
    """May stand between a correction and its phrase: "the"."""
    INDEFINITE = 1 << 19
    """Stands before a thing that can be asked for, and so also be turned down: "a"."""
    SUITING = 1 << 20
    """After a negator, turns down the day or time before it: "Monday doesn't work"."""
    QUESTION = 1 << 21
    """Asks for information, wherever it stands: "why"."""
    QUESTION_EDGE = 1 << 22
    """Makes a question of what it starts or ends: "is", "?"."""
    WISH = 1 << 23
    """May stand between a negator and what it turns down: "want", "to"."""


CORRECTING = int(Cue.CORRECTION | Cue.WEAK_CORRECTION)
_UNREPORTED = Cue.ARTICLE, Cue.INDEFINITE, Cue.SUITING, Cue.QUESTION, Cue.QUESTION_EDGE, Cue.WISH

Cues = list[tuple[int, int, int]]
"""The first and last token of each cue phrase, and the bits of what it may be doing."""


class CueFinder:
    def __init__(self, language: str) -> None:
        self.language = language
        self._phrases: dict[Words, int] = {}
        self.words: dict[Cue, set[str]] = {cue: set() for cue in _UNREPORTED}
        for name in ("any", language):
            table = files("reibun.speech") / f"{name}.toml"
            for key, phrases in (tomllib.loads(table.read_text("utf-8")) if table.is_file() else {}).items():
                self._add(Cue[key.upper()], map(words_of, phrases))
        self._lengths: dict[str, list[int]] = {}
        for words in sorted(self._phrases, key=len, reverse=True):
            if len(words) not in self._lengths.setdefault(words[0], []):
                self._lengths[words[0]].append(len(words))
        # Many phrases start with a word such as "a", and their longest word is far rarer.
        self._telltales = frozenset(max(reversed(words), key=len) for words in self._phrases)

    def _add(self, cue: Cue, phrases: Iterable[Words]) -> None:
        for words in phrases:
            if cue in self.words:
                self.words[cue].update(words)
            else:
                self._phrases[words] = self._phrases.get(words, 0) | cue.value

    def find(self, words: Words) -> tuple[Cues, int]:
        """The longest cue phrases, from left to right, and the bits of them all."""
        if self._telltales.isdisjoint(words):
            return [], 0
        found, done, all_roles = [], 0, 0
        lengths = list(map(self._lengths.get, words))
        for first in compress(range(len(words)), lengths):
            for length in lengths[first] or () if first >= done else ():
                if roles := self._phrases.get(phrase := words[first : first + length]):
                    done = first + len(phrase)
                    found.append((first, done, roles))
                    all_roles |= roles
                    break
        return found, all_roles


cue_finder_for = functools.cache(CueFinder)
