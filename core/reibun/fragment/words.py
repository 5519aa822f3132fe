"""A row of facts for each word that the examples or recent requests hold."""

import functools
from array import array
from collections.abc import Iterable
from itertools import filterfalse
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reibun.fragment.table import code_points, mix, symbol_of_letters
from reibun.held import Held, borrowed, hold
from reibun.jit import Bytes, Floats, Ints, inline, kernel
from reibun.lexicon import PieceTable, embed_word, lexicon_for
from reibun.limits import MAX_TEXT_LENGTH
from reibun.speech import Cue, cue_finder_for
from reibun.thesaurus import Thesaurus
from reibun.tokens import is_unspaced
from reibun.values.classes import NUMBER, WORD_CLASSES, word_classes

Records = NDArray[Any]

NEAR_WORDS = 3
SPELLED_LETTERS = 20
_VECTOR_SCALE = 400.0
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
IS_VALUE_SHAPE = _FAMILY_SHARES < 1
_FAMILY_SYMBOLS = np.arange(1, SHAPES + 1) * 0x2545F4914F6CDD1D
_FAMILY_SYMBOLS[[DIGITS + 1, CLASSED + NUMBER - 1]] = _FAMILY_SYMBOLS[DIGITS]

_SHAPE_BITS, _UNSPACED, _IN_THESAURUS, _ASKS, _ASKS_AT_EDGE = 63, 64, 128, 256, 512

_SIGN_FREQUENCY = 2e-3
"""Frequency lists leave out punctuation."""
_SPARE_ONE_IN = 4
_MOST_CACHED_WORDS = 5_000
_MOST_LIKENESSES = 1 << 24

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
        ("asks", np.bool_),
        ("asks_at_edge", np.bool_),
        ("slot", np.int32),  # its row of likeness, or 0 until that and `near` are filled in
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
    """(slot, bag): how much likelier than others a word is as a new member of a bag of words."""
    compared: Ints
    """The number of slots in use, and then the word that each is for."""


class _Describing(NamedTuple):
    facts: Records
    vectors: Bytes
    table: PieceTable
    centre: Floats


