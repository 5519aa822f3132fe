"""The row of facts that kernels have about each word."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reibun.jit import Bytes, Floats, Ints
from reibun.values.classes import NUMBER, WORD_CLASSES

Records = NDArray[Any]

NEAR_WORDS = 3
SPELLED_LETTERS = 20

PUNCTUATION, DIGITS, DECIMAL, LETTER, SHORT, LONG, HIRAGANA, KATAKANA, CHARACTER = 0, 1, *range(6, 13)
CLASSED = CHARACTER + 1
SHAPES = CLASSED + WORD_CLASSES
BAND_EDGES = (1e-7, 3e-6, 5e-5, 1e-3)
BANDS = 2 * (len(BAND_EDGES) + 1)
RARE, COMMON = 4, 8
"""The band below which a word is rare, and the one from which it is among the commonest."""

# Numbers and the words of one class stand in for each other. Small numbers do so however they are written.
FAMILY_SHARES = np.ones(SHAPES)
FAMILY_SHARES[DIGITS:LETTER], FAMILY_SHARES[CLASSED:] = (1 / 30, 1 / 100, 1e-3, 1e-3, 1e-5, 1e-3), 1 / 20
IS_VALUE_SHAPE = FAMILY_SHARES < 1
FAMILY_SYMBOLS = np.arange(1, SHAPES + 1) * 0x2545F4914F6CDD1D
FAMILY_SYMBOLS[[DIGITS + 1, CLASSED + NUMBER - 1]] = FAMILY_SYMBOLS[DIGITS]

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
        ("is_derived", np.bool_),  # an ordinary word with an ending that few names have: "raining"
        ("moods", np.int16),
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


def grown(items: NDArray[Any], length: int) -> NDArray[Any]:
    """A copy with zeros after it."""
    larger = np.zeros((length, *items.shape[1:]), items.dtype)
    larger[: len(items)] = items
    return larger
