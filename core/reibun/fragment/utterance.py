"""A passage of the input as kernels see it: its words, and the hints that came with them."""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.counting import bag_key
from reibun.fragment.likeness import CARRIER_BAG, Anchors, compare, make_room_to_compare
from reibun.fragment.logarithms import cost_of
from reibun.fragment.memory import (
    ALL_WORDS,
    BOUND,
    BROKEN_BONDS,
    CAPITAL,
    CARRIER,
    CASE_BITS,
    FLAGS,
    GLUED,
    HOLDING_TYPES,
    NO_PHRASE,
    PREFIX,
    ROW,
    SPOKEN,
    WHOLE,
    Memory,
)
from reibun.fragment.table import distinct, expect, get, mix, total
from reibun.fragment.words import CLASSED, DIGITS, LETTER, PUNCTUATION, Records, WordArrays
from reibun.jit import Floats, Ints, inline, kernel, leaf
from reibun.machine import prefetch_row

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

_FEW_WORDS = 10

TOKEN = np.dtype(
    [
        ("row", np.int64),
        ("symbol", np.int64),
        ("flags", np.int64),
        ("background", np.float64),
        ("carried", np.int64),  # how often the examples have the word outside phrases
        ("as_carrier", np.float64),  # its probability as a new word outside phrases
        ("insertion", np.float64),  # the cost of passing over it
        ("types", np.int64),  # the set of those whose phrases have its family
        ("as_stored_name", np.float64),  # what it adds to `background` in a type that lacks it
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
def unpacked(packed: bytes) -> Ints:
    """A passage from its rows and then its flags. Python makes bytes far quicker than an array."""
    numbers = np.frombuffer(packed, np.int32)
    passage = np.empty((len(numbers) // 2, 2), np.int32)
    for at in range(len(passage)):
        passage[at, ROW], passage[at, FLAGS] = numbers[at], numbers[len(passage) + at]
    return passage


@kernel
def hear(
    memory: Memory, words: WordArrays, anchors: Anchors, passage: Ints, hints: Ints, question: int
) -> Utterance:
    _expect_rows(memory, words, passage)
    make_room_to_compare(words, len(passage))
    for row in passage[:, ROW]:
        if not words.facts[row]["slot"]:
            compare(words, anchors, row)
    utterance = Utterance(np.zeros(len(passage), TOKEN), hints, question, words.facts, words.likeness)
    _describe_tokens(memory, utterance, passage)
    _note_hints(memory, utterance)
    return utterance


@leaf
def _expect_rows(memory: Memory, words: WordArrays, passage: Ints) -> None:
    for row in passage[:, ROW]:
        prefetch_row(words.facts, row)
        prefetch_row(words.vectors, row)
    for row in passage[:, ROW]:
        word = words.facts[row]
        prefetch_row(words.likeness, word["slot"])
        expect(memory.counts, bag_key(CARRIER, ALL_WORDS, word["symbol"]))
        expect(memory.counts, mix(HOLDING_TYPES, word["family"]))


@leaf
def _describe_tokens(memory: Memory, utterance: Utterance, passage: Ints) -> None:
    prices, phrase_words = memory.prices, _FEW_WORDS
    for kind in memory.types[CARRIER + 1 :]:
        phrase_words += distinct(kind["bags"][ALL_WORDS])
    for at in range(len(passage)):
        token, word = utterance.tokens[at], utterance.facts[passage[at, ROW]]
        token["row"], token["flags"], token["symbol"] = passage[at, ROW], passage[at, FLAGS], word["symbol"]
        token["background"] = prices["new_word_scale"] * word["background"]
        token["carried"] = get(memory.counts, bag_key(CARRIER, ALL_WORDS, word["symbol"]))
        token["types"] = get(memory.counts, mix(HOLDING_TYPES, word["family"]))
        is_name = word["band"] % 2 == 1 or token["flags"] & CASE_BITS == CAPITAL
        if token["types"] and is_name and word["family_share"] == 1:
            token["as_stored_name"] = prices["other_type_share"] * word["telling"] / phrase_words
        odds = prices["flat_share"] + utterance.likeness[word["slot"], CARRIER_BAG]
        token["as_carrier"] = token["background"] * odds * form_odds(memory, CARRIER, word)
        token["insertion"] = _insertion_cost(memory, token, word)
        if token["flags"] & BOUND and _may_break_bond(memory, utterance, at):
            token["flags"] = token["flags"] & ~BOUND | GLUED


@inline
def _may_break_bond(memory: Memory, utterance: Utterance, at: int) -> bool:
    """Whether examples break bonds, or have a symbol at this one as a phrase of its own."""
    may = get(memory.counts, mix(BROKEN_BONDS, utterance.tokens[at]["flags"] & SPOKEN)) != 0
    for side in range(max(at - 1, 0), at + 1):
        word = word_at(utterance, side)
        may |= (
            word["shape"] == PUNCTUATION and get(memory.counts, mix(mix(PREFIX, word["symbol"]), WHOLE)) != 0
        )
    return may


@inline
def _insertion_cost(memory: Memory, token: Any, word: Any) -> float:
    """The penalty, and the surprise of the word. Punctuation is mostly a matter of who wrote speech down."""
    if word["shape"] == PUNCTUATION and word["length"] == 1:
        return float(0.7 * memory.prices["insertion"])
    share = 0.3 * token["carried"] / (total(memory.types[CARRIER]["bags"][ALL_WORDS]) + 1)
    return float(memory.prices["insertion"] + cost_of(token["background"] + share))


@leaf
def _note_hints(memory: Memory, utterance: Utterance) -> None:
    wants_name = False
    for hint in utterance.hints:
        wants_name |= hint[KIND] == ASKED and _is_name(memory, hint[VALUE])
        if stands_in(hint):
            _note_kin(utterance, hint)
        for token in utterance.tokens[hint[FIRST] : hint[LAST] if hint[KIND] == NEGATOR else 0]:
            token["insertion"] += memory.prices["negator"]
    for token in utterance.tokens:
        if wants_name and not token["flags"] & NO_PHRASE:
            token["as_carrier"] *= memory.prices["new_beside_answer"]


@kernel
def as_meant(passage: Ints, hints: Ints) -> Ints:
    """The passage with each misheard word replaced by the likeliest word that it stands for."""
    if not len(hints):
        return passage
    meant, size, at = np.zeros((len(passage) + len(hints) * hints.shape[1], 2), np.int32), 0, 0
    while at < len(passage):
        meant[size, 0], meant[size, 1] = passage[at, 0], passage[at, 1]
        size, at = size + 1, at + 1
        for hint in hints:
            if hint[KIND] == MISHEARD and hint[FIRST] == at - 1:
                for offset in range(hint[VALUE]):
                    meant[size - 1 + offset, 0], meant[size - 1 + offset, 1] = (
                        hint[STAND_IN + offset],
                        passage[at - 1, 1],
                    )
                size, at = size - 1 + hint[VALUE], hint[LAST]
                break
    return meant[:size]


@inline
def _is_name(memory: Memory, label: int) -> bool:
    """Whether a label's phrases are mostly ordinary words, and not numbers, months and the like."""
    kind = memory.types[memory.labels[label]["type"]]
    values = kind["shapes"][DIGITS:LETTER].sum() + kind["shapes"][CLASSED:].sum()
    return bool(3 * values < distinct(kind["bags"][ALL_WORDS]))


@inline
def form_odds(memory: Memory, type_index: int, word: Records) -> float:
    """How much likelier a word's shape and band are in a type than at large. They overlap, hence the root."""
    kind, prices = memory.types[type_index], memory.prices
    seen = distinct(kind["bags"][ALL_WORDS])
    shape = (kind["shapes"][word["shape"]] / memory.shapes[word["shape"]] + 1.5) / (seen + 1.5)
    band = (kind["bands"][word["band"]] / memory.bands[word["band"]] + 3.0) / (seen + 3.0)
    return float(np.sqrt(shape * band) * prices["unknown_odds"])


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


@inline
def _note_kin(utterance: Utterance, hint: Ints) -> None:
    share = np.exp(-hint[COST] / 100 / (hint[LAST] - hint[FIRST]))
    for at in range(hint[FIRST], hint[LAST]):
        token, row = utterance.tokens[at], hint[STAND_IN + min(at - hint[FIRST], hint[VALUE] - 1)]
        if share > token["kin_share"]:
            token["kin"], token["kin_share"] = utterance.facts[row]["family"], share
