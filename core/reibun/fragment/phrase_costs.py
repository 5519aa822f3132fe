"""What it costs a label to absorb a run of words.

A known phrase costs by its counts: under the label, under its type, under a type that lends it, or on a
list. A new phrase costs the chance that the type has one, and then word by word: from pairs of words, to
single words, to words that are like them. That cost is kept as running sums, so long ones are cheap to price.
"""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.counting import bag_key, run_key
from reibun.fragment.memory import (
    ALL_WORDS,
    CARRIER,
    CASE_BITS,
    CASELESS,
    END,
    FAMILIES,
    FIRST_WORDS,
    GLUED,
    LABEL_PHRASE,
    LAST_WORDS,
    LENGTHS,
    NO_PHRASE,
    PREFIX,
    TYPE_PHRASE,
    WHOLE,
    WORD_PAIR,
    Memory,
)
from reibun.fragment.table import discounted, distinct, get, mix, total
from reibun.fragment.utterance import (
    COST,
    FIRST,
    GIVEN,
    KIND,
    LAST,
    STAND_IN,
    VALUE,
    Utterance,
    form_odds,
    stands_in,
)
from reibun.fragment.words import Records
from reibun.jit import Bools, Doubles, Ints, inline, kernel, leaf

NEW, LENT, STORED, ON_LIST = range(4)
"""Where a phrase is known from."""

KNOWN = np.dtype(
    [("first", np.int32), ("last", np.int32), ("label", np.int32), ("source", np.int32), ("cost", np.float64)]
)
_KNOWN_PER_TOKEN = 48
_LEAST_SINGLES = 0.25
_CUE_IN_PHRASE = 0.002
_CUT_CUE_COST = 14.0

# What a token costs as the first word of a new phrase, summed as a later word, and as the last.
OPEN, RUNNING, CLOSE = range(3)


class PhraseCosts(NamedTuple):
    known: Records
    known_bounds: Ints
    """Where the known phrases that end at each position start in `known`."""
    wording: Doubles
    """(type, token, OPEN or RUNNING or CLOSE)"""
    lengths: Doubles
    priced: Bools
    """The types whose wording and lengths are filled in."""


@kernel
def phrase_costs(memory: Memory, utterance: Utterance) -> PhraseCosts:
    count, types = len(utterance.tokens), len(memory.types)
    found = np.empty(_KNOWN_PER_TOKEN * (count + 1), KNOWN)
    size = _find_given(memory, utterance, found)
    for first in range(count):
        size = _follow(memory, utterance, first, first, PREFIX, 0.0, found, size)
        size = _follow_stand_ins(memory, utterance, first, found, size)
    known, bounds = _by_end(found[:size], count)
    wording = np.empty((types, count, 3))
    return PhraseCosts(known, bounds, wording, np.empty((types, LENGTHS)), np.zeros(types, np.bool_))


@kernel
def _by_end(found: Records, count: int) -> tuple[Records, Ints]:
    bounds = np.zeros(count + 3, np.int32)
    for phrase in found:
        bounds[phrase["last"] + 2] += 1
    for position in range(1, len(bounds)):
        bounds[position] += bounds[position - 1]
    known = np.empty(len(found), KNOWN)
    for at in range(len(found)):
        known[bounds[found[at]["last"] + 1]] = found[at]
        bounds[found[at]["last"] + 1] += 1
    return known, bounds


@inline
def _note(found: Records, size: int, first: int, last: int, label: int, source: int, cost: float) -> int:
    if size == len(found):
        return size
    phrase = found[size]
    phrase["first"], phrase["last"], phrase["label"] = first, last, label
    phrase["source"], phrase["cost"] = source, cost
    return size + 1


@leaf
def _find_given(memory: Memory, utterance: Utterance, found: Records) -> int:
    size = 0
    for hint in utterance.hints:
        if hint[KIND] == GIVEN:
            cost = hint[COST] / 100 + edge_cost(memory, utterance, hint[FIRST], hint[LAST])
            size = _note(found, size, hint[FIRST], hint[LAST], hint[VALUE], ON_LIST, cost)
    return size


