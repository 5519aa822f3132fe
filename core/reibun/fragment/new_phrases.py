"""What it costs a label to absorb a run of words that it doesn't know.

A new phrase costs the chance that the type has one, and then word by word: from pairs of words, to single
words, to words that are like them. That cost is kept as running sums, so any run is priced at once.
"""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.counting import bag_key, holds, run_key
from reibun.fragment.known_phrases import glue_cost, new_share
from reibun.fragment.logarithms import cost_of
from reibun.fragment.memory import (
    ALL_CAPITALS,
    ALL_WORDS,
    BOUND,
    CAPITAL,
    CARRIER,
    CASE_BITS,
    END,
    FAMILIES,
    FIRST_WORDS,
    LAST_WORDS,
    LENGTHS,
    NO_PHRASE,
    WORD_PAIR,
    Memory,
)
from reibun.fragment.table import discounted, distinct, get, mix, total
from reibun.fragment.utterance import Utterance, form_odds, word_at
from reibun.jit import Bools, Doubles, inline, kernel, leaf

_CUE_IN_PHRASE = 0.002
_BOUND_SHARE = 0.01
"""The least chance of a token that belongs with the one before, and so is hardly a word of its own."""

# What a token costs as the first word of a new phrase, summed as a later word, and as the last.
OPEN, RUNNING, CLOSE = range(3)


class NewPhraseCosts(NamedTuple):
    wording: Doubles
    """(type, token, OPEN or RUNNING or CLOSE)"""
    lengths: Doubles
    priced: Bools
    """The types whose wording and lengths are filled in."""


@kernel
def unpriced(types: int, tokens: int) -> NewPhraseCosts:
    return NewPhraseCosts(np.empty((types, tokens, 3)), np.empty((types, LENGTHS)), np.zeros(types, np.bool_))


@leaf
def price_new_phrases(memory: Memory, utterance: Utterance, costs: NewPhraseCosts, type_index: int) -> None:
    if costs.priced[type_index]:
        return
    costs.priced[type_index] = True
    stop = _price_lengths(memory, type_index, costs.lengths[type_index])
    opening = memory.prices["new_phrase_power"] * cost_of(new_share(memory, type_index))
    cases = _case_odds(memory, type_index, 0), _case_odds(memory, type_index, CAPITAL)
    case_odds = (*cases, _case_odds(memory, type_index, ALL_CAPITALS), 1.0)
    running, pairs, pair_key = 0.0, 0, 0
    for at in range(len(utterance.tokens)):
        token, word = utterance.tokens[at], word_at(utterance, at)
        inner, first, last_odds = _word_shares(memory, utterance, type_index, token)
        form = case_odds[token["flags"] & CASE_BITS] * _member_share(memory, type_index, word)
        form *= _CUE_IN_PHRASE if token["flags"] & NO_PHRASE else 1.0
        going_on = form * _after(memory, pair_key, pairs, word["family"], (1 - stop) * inner)
        # Numbers keep their own prices, which tell a date from a fraction.
        is_bound = token["flags"] & BOUND and word["family_share"] == 1
        running += cost_of(max(going_on, _BOUND_SHARE) if is_bound else going_on)
        pair_key = run_key(WORD_PAIR, type_index, word["family"])
        pairs = get(memory.counts, pair_key) if holds(token["types"], type_index) else 0
        closing = _after(memory, pair_key, pairs, END, min(stop * last_odds, 1.0))
        wording = costs.wording[type_index, at]
        wording[OPEN] = opening + cost_of(form * first) + glue_cost(memory, utterance, at)
        wording[RUNNING] = running
        wording[CLOSE] = glue_cost(memory, utterance, at + 1) + cost_of(closing)


