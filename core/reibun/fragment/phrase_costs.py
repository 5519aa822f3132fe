"""What it costs a label to absorb a run of words that it knows, and room for the costs of new phrases.

A known phrase costs by its counts: under the label, under its type, under a type that lends it, or on a list.
"""

from typing import NamedTuple

import numpy as np

from reibun.fragment.counting import holds, run_key
from reibun.fragment.logarithms import cost_of
from reibun.fragment.memory import (
    GLUED,
    LABEL_PHRASE,
    LENGTHS,
    NO_PHRASE,
    PREFIX,
    TYPE_PHRASE,
    WHOLE,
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
_CUT_CUE_COST = 14.0
_STORED_SHARE, _LENT_SHARE = range(2)


class PhraseCosts(NamedTuple):
    known: Records
    known_bounds: Ints
    """Where the known phrases that end at each position start in `known`."""
    wording: Doubles
    """(type, token, `new_phrases.OPEN` or `RUNNING` or `CLOSE`)"""
    lengths: Doubles
    priced: Bools
    """The types whose wording and lengths are filled in."""


class _Finds(NamedTuple):
    found: Records
    shares: Doubles
    """(stored or lent, type): the probability of the phrase at hand."""


@kernel
def phrase_costs(memory: Memory, utterance: Utterance) -> PhraseCosts:
    count, types = len(utterance.tokens), len(memory.types)
    found = np.empty(_KNOWN_PER_TOKEN * (count + 1), KNOWN)
    size = _find_known(memory, utterance, _Finds(found, np.empty((2, types))))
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
def _find_known(memory: Memory, utterance: Utterance, finds: _Finds) -> int:
    size, has_stand_ins = 0, False
    for hint in utterance.hints:
        has_stand_ins |= stands_in(hint)
        if hint[KIND] == GIVEN:
            cost = hint[COST] / 100 + edge_cost(memory, utterance, hint[FIRST], hint[LAST])
            size = _note(finds.found, size, hint[FIRST], hint[LAST], hint[VALUE], ON_LIST, cost)
    for first in range(len(utterance.tokens)):
        if utterance.tokens[first]["types"]:
            size = _follow(memory, utterance, first, first, PREFIX, 0.0, finds, size)
        if has_stand_ins:
            size = _follow_stand_ins(memory, utterance, first, finds, size)
    return size


@leaf
def _follow(
    memory: Memory, utterance: Utterance, first: int, at: int, key: int, cost: float, finds: _Finds, size: int
) -> int:
    """Note the known phrases that start at `first`, given the key of their words before `at`."""
    while True:
        types = get(memory.counts, mix(key, WHOLE)) if at > first else 0
        if types:
            _share_among_types(memory, key, types, finds.shares)
            edges = edge_cost(memory, utterance, first, at)
            size = _note_labels(memory, key, first, at, cost + edges, finds, size)
        if at == len(utterance.tokens):
            return size
        key = mix(key, utterance.tokens[at]["symbol"])
        if not get(memory.counts, key):
            return size
        at += 1


@leaf
def _follow_stand_ins(memory: Memory, utterance: Utterance, first: int, finds: _Finds, size: int) -> int:
    """Note the known phrases that start at `first` and differ by one stand-in from what was said."""
    key, at = PREFIX, first
    while at < len(utterance.tokens) and (at == first or get(memory.counts, key)):
        for hint in utterance.hints:
            if stands_in(hint) and hint[FIRST] == at:
                other = key
                for row in hint[STAND_IN : STAND_IN + hint[VALUE]]:
                    other = mix(other, utterance.facts[row]["symbol"])
                size = _follow(memory, utterance, first, hint[LAST], other, hint[COST] / 100, finds, size)
        key, at = mix(key, utterance.tokens[at]["symbol"]), at + 1
    return size


@inline
def _share_among_types(memory: Memory, key: int, types: int, shares: Doubles) -> None:
    stored, lent = shares[_STORED_SHARE], shares[_LENT_SHARE]
    for kind in range(len(stored)):
        stored[kind] = lent[kind] = 0.0
    for lender in range(len(stored)):
        count = get(memory.counts, run_key(TYPE_PHRASE, lender, key)) if holds(types, lender) else 0
        if count:
            stored[lender] = count / total(memory.types[lender]["phrases"])
            for borrower in range(len(memory.lending) if lender < len(memory.lending) else 0):
                lent[borrower] += memory.lending[borrower, lender] * stored[lender]


@inline
def _note_labels(
    memory: Memory, key: int, first: int, last: int, cost: float, finds: _Finds, size: int
) -> int:
    prices = memory.prices
    for index in range(len(memory.labels)):
        label = memory.labels[index]
        stored, lent = finds.shares[_STORED_SHARE, label["type"]], finds.shares[_LENT_SHARE, label["type"]]
        if stored:
            count = get(memory.counts, run_key(LABEL_PHRASE, index, key))
            of_type = stored * (1 - new_share(memory, label["type"]))
            share = discounted(count, label["phrases"], prices["phrase_discount"], of_type)
            size = _note(finds.found, size, first, last, index, STORED, cost + cost_of(share))
        elif lent and not label["closed"]:
            share = lent * max(new_share(memory, label["type"]), prices["least_lent_share"])
            size = _note(finds.found, size, first, last, index, LENT, cost + cost_of(share))
    return size


@inline
def new_share(memory: Memory, type_index: int) -> float:
    """The share of phrases seen once: closed lists stay closed and names stay open, with no setting."""
    kind, prior = memory.types[type_index], memory.prices["new_phrase_prior"]
    # Examples that were generated from a list repeat every phrase, and yet show that there are many.
    singles = max(kind["singles"], _LEAST_SINGLES * (distinct(kind["phrases"]) - 3))
    return float((singles + prior) / (total(kind["phrases"]) + prior + 0.5))


@inline
def _cuts_cue(utterance: Utterance, position: int) -> bool:
    tokens = utterance.tokens
    return (
        0 < position < len(tokens)
        and tokens[position - 1]["flags"] & tokens[position]["flags"] & NO_PHRASE != 0
    )


@inline
def glue_cost(memory: Memory, utterance: Utterance, position: int) -> float:
    """An edge inside something like a code, which was written as one word, or inside "good morning"."""
    if _cuts_cue(utterance, position):
        return _CUT_CUE_COST
    glued = position < len(utterance.tokens) and utterance.tokens[position]["flags"] & GLUED
    return float(memory.prices["glued_edge"]) if glued else 0.0


@inline
def edge_cost(memory: Memory, utterance: Utterance, first: int, last: int) -> float:
    return glue_cost(memory, utterance, first) + glue_cost(memory, utterance, last)
