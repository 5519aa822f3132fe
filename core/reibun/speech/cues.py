"""Finds a language's cue phrases in an utterance. Whether one acts as a cue is the alignment's decision."""

import functools
import tomllib
from collections.abc import Iterable
from enum import IntEnum, auto
from importlib.resources import files
from itertools import compress

from reibun.tokens import Words, words_of


class Cue(IntEnum):
    """What a phrase may be doing. Each is a key, in small letters, of the languages' tables."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        """A bit each. `IntFlag` would make a member of every combination, slowly."""
        return 1 << count

    FILLER = auto()
    """Says nothing, wherever it stands: "um"."""
    HEDGE = auto()
    """May say nothing: "you know"."""
    CORRECTION = auto()
    """What follows replaces something before: "I mean"."""
    WEAK_CORRECTION = auto()
    """The same, but the phrase has other uses: "no"."""
    RETRACTION = auto()
    """Takes back all that came before: "scratch that"."""
    RECONSIDERING = auto()
    """The same, but only after a correction: "no, leave it"."""
    PREFERENCE = auto()
    """What came before replaces what follows: "instead of"."""
    NEGATOR = auto()
    """Negates the words that follow: "not"."""
    EXCLUSION = auto()
    """Negates a phrase that follows, and leaves the request as it is: "without"."""
    LATE_EXCLUSION = auto()
    """Negates the phrase before it: 以外."""
    IDIOM = auto()
    """Looks like another cue, and is none: "no worries"."""
    JOIN = auto()
    """May stand between two requests: "and"."""
    CONTRAST = auto()
    """Ends the reach of a negator: "but"."""
    LIST = auto()
    """Carries a negation over to the next item: "or"."""
    ASIDE = auto()
    """Is about the conversation, and answers no question: "good morning", "operator"."""
    STALLING = auto()
    """An aside that puts off the answer: "one moment", "say that again"."""
    LATE_NEGATOR = auto()
    """Negates the words before it: ないで."""
    NUMBER_LINK = auto()
    """May stand inside a number or another value: "point", "quarter to"."""
    FREE_OF = auto()
    """Negates a phrase inside it: "sugar free"."""
    INABILITY = auto()
    """A negator that reports a difficulty, and may turn nothing down: "doesn't"."""
    UNABLE = auto()
    """One that says so in its own right: "can't", and not "didn't"."""
    DENIAL = auto()
    """May turn a request down, without being a negator of requests: "stop", "no"."""
    CEASING = auto()
    """A denial only before a word with an `ENDING`: "stop calling", and not "stop my card"."""
    INVERTING = auto()
    """A negator that only asks, where it opens a sentence before a subject: "isn't it"."""
    COMMANDING = auto()
    """A negator that may open an order: "don't"."""
    UNWILLING = auto()
    """A negator or a denial that tells a wish wherever it stands: "no need"."""

    # Single words that are too common to be reported by `find`.
    ARTICLE = auto()
    """May stand between a correction and its phrase: "the"."""
    INDEFINITE = auto()
    """Stands before a thing that can be asked for, and so also be turned down: "a"."""
    DANGLING = auto()
    """Ends no request: "to", "my"."""
    SUITING = auto()
    """Beside a negator, turns down the day or time before it: "Monday doesn't work"."""
    WISH = auto()
    """May stand between a negator and what it turns down: "want", "to"."""
    SAYING = auto()
    """Passes its negator on to what follows: "said", "think", "bother"."""
    SUBJECT = auto()
    """May start a clause: "it", "my"."""
    PRONOUN = auto()
    """Stands for a phrase that was said before: "it"."""
    OPENER = auto()
    """Starts a clause that may stand by itself: "please", "just"."""
    QUESTION = auto()
    """Asks for information, wherever it stands: "what"."""
    QUESTION_EDGE = auto()
    """Makes a question of what it starts or ends: "is", "?"."""
    PRYING = auto()
    """Asks for a cause or a culprit: "why"."""
    PAST = auto()
    """Tells of what has happened: "did", "already"."""
    PAST_ENDING = auto()
    """Ends words that do: "ed"."""
    ENDING = auto()
    """Ends many verbs and adjectives, and few names: "ing", "ed"."""
    SUPPOSING = auto()
    """Tells of what might happen: "if"."""
    REQUESTING = auto()
    """Makes a request, even of a question: "please", "possible"."""
    THIRD_PERSON = auto()
    """Is neither the speaker nor the bot: "she"."""
    CONJUNCTION = auto()
    """Stands between a request and its reason: "so", "because"."""
    SUBORDINATOR = auto()
    """Starts a clause that stays under a negator before it: "whether"."""
    GOVERNING = auto()
    """Keeps the next word under a negator before it: the "and" of "don't go and call"."""


CORRECTING = int(Cue.CORRECTION | Cue.WEAK_CORRECTION)
_UNREPORTED = [cue for cue in Cue if cue >= Cue.ARTICLE]
_INVERTING = int(Cue.INVERTING)

Cues = list[tuple[int, int, int]]
"""The first and last token of each cue phrase, and the bits of what it may be doing."""


def words_in(cues: Cues, roles: int = -1) -> int:
    """How many words the cues have, of those with any of some roles."""
    return sum(last - first for first, last, own in cues if own & roles)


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
        roles = cue.value | (Cue.ASIDE if cue is Cue.STALLING else 0)
        for words in phrases:
            if cue in self.words:
                self.words[cue].update(words)
            else:
                self._phrases[words] = self._phrases.get(words, 0) | roles

    def find(self, words: Words) -> tuple[Cues, int]:
        """The longest cue phrases, from left to right, and the bits of them all."""
        if self._telltales.isdisjoint(words):
            return [], 0
        found: Cues = []
        done = all_roles = 0
        lengths = list(map(self._lengths.get, words))
        for first in compress(range(len(words)), lengths):
            for length in lengths[first] or () if first >= done else ():
                if roles := self._phrases.get(phrase := words[first : first + length]):
                    done = first + len(phrase)
                    if roles & _INVERTING and self._is_inverted(words, (first, done, roles), found):
                        roles = Cue.IDIOM.value
                    found.append((first, done, roles))
                    all_roles |= roles
                    break
        return found, all_roles

    def _is_inverted(self, words: Words, cue: tuple[int, int, int], before: Cues) -> bool:
        first, last, roles = cue
        if roles & Cue.COMMANDING and words[-1] != "?":  # "Don't you open that door" is an order.
            return False
        follows_hedge = bool(before) and before[-1][1] == first and before[-1][2] & Cue.HEDGE != 0
        opens = first == 0 or follows_hedge or not words[first - 1].isalnum()
        return opens and not self.words[Cue.SUBJECT].isdisjoint(words[last : last + 1])


cue_finder_for = functools.cache(CueFinder)
