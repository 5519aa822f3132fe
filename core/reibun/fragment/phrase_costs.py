"""What it costs a label to absorb a run of words that it knows, and room for the costs of new phrases.

A known phrase costs by its counts: under the label, under its type, under a type that lends it, or on a list.
"""

from typing import NamedTuple

import numpy as np

from reibun.fragment.counting import run_key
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


class PhraseCosts(NamedTuple):
    known: Records
    known_bounds: Ints
    """Where the known phrases that end at each position start in `known`."""
    wording: Doubles
    """(type, token, `new_phrases.OPEN` or `RUNNING` or `CLOSE`)"""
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
def new_share(memory: Memory, type_index: int) -> float:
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
    of_type *= 1 - new_share(memory, label["type"])
    return discounted(count, label["phrases"], memory.prices["phrase_discount"], of_type)


@inline
def _lent_share(memory: Memory, type_index: int, key: int) -> float:
    share = 0.0
    for lender in range(len(memory.lending) if type_index < len(memory.lending) else 0):
        if memory.lending[type_index, lender] > 0:
            share += memory.lending[type_index, lender] * _type_share(memory, lender, key)
    return float(share * max(new_share(memory, type_index), memory.prices["least_lent_share"]))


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
