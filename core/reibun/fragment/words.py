"""A row of facts for each word that the examples or recent requests hold."""

from collections.abc import Iterable
from itertools import filterfalse
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reibun.fragment.table import mix, symbol_of
from reibun.jit import Bytes, Floats, Ints, inline, kernel
from reibun.lexicon import PieceTable, embed_word, lexicon_for
from reibun.limits import MAX_TEXT_LENGTH
from reibun.speech import Cue, cue_finder_for
from reibun.thesaurus import Thesaurus
from reibun.tokens import is_unspaced
from reibun.values.classes import NUMBER, WORD_CLASSES, word_class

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
_FAMILY_SYMBOLS = np.array([symbol_of(f"\0shape {shape}") for shape in range(SHAPES)])
_FAMILY_SYMBOLS[[DIGITS + 1, CLASSED + NUMBER - 1]] = _FAMILY_SYMBOLS[DIGITS]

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


class Vocabulary:
    """The words of a base stay. Those of requests and edits are a cache, which is emptied when full."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._kept = 0
        self.rows: dict[str, int] = {}
        self.words: list[str] = []
        self._thesaurus = Thesaurus()
        vectors = np.zeros((0, len(lexicon_for(language).centre)), np.int8)
        self.arrays = WordArrays(
            np.zeros(0, WORD), vectors, np.zeros((1, 1), np.float32), np.zeros(1, np.int32)
        )

    def __getstate__(self) -> tuple[dict[str, Any], Floats]:
        """Most of the room for likenesses is empty."""
        in_use = self.arrays.likeness[: self.arrays.compared[0] + 1]
        return vars(self) | {"arrays": self.arrays._replace(likeness=in_use[:0])}, in_use

    def __setstate__(self, state: tuple[dict[str, Any], Floats]) -> None:
        vars(self).update(state[0])
        self.arrays = self.arrays._replace(likeness=grown(state[1], len(self.arrays.compared)))

    def learn(self, words: Iterable[str]) -> None:
        """Give a row to each word that has none."""
        for word in filterfalse(self.rows.__contains__, words):
            self._add(word)

    def keep(self, bags: int) -> None:
        """Make the words so far permanent, and set aside room for likenesses to so many bags."""
        self._kept = len(self.words)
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
        self._thesaurus = thesaurus
        self.arrays.facts["in_thesaurus"][: len(self.words)] = [(word,) in thesaurus for word in self.words]

    def _add(self, word: str) -> None:
        row, lexicon = len(self.words), lexicon_for(self._language)
        if row == len(self.arrays.facts):
            facts, vectors = (grown(array, row + row // 4 + 64) for array in self.arrays[:2])
            self.arrays = self.arrays._replace(facts=facts, vectors=vectors)
        cues = cue_finder_for(self._language).words
        small, capital = lexicon.pieces.of(word)
        _describe(
            self.arrays.facts,
            self.arrays.vectors,
            row,
            (symbol_of(word), _shape(word, self._language), _frequency(word, lexicon.frequency(word))),
            (
                is_unspaced(word),
                (word,) in self._thesaurus,
                word in cues[Cue.QUESTION],
                word in cues[Cue.QUESTION_EDGE],
            ),
            np.array([*small, *capital, *map(ord, word)], np.int32),
            (len(small), len(small) + len(capital)),
            *lexicon.pieces.table,
            lexicon.centre,
        )
        self.rows[word] = row
        self.words.append(word)


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    """A copy with zeros after it."""
    larger = np.zeros((length, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


@kernel
def _describe(
    facts: Records,
    vectors: Bytes,
    row: int,
    kind: tuple[int, int, float],
    flags: tuple[bool, bool, bool, bool],
    spelling: Ints,
    ends: tuple[int, int],
    piece_rows: Bytes,
    piece_scales: Floats,
    centre: Floats,
) -> None:
    """Fill in a row. `spelling` holds the word's pieces without and with a capital, and then its letters."""
    word, vector = facts[row], np.empty(len(centre), np.float32)
    small, capital = spelling[: ends[0]], spelling[ends[0] : ends[1]]
    word["weight"], name_likeness = embed_word(
        PieceTable(piece_rows, piece_scales), centre, small, capital, vector
    )
    for axis in range(len(vector)):
        vectors[row, axis] = min(max(np.rint(vector[axis] * np.float32(_VECTOR_SCALE)), -127), 127)
    symbol, shape, frequency = kind
    word["symbol"], word["shape"], word["family_share"] = symbol, shape, _FAMILY_SHARES[shape]
    word["family"] = _FAMILY_SYMBOLS[shape] if IS_VALUE_SHAPE[shape] else symbol
    word["background"], word["telling"] = frequency**0.75, min(-np.log(frequency) / 9, 1.0) ** 4
    word["band"], word["slot"] = name_likeness > 0, 0
    for edge in _BAND_EDGES:
        word["band"] += 2 * (frequency > edge)
    word["unspaced"], word["in_thesaurus"], word["asks"], word["asks_at_edge"] = flags
    _spell(word, spelling[ends[1] :])


@inline
def _spell(word: Any, letters: Ints) -> None:
    word["length"], word["suffix"] = min(len(letters), SPELLED_LETTERS), 0
    for at in range(SPELLED_LETTERS):
        word["letters"][at] = letters[at] if at < len(letters) else 0
    for letter in letters[max(len(letters) - 3, 0) :]:
        word["suffix"] = mix(word["suffix"], letter)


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
