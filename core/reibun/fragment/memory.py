"""The arrays in which kernels see what the examples teach."""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.words import BANDS, SHAPES, Records
from reibun.jit import Doubles, Ints, Longs

# Symbols of templates. A word's symbol is its hash.
NO_SYMBOL, START, END, GAP, FIRST_LABEL = 0, 1, 2, 3, 16

# The first parts of the table's keys.
TRIPLE, PAIR, SINGLE, SKIP_ONE, USES, LABEL_PHRASE, TYPE_PHRASE, PREFIX, WHOLE, IN_BAG, WORD_PAIR = range(11)
# Those of sets, as bits: the labels that a group uses, and the types whose phrases have a word.
USED_LABELS, HOLDING_TYPES = 11, 12
BROKEN_BONDS = 13
"""How often the examples' spans have an edge between bound tokens."""
MOOD = 14

POOL = 0
"""The group that counts the examples of all intents together."""

ALL_WORDS, FIRST_WORDS, LAST_WORDS, FAMILIES = range(4)
"""The bags of a type. Only the first one tells the members of a family apart."""
LENGTHS = 12
CARRIER = 0
"""The type of the words between phrases, of which only shape, band and case are counted."""

# The rows of a passage, and the bits of its flags.
ROW, FLAGS = 0, 1
CAPITAL, ALL_CAPITALS, CASELESS, CASE_BITS = 1, 2, 3, 3
GLUED, NEGATED, MUTED, NO_PHRASE, BOUND = 4, 8, 16, 32, 64
REVERSED = 256
"""Beside NEGATED, on the word that the negator turns round: "not working" is no "working"."""
SPOKEN = 128
"""Beside BOUND. Examples that break a bond of words say nothing of those in ".5" and "O'Neill"."""

LABEL = np.dtype(
    [
        ("type", np.int32),
        ("phrases", np.int64),  # packed: total and distinct
        ("marked", np.int64),  # in how many templates
        ("closed", np.bool_),
        ("standalone", np.bool_),  # no template has it, nor any other label of its type
    ],
    align=True,
)

TYPE = np.dtype(
    [
        ("phrases", np.int64),  # packed: total and distinct
        ("singles", np.int64),  # phrases seen once
        ("bags", np.int64, 4),  # packed, over the words of distinct phrases
        ("first_bag", np.int64),  # its columns in the words' likeness, or 0 until a base has compared them
        ("lengths", np.int32, LENGTHS),
        ("shapes", np.int32, SHAPES),
        ("bands", np.int32, BANDS),
        ("cases", np.int32, 3),
    ],
    align=True,
)


class Memory(NamedTuple):
    counts: Longs
    labels: Records
    types: Records
    lending: Doubles
    """(type, type): the share of the first one's new phrases that are known phrases of the second."""
    shapes: Doubles
    bands: Doubles
    """The shares of shapes and bands in the language at large."""
    prices: Any


class Lessons(NamedTuple):
    """Some examples. Each `*_bounds` array says where each example's run in its array starts."""

    passages: Ints
    """(token, ROW or FLAGS)"""
    passage_bounds: Ints
    spans: Ints
    """(span, first or last or label), in order and without overlaps. A negative label leaves a gap."""
    span_bounds: Ints
    groups: Ints
    group_bounds: Ints
    hints: Ints
    hint_bounds: Ints
    questions: Longs
    """A symbol for all that was expected, or START."""
    whole: Ints
    """1 where the words outside spans are known to be no phrase, so that the template counts."""