class Vocabulary:
    """The words of a base stay. Those of requests and edits are a cache, which is emptied when full."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._kept = 0
        self.rows: dict[str, int] = {}
        self.words: list[str] = []
        self._thesaurus, self._has_thesaurus = Thesaurus(), False
        self._lexicon, self._marks = lexicon_for(language), _marks_of(language)
        self._held: Held[_Describing] | None = None
        vectors = np.zeros((0, len(self._lexicon.centre)), np.int8)
        self.arrays = WordArrays(
            np.zeros(0, WORD), vectors, np.zeros((1, 1), np.float32), np.zeros(1, np.int32)
        )

    def __getstate__(self) -> tuple[dict[str, Any], Floats]:
        """Most of the room for likenesses is empty."""
        in_use = self.arrays.likeness[: self.arrays.compared[0] + 1]
        shared = dict.fromkeys(["_lexicon", "_marks", "_held"])
        return vars(self) | shared | {"arrays": self.arrays._replace(likeness=in_use[:0])}, in_use

    def __setstate__(self, state: tuple[dict[str, Any], Floats]) -> None:
        vars(self).update(state[0])
        self._lexicon, self._marks = lexicon_for(self._language), _marks_of(self._language)
        self.arrays = self.arrays._replace(likeness=grown(state[1], len(self.arrays.compared)))

    def learn(self, words: Iterable[str]) -> None:
        """Give a row to each word that has none."""
        for word in filterfalse(self.rows.__contains__, words):
            self._add(word)

    def keep(self, bags: int) -> None:
        """Make the words so far permanent, and set aside room for likenesses to so many bags."""
        self._kept = len(self.words)
        self._held = self._with_room(self._kept + min(self._kept // _SPARE_ONE_IN, _MOST_CACHED_WORDS))
        slots = MAX_TEXT_LENGTH + min(self._kept, _MOST_LIKENESSES // bags) + 1
        likeness, compared = np.zeros((slots, bags), np.float32), np.zeros(slots, np.int32)
        self.arrays = self.arrays._replace(likeness=likeness, compared=compared)

    def trim(self) -> None:
        """Forget the cached words if there are too many. No row number may be held across this call."""
        if len(self.words) > self._kept + _MOST_CACHED_WORDS:
            for word in self.words[self._kept :]:
                del self.rows[word]
            del self.words[self._kept :]

    def mark_thesaurus(self, thesaurus: Thesaurus) -> None:
        self._thesaurus, self._has_thesaurus = thesaurus, thesaurus.word_count > 0
        self.arrays.facts["in_thesaurus"][: len(self.words)] = [(word,) in thesaurus for word in self.words]

    def _add(self, word: str) -> None:
        row, lexicon = len(self.words), self._lexicon
        if self._held is None or row == len(self.arrays.facts):
            self._held = self._with_room(row + row // 4 + 64 if row == len(self.arrays.facts) else 0)
        small, capital = lexicon.pieces.of(word)
        marks = (
            self._marks.get(word, 0) | (self._has_thesaurus and (word,) in self._thesaurus) * _IN_THESAURUS
        )
        marks = marks & ~_SHAPE_BITS | _shape_and_script(word, marks & _SHAPE_BITS)
        numbers = array("i", [row, marks, len(small), len(capital), *small, *capital])
        frequency = lexicon.frequency(word) if word[0].isalpha() else _SIGN_FREQUENCY
        _describe(self._held, numbers.tobytes() + code_points(word), frequency)
        self.rows[word] = row
        self.words.append(word)

    def _with_room(self, rows: int) -> Held[_Describing]:
        """Spare rows are written to now, so that no request waits for the system to provide their pages."""
        if rows > len(self.arrays.facts):
            facts, vectors = (grown(each, rows) for each in self.arrays[:2])
            facts[len(self.words) :], vectors[len(self.words) :] = 0, 0
            self.arrays = self.arrays._replace(facts=facts, vectors=vectors)
        return hold(_Describing(*self.arrays[:2], self._lexicon.pieces.table, self._lexicon.centre))


def grown(items: NDArray[Any], length: int) -> NDArray[Any]:
    """A copy with zeros after it."""
    larger = np.zeros((length, *items.shape[1:]), items.dtype)
    larger[: len(items)] = items
    return larger


@kernel
def _describe(held: Held[_Describing], packed: bytes, listed_frequency: float) -> None:
    """Fill in a row, from a header, the word's pieces without and with a capital, and its letters."""
    (facts, vectors, table, centre), numbers = borrowed(held), np.frombuffer(packed, np.int32)
    row, marks, middle, end = numbers[0], numbers[1], 4 + numbers[2], 4 + numbers[2] + numbers[3]
    word, vector, letters = facts[row], np.empty(len(centre), np.float32), numbers[end:]
    word["weight"], name_likeness = embed_word(table, centre, numbers[4:middle], numbers[middle:end], vector)
    for axis in range(len(vector)):
        vectors[row, axis] = min(max(np.rint(vector[axis] * np.float32(_VECTOR_SCALE)), -127), 127)
    symbol, shape = symbol_of_letters(letters), marks & _SHAPE_BITS
    word["symbol"], word["shape"], word["family_share"] = symbol, shape, _FAMILY_SHARES[shape]
    word["family"] = _FAMILY_SYMBOLS[shape] if IS_VALUE_SHAPE[shape] else symbol
    frequency = _frequency(shape, len(letters), listed_frequency)
    word["background"], word["telling"] = frequency**0.75, min(-np.log(frequency) / 9, 1.0) ** 4
    word["band"], word["slot"] = name_likeness > 0, 0
    for edge in _BAND_EDGES:
        word["band"] += 2 * (frequency > edge)
    word["unspaced"], word["in_thesaurus"] = marks & _UNSPACED, marks & _IN_THESAURUS
    word["asks"], word["asks_at_edge"] = marks & _ASKS, marks & _ASKS_AT_EDGE
    _spell(word, letters)


@inline
def _spell(word: Any, letters: Ints) -> None:
    word["length"], word["suffix"] = min(len(letters), SPELLED_LETTERS), 0
    for at in range(SPELLED_LETTERS):
        word["letters"][at] = letters[at] if at < len(letters) else 0
    for letter in letters[max(len(letters) - 3, 0) :]:
        word["suffix"] = mix(word["suffix"], letter)


@inline
def _frequency(shape: int, length: int, listed: float) -> float:
    """Frequency lists count all numbers of one length as one word."""
    return 2e-3 / 6.0 ** min(length, 6) if DIGITS <= shape < LETTER else listed + 3e-8


def _shape_and_script(word: str, known_shape: int) -> int:
    first, unspaced = word[0], _UNSPACED * (not word.isascii() and is_unspaced(word))
    if word.isdecimal():
        return DIGITS + min(len(word), 5) - 1
    if known_shape:
        return known_shape | unspaced
    if not first.isalpha():
        return (DECIMAL if first.isdecimal() else PUNCTUATION) | unspaced
    if unspaced:
        return unspaced | (
            HIRAGANA if "ぁ" <= first <= "ゟ" else KATAKANA if "゠" <= first <= "ヿ" else CHARACTER
        )
    return LONG if len(word) > 2 else LETTER + len(word) - 1


@functools.cache
def _marks_of(language: str) -> dict[str, int]:
    """For the words that a language's tables name: the shape of their class, and whether they ask."""
    marks = {word: CLASSED + number - 1 for word, number in word_classes(language).items()}
    for cue, bit in ((Cue.QUESTION, _ASKS), (Cue.QUESTION_EDGE, _ASKS_AT_EDGE)):
        marks |= {word: marks.get(word, 0) | bit for word in cue_finder_for(language).words[cue]}
    return marks
