"""What it costs a label to absorb a run of words that is known.

A known phrase costs by its counts: under the label, under its type, under a type that lends it, or on a list.
"""

from typing import NamedTuple

import numpy as np

from reibun.fragment.counting import holds, run_key
from reibun.fragment.logarithms import cost_of
from reibun.fragment.memory import (
    BOUND,
    GLUED,
    LABEL_PHRASE,
    NO_PHRASE,
    PREFIX,
    SPOKEN,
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
_TEARING_COST, _TEARING_WRITTEN = 14.0, 30.0
"""No span at all is better than the 5 of ".5"."""
_MOST_FOREIGN, _LEAST_FOREIGN_SHARE = 3, 0.2
"""Of the labels that an intent doesn't use, a phrase is tried under the few that are about the likeliest."""


class KnownPhrases(NamedTuple):
    phrases: Records
    bounds: Ints
    """Where the phrases that end at each position start."""


class _Finds(NamedTuple):
    found: Records
    is_own: Bools
    shares: Doubles
    """By type, the probability of the phrase at hand."""
    holders: Ints
    """The types that have it."""


@kernel
def known_phrases(memory: Memory, utterance: Utterance, is_own: Bools) -> KnownPhrases:
    """`is_own` marks the labels that the intent uses or that were asked for."""
    count, types = len(utterance.tokens), len(memory.types)
    found = np.empty(_KNOWN_PER_TOKEN * (count + 1), KNOWN)
    size = _find_known(memory, utterance, _Finds(found, is_own, np.zeros(types), np.empty(types, np.int32)))
    return _by_end(found[:size], count)


@kernel
def _by_end(found: Records, count: int) -> KnownPhrases:
    bounds = np.zeros(count + 3, np.int32)
    for phrase in found:
        bounds[phrase["last"] + 2] += 1
    for position in range(1, len(bounds)):
        bounds[position] += bounds[position - 1]
    known = np.empty(len(found), KNOWN)
    for at in range(len(found)):
        known[bounds[found[at]["last"] + 1]] = found[at]
        bounds[found[at]["last"] + 1] += 1
    return KnownPhrases(known, bounds)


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
            holders = _find_holders(memory, key, types, finds)
            phrase = key, first, at, cost + edge_cost(memory, utterance, first, at)
            size = _note_labels(memory, phrase, finds, holders, size)
            for holder in finds.holders[:holders]:
                finds.shares[holder] = 0.0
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
def _find_holders(memory: Memory, key: int, types: int, finds: _Finds) -> int:
    holders = 0
    for kind in range(len(memory.types)):
        count = get(memory.counts, run_key(TYPE_PHRASE, kind, key)) if holds(types, kind) else 0
        if count:
            finds.shares[kind] = count / total(memory.types[kind]["phrases"])
            finds.holders[holders], holders = kind, holders + 1
    return holders


@inline
def _note_labels(
    memory: Memory, phrase: tuple[int, int, int, float], finds: _Finds, holders: int, size: int
) -> int:
    key, first, last, cost = phrase
    likeliest, foreign = 0.0, 0
    for label in memory.labels:
        likeliest = max(likeliest, label["marked"] * finds.shares[label["type"]])
    for index in range(len(memory.labels)):
        label, is_own = memory.labels[index], finds.is_own[index]
        of_type = finds.shares[label["type"]]
        is_likely = label["marked"] * of_type > _LEAST_FOREIGN_SHARE * likeliest and foreign < _MOST_FOREIGN
        if of_type and (is_own or is_likely):
            share, foreign = _stored_share(memory, index, key, of_type), foreign + (not is_own)
            size = _note(finds.found, size, first, last, index, STORED, cost + cost_of(share))
        elif is_own and not label["closed"]:
            share = _lent_share(memory, label["type"], finds, holders)
            size = (
                _note(finds.found, size, first, last, index, LENT, cost + cost_of(share)) if share else size
            )
    return size


@inline
def _stored_share(memory: Memory, index: int, key: int, of_type: float) -> float:
    label, count = memory.labels[index], get(memory.counts, run_key(LABEL_PHRASE, index, key))
    fallback = of_type * (1 - new_share(memory, label["type"]))
    return discounted(count, label["phrases"], memory.prices["phrase_discount"], fallback)


@inline
def _lent_share(memory: Memory, borrower: int, finds: _Finds, holders: int) -> float:
    share = 0.0
    for lender in finds.holders[:holders]:
        if max(borrower, lender) < len(memory.lending):
            share += memory.lending[borrower, lender] * finds.shares[lender]
    return share and share * max(new_share(memory, borrower), memory.prices["least_lent_share"])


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
    """An edge inside something like a code, a number or "good morning"."""
    if _cuts_cue(utterance, position):
        return _TEARING_COST
    flags = utterance.tokens[position]["flags"] if position < len(utterance.tokens) else 0
    if flags & BOUND:
        return _TEARING_COST if flags & SPOKEN else _TEARING_WRITTEN
    return float(memory.prices["glued_edge"]) if flags & GLUED else 0.0


@inline
def edge_cost(memory: Memory, utterance: Utterance, first: int, last: int) -> float:
    return glue_cost(memory, utterance, first) + glue_cost(memory, utterance, last)
