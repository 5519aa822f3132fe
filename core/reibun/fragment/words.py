"""A row of facts for each word that the examples or recent requests hold."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reibun.fragment.table import symbol_of
from reibun.jit import Bytes, Floats
from reibun.lexicon import lexicon_for
from reibun.thesaurus import Thesaurus
from reibun.tokens import is_unspaced
from reibun.values.classes import NUMBER, WORD_CLASSES, word_class

Records = NDArray[Any]

NEAR_WORDS = 3
SPELLED_LETTERS = 20
VECTOR_SCALE = 400.0
"""What a unit vector is multiplied by to be stored in bytes."""

PUNCTUATION, DIGITS, DECIMAL, LETTER, SHORT, LONG, HIRAGANA, KATAKANA, CHARACTER = 0, 1, *range(6, 13)
CLASSED = CHARACTER + 1
SHAPES = CLASSED + WORD_CLASSES
_BAND_EDGES = (1e-7, 3e-6, 5e-5, 1e-3)
BANDS = 2 * (len(_BAND_EDGES) + 1)
RARE, COMMON = 4, 8
"""The band below which a word is rare, and the one from which it is among the commonest."""

# Numbers and the words of one class stand in for each other. Small numbers do so however they are written.
_FAMILY_SHARES = np.ones(SHAPES)
_FAMILY_SHARES[DIGITS:LETTER], _FAMILY_SHARES[CLASSED:] = (1 / 30, 1 / 100, 1e-3, 1e-3, 1e-5, 1e-3), 1 / 20
_FAMILY_SYMBOLS = np.array([symbol_of(f"\0shape {shape}") for shape in range(SHAPES)])
_FAMILY_SYMBOLS[[DIGITS + 1, CLASSED + NUMBER - 1]] = _FAMILY_SYMBOLS[DIGITS]

_MOST_CACHED_WORDS = 20_000

WORD = np.dtype(
    [
        ("symbol", np.int64),
        ("family", np.int64),  # the symbol of its class, such as the months, or else its own
        ("family_share", np.float64),
        ("suffix", np.int64),
        ("background", np.float64),  # how likely the word is as a new word of no particular kind
        ("weight", np.float32),
        ("telling", np.float32),  # from nearly 0 for the commonest words to 1
        ("shape", np.int16),
        ("band", np.int16),  # of frequency, and whether the word looks like a name
        ("length", np.int16),
        ("unspaced", np.bool_),
        ("in_thesaurus", np.bool_),
        ("compared", np.bool_),  # whether `near` and the word's likeness are filled in
        ("near", np.int32, NEAR_WORDS),
        ("near_odds", np.float32, NEAR_WORDS),
        ("letters", np.uint32, SPELLED_LETTERS),
    ],
    align=True,
)


class WordArrays(NamedTuple):
    facts: Records
    vectors: Bytes
    likeness: Floats
    """(word, bag): how much likelier than others the word is as a new member of a bag of words."""


class Vocabulary:
    """The words of a base stay. Those of requests and edits are a cache, which is emptied when full."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._kept = 0
        self.rows: dict[str, int] = {}
        self.words: list[str] = []
        self._thesaurus = Thesaurus()
        size = len(lexicon_for(language).vector("a"))
        self.arrays = WordArrays(
            np.zeros(0, WORD), np.zeros((0, size), np.int8), np.zeros((0, 1), np.float32)
        )

    def learn(self, words: Iterable[str]) -> None:
        """Give a row to each word that has none."""
        new = [word for word in dict.fromkeys(words) if word not in self.rows]
        if not new:
            return
        first, last = len(self.words), len(self.words) + len(new)
        if last > len(self.arrays.facts):
            self.arrays = WordArrays(*(grown(array, last + last // 4 + 64) for array in self.arrays))
        self.arrays.facts[first:last], self.arrays.vectors[first:last] = describe(new, self._language)
        self.arrays.facts["in_thesaurus"][first:last] = [(word,) in self._thesaurus for word in new]
        self.rows.update(zip(new, range(first, last), strict=True))
        self.words += new

    def keep(self, bags: int) -> None:
        """Make the words so far permanent, with room for their likeness to so many bags."""
        self._kept = len(self.words)
        self.arrays = self.arrays._replace(likeness=np.zeros((len(self.arrays.facts), bags), np.float32))

    def trim(self) -> None:
        """Forget the cached words if there are too many. No row number may be held across this call."""
        if len(self.words) > self._kept + _MOST_CACHED_WORDS:
            for word in self.words[self._kept :]:
                del self.rows[word]
            del self.words[self._kept :]

    def mark_thesaurus(self, thesaurus: Thesaurus) -> None:
        self._thesaurus = thesaurus
        self.arrays.facts["in_thesaurus"][: len(self.words)] = [(word,) in thesaurus for word in self.words]


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    """A copy with zeros after it."""
    larger = np.zeros((length, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def describe(words: list[str], language: str) -> tuple[Records, Bytes]:
    """The facts about words that don't depend on any example, and their vectors."""
    lexicon = lexicon_for(language)
    embedding = lexicon.embed(words)
    shapes = np.array([_shape(word, language) for word in words])
    frequencies = np.array([_frequency(word, lexicon.frequency(word)) for word in words])
    facts = np.zeros(len(words), WORD)
    facts["symbol"] = [symbol_of(word) for word in words]
    facts["family"] = np.where(_FAMILY_SHARES[shapes] < 1, _FAMILY_SYMBOLS[shapes], facts["symbol"])
    facts["family_share"] = _FAMILY_SHARES[shapes]
    facts["suffix"] = [symbol_of(word[-3:]) for word in words]
    facts["background"] = frequencies**0.75
    facts["weight"] = embedding.weights
    facts["telling"] = np.minimum(-np.log(frequencies) / 9, 1) ** 4
    facts["shape"] = shapes
    facts["band"] = 2 * np.searchsorted(_BAND_EDGES, frequencies) + (embedding.name_likeness > 0)
    facts["length"] = [min(len(word), SPELLED_LETTERS) for word in words]
    facts["unspaced"] = [is_unspaced(word) for word in words]
    facts["letters"] = np.array(words, f"U{SPELLED_LETTERS}").view(np.uint32).reshape(len(words), -1)
    return facts, np.clip(np.rint(embedding.vectors * VECTOR_SCALE), -127, 127).astype(np.int8)


def _shape(word: str, language: str) -> int:
    if word.isdecimal():
        return DIGITS + min(len(word), 5) - 1
    if known_class := word_class(word, language):
        return CLASSED + known_class - 1
    if not word[0].isalpha():
        return DECIMAL if word[0].isdecimal() else PUNCTUATION
    if is_unspaced(word):
        return HIRAGANA if "ぁ" <= word[0] <= "ゟ" else KATAKANA if "゠" <= word[0] <= "ヿ" else CHARACTER
    return (LETTER, SHORT, LONG)[min(len(word), 3) - 1]


def _frequency(word: str, listed: float) -> float:
    """Frequency lists leave out punctuation, and count all numbers of one length as one word."""
    if word[0].isdecimal():
        return 2e-3 / 6.0 ** min(len(word), 6)
    return listed + 3e-8 if word[0].isalpha() else 2e-3