@leaf
def _follow(
    memory: Memory,
    utterance: Utterance,
    first: int,
    at: int,
    key: int,
    cost: float,
    found: Records,
    size: int,
) -> int:
    """Note the known phrases that start at `first`, given the key of their words before `at`."""
    while True:
        if at > first and get(memory.counts, mix(key, WHOLE)):
            size = _note_labels(
                memory, key, first, at, cost + edge_cost(memory, utterance, first, at), found, size
            )
        if at == len(utterance.tokens):
            return size
        key = mix(key, utterance.tokens[at]["symbol"])
        if not get(memory.counts, key):
            return size
        at += 1


@leaf
def _follow_stand_ins(memory: Memory, utterance: Utterance, first: int, found: Records, size: int) -> int:
    """Note the known phrases that start at `first` and differ by one stand-in from what was said."""
    key, at = PREFIX, first
    while len(utterance.hints) and at < len(utterance.tokens) and (at == first or get(memory.counts, key)):
        for hint in utterance.hints:
            if stands_in(hint) and hint[FIRST] == at:
                other = key
                for row in hint[STAND_IN : STAND_IN + hint[VALUE]]:
                    other = mix(other, utterance.facts[row]["symbol"])
                size = _follow(memory, utterance, first, hint[LAST], other, hint[COST] / 100, found, size)
        key, at = mix(key, utterance.tokens[at]["symbol"]), at + 1
    return size


@leaf
def _note_labels(
    memory: Memory, key: int, first: int, last: int, cost: float, found: Records, size: int
) -> int:
    for index in range(len(memory.labels)):
        label = memory.labels[index]
        share, source = _stored_share(memory, index, key), STORED
        if share == 0:
            share, source = _lent_share(memory, label["type"], key), LENT
        if share > 0 and (source != LENT or not label["closed"]):
            size = _note(found, size, first, last, index, source, cost - np.log(share))
    return size


@inline
def _new_share(memory: Memory, type_index: int) -> float:
    """The share of phrases seen once: closed lists stay closed and names stay open, with no setting."""
    kind, prior = memory.types[type_index], memory.prices["new_phrase_prior"]
    # Examples that were generated from a list repeat every phrase, and yet show that there are many.
    singles = max(kind["singles"], _LEAST_SINGLES * (distinct(kind["phrases"]) - 3))
    return float((singles + prior) / (total(kind["phrases"]) + prior + 0.5))


@inline
def _type_share(memory: Memory, type_index: int, key: int) -> float:
    count = get(memory.counts, run_key(TYPE_PHRASE, type_index, key))
    return count / total(memory.types[type_index]["phrases"]) if count else 0.0


@inline
def _stored_share(memory: Memory, index: int, key: int) -> float:
    label = memory.labels[index]
    of_type = _type_share(memory, label["type"], key)
    if of_type == 0:
        return 0.0
    count = get(memory.counts, run_key(LABEL_PHRASE, index, key))
    of_type *= 1 - _new_share(memory, label["type"])
    return discounted(count, label["phrases"], memory.prices["phrase_discount"], of_type)


@inline
def _lent_share(memory: Memory, type_index: int, key: int) -> float:
    share = 0.0
    for lender in range(len(memory.lending) if type_index < len(memory.lending) else 0):
        if memory.lending[type_index, lender] > 0:
            share += memory.lending[type_index, lender] * _type_share(memory, lender, key)
    return float(share * max(_new_share(memory, type_index), memory.prices["least_lent_share"]))


@inline
def _cuts_cue(utterance: Utterance, position: int) -> bool:
    tokens = utterance.tokens
    return (
        0 < position < len(tokens)
        and tokens[position - 1]["flags"] & tokens[position]["flags"] & NO_PHRASE != 0
    )


@inline
def _glue_cost(memory: Memory, utterance: Utterance, position: int) -> float:
    """An edge inside something like a code, which was written as one word, or inside "good morning"."""
    if _cuts_cue(utterance, position):
        return _CUT_CUE_COST
    glued = position < len(utterance.tokens) and utterance.tokens[position]["flags"] & GLUED
    return float(memory.prices["glued_edge"]) if glued else 0.0