@inline
def _price_lengths(memory: Memory, type_index: int, costs: Doubles) -> float:
    """Return the chance that a phrase stops after any one word, and fill in what each length adds to that."""
    kind = memory.types[type_index]
    lengths, phrases = kind["lengths"], distinct(kind["phrases"])
    stop = (phrases + 0.9) / (total(kind["bags"][ALL_WORDS]) + 2.0)
    steady, whole = stop, 0.0
    for at in range(LENGTHS):
        beside = (lengths[at - 1] if at else 0) + (lengths[at + 1] if at + 1 < LENGTHS else 0)
        count = lengths[at] + 1.2 * steady + 0.15 * beside / np.sqrt(phrases + 1e-9)
        costs[at] = count / (steady if at + 1 < LENGTHS else steady / stop)
        steady, whole = steady * (1 - stop), whole + count
    for at in range(LENGTHS):
        costs[at] = cost_of(costs[at] / whole)
    return float(stop)


@inline
def _after(memory: Memory, pair_key: int, pairs: int, symbol: int, fallback: float) -> float:
    if pairs == 0:
        return fallback
    discount = memory.prices["pair_discount"]
    count = max(get(memory.counts, mix(pair_key, symbol)) - discount, 0.0)
    return float((count + (discount * distinct(pairs) + 0.5) * fallback) / (total(pairs) + 0.5))


@inline
def _word_shares(
    memory: Memory, utterance: Utterance, type_index: int, token: Any
) -> tuple[float, float, float]:
    """A word's probability inside a phrase and at its start, and how much likelier it makes the end."""
    kind, prices = memory.types[type_index], memory.prices
    word = utterance.facts[token["row"]]
    new = (
        (token["background"] + token["as_stored_name"] * (not holds(token["types"], type_index)))
        * form_odds(memory, type_index, word)
        / max(word["family_share"], prices["least_family_share"])
    )
    inner_odds = first_odds = last_odds = 1.0
    if kind["first_bag"]:
        likeness = utterance.likeness[word["slot"], kind["first_bag"] :]
        inner_odds = prices["flat_share"] + likeness[ALL_WORDS]
        first_odds = prices["flat_share"] + likeness[FIRST_WORDS]
        last_odds = prices["flat_share"] + likeness[LAST_WORDS]
    inner = _in_bag(memory, type_index, FAMILIES, token, word, new * inner_odds)
    first = _in_bag(memory, type_index, FIRST_WORDS, token, word, new * first_odds)
    edge = prices["edge_share"]
    return inner, edge * first + (1 - edge) * inner, np.sqrt(last_odds / inner_odds)


@inline
def _in_bag(memory: Memory, type_index: int, bag: int, token: Any, word: Any, fallback: float) -> float:
    sums = memory.types[type_index]["bags"][bag]
    if token["kin_share"] and sums:
        fallback += (
            token["kin_share"] * get(memory.counts, bag_key(type_index, bag, token["kin"])) / total(sums)
        )
    is_held = holds(token["types"], type_index)
    count = get(memory.counts, bag_key(type_index, bag, word["family"])) if is_held else 0
    return discounted(count, sums, memory.prices["word_discount"], fallback)


@inline
def _member_share(memory: Memory, type_index: int, word: Any) -> float:
    """The probability of a word given its family."""
    if word["family_share"] == 1:
        return 1.0
    own, family = (
        get(memory.counts, bag_key(type_index, ALL_WORDS, word["symbol"])),
        get(memory.counts, bag_key(type_index, FAMILIES, word["family"])),
    )
    prior = memory.prices["member_prior"]
    return float((own + prior * word["family_share"]) / (family + prior))


@inline
def _case_odds(memory: Memory, type_index: int, case: int) -> float:
    """How much likelier a word's case is in a type's phrases than between phrases, to the power 3/4."""
    inside, outside = memory.types[type_index]["cases"], memory.types[CARRIER]["cases"]
    inside_total, outside_total = inside[0] + inside[1] + inside[2], outside[0] + outside[1] + outside[2]
    overall = (inside[case] + outside[case] + 1) / (inside_total + outside_total + 3)
    odds = (
        (inside[case] + 5 * overall)
        / (inside_total + 5)
        * (outside_total + 5)
        / (outside[case] + 5 * overall)
    )
    return float(np.sqrt(odds * np.sqrt(odds)))
