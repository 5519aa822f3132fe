"""Fills in a word's row: its vector, shape, frequency and spelling."""

import functools
from array import array
from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.moods import PAST, PRYING, QUESTION, QUESTION_EDGE, REQUESTING, SUPPOSING, THIRD_PERSON
from reibun.fragment.table import code_points, mix, symbol_of_letters
from reibun.fragment.words import (
    BAND_EDGES,
    CHARACTER,
    CLASSED,
    DECIMAL,
    DIGITS,
    FAMILY_SHARES,
    FAMILY_SYMBOLS,
    HIRAGANA,
    IS_VALUE_SHAPE,
    KATAKANA,
    LETTER,
    LONG,
    PUNCTUATION,
    SPELLED_LETTERS,
    Records,
    WordArrays,
)
from reibun.held import Held, borrowed, hold
from reibun.jit import Bytes, Floats, Ints, inline, kernel
from reibun.lexicon import PieceTable, embed_word, lexicon_for
from reibun.speech import Cue, cue_finder_for
from reibun.tokens import is_unspaced
from reibun.values.classes import word_classes

_VECTOR_SCALE = 400.0
"""What a unit vector is multiplied by to be stored in bytes."""
_SIGN_FREQUENCY = 2e-3
"""Frequency lists leave out punctuation."""
_SHAPE_BITS, _UNSPACED, _IN_THESAURUS, _DERIVED, _FIRST_MOOD = 63, 64, 128, 256, 512
_MOODS_OF_CUES = {
    Cue.QUESTION: QUESTION,
    Cue.PRYING: PRYING,
    Cue.PAST: PAST,
    Cue.SUPPOSING: SUPPOSING,
    Cue.REQUESTING: REQUESTING,
    Cue.THIRD_PERSON: THIRD_PERSON,
    Cue.QUESTION_EDGE: QUESTION_EDGE,
}
_SHORTEST_INFLECTED, _ORDINARY_FREQUENCY = 5, 2e-6


class _Describing(NamedTuple):
    facts: Records
    vectors: Bytes
    table: PieceTable
    centre: Floats


class Describer:
    def __init__(self, arrays: WordArrays, language: str) -> None:
        self._lexicon, self._marks = lexicon_for(language), _marks_of(language)
        classes = cue_finder_for(language).words
        self._past_endings, self._endings = tuple(classes[Cue.PAST_ENDING]), tuple(classes[Cue.ENDING])
        self._held = _hold(_Describing(*arrays[:2], self._lexicon.pieces.table, self._lexicon.centre))

    def describe(self, word: str, row: int, in_thesaurus: bool) -> None:
        small, capital = self._lexicon.pieces.of(word)
        marks = self._marks.get(word, 0) | in_thesaurus * _IN_THESAURUS
        marks = marks & ~_SHAPE_BITS | _shape_and_script(word, marks & _SHAPE_BITS)
        if word.endswith(self._endings) and len(word) >= _SHORTEST_INFLECTED:
            marks |= _DERIVED | word.endswith(self._past_endings) * PAST * _FIRST_MOOD
        numbers = array("i", [row, marks, len(small), len(capital), *small, *capital])
        frequency = self._lexicon.frequency(word) if word[0].isalpha() else _SIGN_FREQUENCY
        _describe(self._held, numbers.tobytes() + code_points(word), frequency)


@kernel
def _hold(arrays: _Describing) -> Held[_Describing]:
    return hold(arrays)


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
    word["symbol"], word["shape"], word["family_share"] = symbol, shape, FAMILY_SHARES[shape]
    word["family"] = FAMILY_SYMBOLS[shape] if IS_VALUE_SHAPE[shape] else symbol
    frequency = _frequency(shape, len(letters), listed_frequency)
    word["background"], word["telling"] = frequency**0.75, min(-np.log(frequency) / 9, 1.0) ** 4
    word["band"], word["slot"] = name_likeness > 0, 0
    for edge in BAND_EDGES:
        word["band"] += 2 * (frequency > edge)
    word["unspaced"], word["in_thesaurus"] = marks & _UNSPACED, marks & _IN_THESAURUS
    word["is_derived"] = marks & _DERIVED != 0 and name_likeness <= 0 and frequency > _ORDINARY_FREQUENCY
    word["moods"] = marks // _FIRST_MOOD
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
    """For the words that a language's tables name: the shape of their class, and their moods."""
    marks = {word: CLASSED + number - 1 for word, number in word_classes(language).items()}
    for cue, mood in _MOODS_OF_CUES.items():
        marks |= {
            word: marks.get(word, 0) | mood * _FIRST_MOOD for word in cue_finder_for(language).words[cue]
        }
    return marks