@inline
def edge_cost(memory: Memory, utterance: Utterance, first: int, last: int) -> float:
    return _glue_cost(memory, utterance, first) + _glue_cost(memory, utterance, last)


@inline
def new_phrase_cost(costs: PhraseCosts, type_index: int, first: int, last: int) -> float:
    wording = costs.wording
    inside = wording[type_index, last - 1, RUNNING] - wording[type_index, first, RUNNING]
    edges = wording[type_index, first, OPEN] + wording[type_index, last - 1, CLOSE]
    return float(edges + inside + costs.lengths[type_index, min(last - first, LENGTHS) - 1])


@leaf
def price_new_phrases(memory: Memory, utterance: Utterance, costs: PhraseCosts, type_index: int) -> None:
    if costs.priced[type_index]:
        return
    costs.priced[type_index] = True
    stop = _price_lengths(memory, type_index, costs.lengths[type_index])
    opening = -memory.prices["new_phrase_power"] * np.log(_new_share(memory, type_index))
    running, pairs, pair_key = 0.0, 0, 0
    for at in range(len(utterance.tokens)):
        token = utterance.tokens[at]
        inner, first, last_odds = _word_shares(memory, utterance, type_index, token)
        word = utterance.facts[token["row"]]
        case = _case_odds(memory, type_index, token["flags"] & CASE_BITS) * _member_share(
            memory, type_index, word
        )
        case *= _CUE_IN_PHRASE if token["flags"] & NO_PHRASE else 1.0
        running -= np.log(case * _after(memory, pair_key, pairs, word["family"], (1 - stop) * inner))
        pair_key = run_key(WORD_PAIR, type_index, word["family"])
        pairs = get(memory.counts, pair_key)
        closing = _after(memory, pair_key, pairs, END, min(stop * last_odds, 1.0))
        costs.wording[type_index, at, OPEN] = (
            opening - np.log(case * first) + _glue_cost(memory, utterance, at)
        )
        costs.wording[type_index, at, RUNNING] = running
        costs.wording[type_index, at, CLOSE] = _glue_cost(memory, utterance, at + 1) - np.log(closing)


@leaf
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
        costs[at] = -memory.prices["length_power"] * np.log(costs[at] / whole)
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
        token["background"]
        * form_odds(memory, type_index, word)
        / max(word["family_share"], prices["least_family_share"])
    )
    inner_odds = first_odds = last_odds = 1.0
    if kind["first_bag"]:
        likeness = utterance.likeness[token["row"], kind["first_bag"] :]
        inner_odds = prices["flat_share"] + likeness[ALL_WORDS]
        first_odds = prices["flat_share"] + likeness[FIRST_WORDS]
        last_odds = prices["flat_share"] + likeness[LAST_WORDS]
    inner = _in_bag(memory, type_index, FAMILIES, token, word, new * inner_odds)
    first = _in_bag(memory, type_index, FIRST_WORDS, token, word, new * first_odds)
    edge = prices["edge_share"]
    return inner, edge * first + (1 - edge) * inner, (last_odds / inner_odds) ** edge


@inline
def _in_bag(memory: Memory, type_index: int, bag: int, token: Any, word: Any, fallback: float) -> float:
    sums = memory.types[type_index]["bags"][bag]
    if token["kin_share"] and sums:
        fallback += (
            token["kin_share"] * get(memory.counts, bag_key(type_index, bag, token["kin"])) / total(sums)
        )
    count = get(memory.counts, bag_key(type_index, bag, word["family"]))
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
    """How much likelier a word's case is in a type's phrases than between phrases."""
    if case == CASELESS:
        return 1.0
    inside, outside = memory.types[type_index]["cases"], memory.types[CARRIER]["cases"]
    inside_total, outside_total = inside[0] + inside[1] + inside[2], outside[0] + outside[1] + outside[2]
    overall = (inside[case] + outside[case] + 1) / (inside_total + outside_total + 3)
    odds = (
        (inside[case] + 5 * overall)
        / (inside_total + 5)
        * (outside_total + 5)
        / (outside[case] + 5 * overall)
    )
    return float(odds ** memory.prices["case_power"])
