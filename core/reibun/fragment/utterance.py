"""A passage of the input as kernels see it: its words, and the hints that came with them."""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.counting import bag_key
from reibun.fragment.likeness import CARRIER_BAG, Anchors, compare
from reibun.fragment.memory import ALL_WORDS, CARRIER, FLAGS, NO_PHRASE, ROW, Memory
from reibun.fragment.table import distinct, get
from reibun.fragment.words import CLASSED, DIGITS, LETTER, Records, WordArrays
from reibun.jit import Floats, Ints, inline, kernel, leaf

# The columns of a hint, and its kinds.
KIND, FIRST, LAST, VALUE, COST, STAND_IN = range(6)
LONGEST_STAND_IN = 8
HINT_WIDTH = STAND_IN + LONGEST_STAND_IN
(
    ASKED,  # VALUE is a label that was expected
    GIVEN,  # a list or a pattern has the tokens as a phrase of the label VALUE, at COST hundredths
    KIN,  # the tokens may stand for the VALUE words whose rows start at STAND_IN, at COST hundredths
    MISHEARD,  # the same, and the vote should hear those words instead
    HEDGE,
    NEGATOR,
    CORRECTION,
    WEAK_CORRECTION,
    LISTING,  # the tokens may stand between two phrases of one label
) = range(9)

TOKEN = np.dtype(
    [
        ("row", np.int64),
        ("symbol", np.int64),
        ("flags", np.int64),
        ("background", np.float64),
        ("carried", np.int64),  # how often the examples have the word outside phrases
        ("as_carrier", np.float64),  # its probability as a new word outside phrases
        ("kin", np.int64),  # the family of the likeliest word that it stands for
        ("kin_share", np.float64),
    ]
)


class Utterance(NamedTuple):
    tokens: Records
    hints: Ints
    question: int
    facts: Records
    likeness: Floats


@kernel
def hear(
    memory: Memory, words: WordArrays, anchors: Anchors, passage: Ints, hints: Ints, question: int
) -> Utterance:
    tokens = np.zeros(len(passage), TOKEN)
    wants_name = False
    for hint in hints:
        wants_name |= hint[KIND] == ASKED and _is_name(memory, hint[VALUE])
    for at in range(len(passage)):
        token, word = tokens[at], words.facts[passage[at, ROW]]
        if not word["compared"]:
            compare(words, anchors, passage[at, ROW])
        token["row"], token["flags"], token["symbol"] = passage[at, ROW], passage[at, FLAGS], word["symbol"]
        token["background"] = memory.prices["new_word_scale"] * word["background"]
        token["carried"] = get(memory.counts, bag_key(CARRIER, ALL_WORDS, word["symbol"]))
        odds = memory.prices["flat_share"] + words.likeness[token["row"], CARRIER_BAG]
        token["as_carrier"] = token["background"] * odds * form_odds(memory, CARRIER, word)
        if wants_name and not token["flags"] & NO_PHRASE:
            token["as_carrier"] *= memory.prices["new_beside_answer"]
    _note_kin(tokens, hints, words.facts)
    return Utterance(tokens, hints, question, words.facts, words.likeness)


@inline
def _is_name(memory: Memory, label: int) -> bool:
    """Whether a label's phrases are mostly ordinary words, and not numbers, months and the like."""
    kind = memory.types[memory.labels[label]["type"]]
    values = kind["shapes"][DIGITS:LETTER].sum() + kind["shapes"][CLASSED:].sum()
    return bool(3 * values < distinct(kind["bags"][ALL_WORDS]))


@inline
def form_odds(memory: Memory, type_index: int, word: Records) -> float:
    """How much likelier a word's shape and band are in a type than in the language at large."""
    kind, prices = memory.types[type_index], memory.prices
    seen = distinct(kind["bags"][ALL_WORDS])
    shape = (kind["shapes"][word["shape"]] / memory.shapes[word["shape"]] + 1.5) / (seen + 1.5)
    band = (kind["bands"][word["band"]] / memory.bands[word["band"]] + 3.0) / (seen + 3.0)
    odds = shape ** prices["shape_power"] * band ** prices["band_power"]
    return float(odds * prices["unknown_odds"])


@inline
def word_at(utterance: Utterance, at: int) -> Any:
    return utterance.facts[utterance.tokens[at]["row"]]


@inline
def stands_in(hint: Ints) -> bool:
    return bool(hint[KIND] == KIN or hint[KIND] == MISHEARD)


@inline
def has_hint(hints: Ints, kind: int, value: int) -> bool:
    found = False
    for hint in hints:
        found |= hint[KIND] == kind and hint[VALUE] == value
    return found


@leaf
def _note_kin(tokens: Records, hints: Ints, facts: Records) -> None:
    for hint in hints:
        if stands_in(hint):
            share = np.exp(-hint[COST] / 100 / (hint[LAST] - hint[FIRST]))
            for at in range(hint[FIRST], hint[LAST]):
                if share > tokens[at]["kin_share"]:
                    row = hint[STAND_IN + min(at - hint[FIRST], hint[VALUE] - 1)]
                    tokens[at]["kin"], tokens[at]["kin_share"] = facts[row]["family"], share
