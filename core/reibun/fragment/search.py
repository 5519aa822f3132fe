"""The beam search that aligns an utterance with the templates of one intent.

    cost(j, b, s) = min over (i, a) and the moves that take tokens i..j and emit the symbol s of
                    cost(i, a, b) + template cost of s after a b + cost of those tokens as s

A word is emitted as itself or as a near word, and a run of words as a label. Either may follow the deletion
of an example's word. An insertion takes a token and emits nothing. Of equal costs, the first found wins.
"""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.counting import run_key
from reibun.fragment.disfluencies import offer_disfluencies
from reibun.fragment.lattice import (
    FINISH,
    INSERT,
    MATCH,
    PHRASE,
    SUBSTITUTE,
    WIDTH,
    Lattice,
    Move,
    close_position,
    move_of,
    new_lattice,
    nodes_at,
    offer,
)
from reibun.fragment.memory import ALL_WORDS, CARRIER, END, FIRST_LABEL, NO_SYMBOL, POOL, START, USES, Memory
from reibun.fragment.new_phrases import RUNNING, new_phrase_cost, price_new_phrases
from reibun.fragment.phrase_costs import NEW, PhraseCosts
from reibun.fragment.table import get, mix, total
from reibun.fragment.templates import (
    Alone,
    alone,
    following,
    following_a_deletion,
    is_context,
    look_up_context,
)
from reibun.fragment.utterance import (
    ASKED,
    COST,
    FIRST,
    KIND,
    LAST,
    LISTING,
    NEGATOR,
    STAND_IN,
    VALUE,
    Utterance,
    has_hint,
    stands_in,
)
from reibun.fragment.words import NEAR_WORDS, PUNCTUATION, Records
from reibun.jit import Doubles, inline, kernel, leaf

_END_AS_NEW = 1e-3
_NEVER_AS_NEW = 1e-12
_WELL_KNOWN = 0.003
"""A word that is this likely in an intent isn't tried as a near word."""
_LONGEST_NEW_PHRASE = 100
"""In tokens. Without a bound, text that is all one phrase would take quadratic time."""
_WELL_SHOWN = 20
_FEW_EXAMPLES = 30
"""An intent with fewer examples than this may have new phrases of any label."""

_CHOICE = np.dtype(
    [
        ("pooled", np.float64),
        ("own", np.float64),
        ("in_use", np.bool_),
        ("takes_new", np.bool_),
        ("asked", np.bool_),
    ],
    align=True,
)


class _Search(NamedTuple):
    memory: Memory
    lattice: Lattice
    group: int
    labels: Records
    entries: Doubles
    """(position, label): a lower bound on the cost of starting a phrase there."""


@kernel
def search(memory: Memory, utterance: Utterance, costs: PhraseCosts, group: int, fluent: bool) -> Lattice:
    """Fill a lattice. A `fluent` utterance is known to have no disfluency left."""
    count = len(utterance.tokens)
    lattice = new_lattice(count, memory.prices["beam"])
    labels = np.zeros(len(memory.labels), _CHOICE)
    state = _Search(memory, lattice, group, labels, np.full((count, len(labels)), -np.inf))
    _choose_labels(state, utterance, costs)
    start = lattice.nodes[0]
    start["cost"], start["before"], start["previous"], start["owed"] = (
        0.0,
        utterance.question,
        START,
        NO_SYMBOL,
    )
    start["arcs"], start["best"], lattice.node_counts[0] = -1, -1, 1
    look_up_context(memory, group, start)
    for last in range(1, count + 1):
        _offer_word(state, utterance, last)
        _offer_stand_ins(state, utterance, last)
        _offer_known_phrases(state, costs, last)
        _offer_new_phrases(state, costs, last)
        _offer_listings(state, utterance, last)
        if not fluent:
            offer_disfluencies(memory, utterance, lattice, last)
        close_position(lattice, last)
        for index in nodes_at(lattice, last):
            look_up_context(memory, group, lattice.nodes[index])
    _offer_end(state, count)
    return lattice


@leaf
def _choose_labels(state: _Search, utterance: Utterance, costs: PhraseCosts) -> None:
    """Known phrases are tried under every label, and new ones under the labels that the intent uses."""
    memory, group = state.memory, state.group
    is_small = get(memory.counts, mix(USES, group)) < _FEW_EXAMPLES
    for index in range(len(state.labels)):
        label, choice, symbol = memory.labels[index], state.labels[index], FIRST_LABEL + index
        marked = get(memory.counts, mix(run_key(USES, POOL, symbol), 0)) > 0
        used = get(memory.counts, mix(run_key(USES, group, symbol), 0)) > 0
        choice["asked"] = has_hint(utterance.hints, ASKED, index)
        choice["in_use"] = marked or label["standalone"] or choice["asked"]
        choice["takes_new"] = (used or choice["asked"] or (marked and is_small)) and not label["closed"]
        _, choice["pooled"], choice["own"] = alone(memory, group, symbol, _label_as_new(state, marked))
        if choice["takes_new"]:
            price_new_phrases(memory, utterance, costs, label["type"])


@inline
def _label_as_new(state: _Search, marked: bool) -> float:
    """A marked label comes to an intent through the pool. One that no example marks needs its own share."""
    return float(state.memory.prices["label_share"] / len(state.labels)) * (1e-3 if marked else 1.0)


@leaf
def _offer_symbol(state: _Search, first: int, last: int, coming: Alone, move: Move, least: float) -> float:
    """Emit a symbol from each node at `first`, with a probability of at least `least`.

    Return a lower bound on the cost of any path up to and including the symbol, but without `move`.
    """
    memory, lattice, symbol = state.memory, state.lattice, coming.symbol
    bound = np.inf
    for index in nodes_at(lattice, first):
        node = lattice.nodes[index]
        if node["cost"] + move.cost >= lattice.limits[last]:
            return float(min(bound, node["cost"]))
        if node["owed"] != NO_SYMBOL and node["owed"] != symbol:
            continue
        cost, deleted = _symbol_cost(state, node, coming, least)
        bound = min(bound, node["cost"] + cost)
        if node["cost"] + move.cost + cost < lattice.limits[last]:
            follows = not deleted and is_context(memory, node["previous"], symbol)
            priced = Move(move.kind, move.cost + cost, move.what, move.source, move.cost, deleted)
            offer(lattice, index, last, node["previous"] if follows else NO_SYMBOL, symbol, NO_SYMBOL, priced)
    return bound


@inline
def _symbol_cost(state: _Search, node: Any, coming: Alone, least: float) -> tuple[float, bool]:
    """The cost of a symbol after a node, and whether it takes a deletion."""
    prices = state.memory.prices
    if node["owed"] != NO_SYMBOL:
        return 0.0, False
    if least and node["previous"] == START:
        least = prices["asked_first_share"]
    elif node["previous"] == coming.symbol:
        least = 0.0
    cost = -np.log(max(following(state.memory, state.group, node, coming), least))
    if cost > prices["deletion"]:
        share = following_a_deletion(state.memory, node, coming.symbol)
        with_deletion = prices["deletion"] - np.log(share * min(coming.own / coming.pooled, 1.0))
        if with_deletion < cost:
            return with_deletion, True
    return cost, False


@leaf
def _offer_word(state: _Search, utterance: Utterance, last: int) -> None:
    memory, token = state.memory, utterance.tokens[last - 1]
    word = utterance.facts[token["row"]]
    itself = alone(memory, state.group, token["symbol"], token["as_carrier"])
    _offer_symbol(state, last - 1, last, itself, move_of(MATCH, 0.0, 0), 0.0)
    for place in range(NEAR_WORDS if itself.own < _WELL_KNOWN else 0):
        near = utterance.facts[word["near"][place]]
        if word["near_odds"][place] > 0 and not (word["in_thesaurus"] and near["in_thesaurus"]):
            share = memory.prices["substitution_share"] * token["background"] * word["near_odds"][place]
            move = move_of(SUBSTITUTE, -np.log(min(share, 0.3)), word["near"][place])
            _offer_symbol(
                state, last - 1, last, alone(memory, state.group, near["symbol"], _NEVER_AS_NEW), move, 0.0
            )
    insertion = move_of(INSERT, _insertion_cost(memory, utterance, last - 1), 0)
    for index in nodes_at(state.lattice, last - 1):
        node = state.lattice.nodes[index]
        if node["owed"] == NO_SYMBOL or word["shape"] == PUNCTUATION:
            offer(state.lattice, index, last, node["before"], node["previous"], node["owed"], insertion)


@inline
def _insertion_cost(memory: Memory, utterance: Utterance, at: int) -> float:
    """The penalty, and the surprise of the word. Punctuation is mostly a matter of who wrote speech down."""
    token = utterance.tokens[at]
    word = utterance.facts[token["row"]]
    if word["shape"] == PUNCTUATION and word["length"] == 1:
        return float(0.7 * memory.prices["insertion"])
    share = 0.3 * token["carried"] / (total(memory.types[CARRIER]["bags"][ALL_WORDS]) + 1)
    cost = memory.prices["insertion"] - np.log(token["background"] + share)
    for hint in utterance.hints:
        if hint[KIND] == NEGATOR and hint[FIRST] <= at < hint[LAST]:
            cost += memory.prices["negator"]
    return float(cost)


@leaf
def _offer_stand_ins(state: _Search, utterance: Utterance, last: int) -> None:
    """Emit, for a thesaurus word or a misspelling, the words of the examples that it may stand for."""
    memory, lattice = state.memory, state.lattice
    walker = lattice.nodes[len(lattice.nodes) - 1]
    for number in range(len(utterance.hints)):
        hint = utterance.hints[number]
        for index in nodes_at(lattice, hint[FIRST]) if stands_in(hint) and hint[LAST] == last else range(0):
            lattice.nodes[len(lattice.nodes) - 1] = lattice.nodes[index]
            cost = hint[COST] / 100 if walker["owed"] == NO_SYMBOL else np.inf
            for row in hint[STAND_IN : STAND_IN + hint[VALUE]]:
                coming = alone(memory, state.group, utterance.facts[row]["symbol"], _NEVER_AS_NEW)
                cost -= np.log(following(memory, state.group, walker, coming))
                walker["before"], walker["previous"] = walker["previous"], coming.symbol
                look_up_context(memory, state.group, walker)
            move = move_of(SUBSTITUTE, cost, -1 - number)
            offer(lattice, index, last, walker["before"], walker["previous"], NO_SYMBOL, move)


@leaf
def _offer_listings(state: _Search, utterance: Utterance, last: int) -> None:
    """After a phrase and "or", owe another of its label, unless the examples show well how "or" is used."""
    lattice, move = state.lattice, move_of(INSERT, state.memory.prices["listing"], 0)
    if utterance.tokens[last - 1]["carried"] > _WELL_SHOWN:
        return
    for hint in utterance.hints:
        if hint[KIND] == LISTING and hint[LAST] == last:
            for index in nodes_at(lattice, hint[FIRST]):
                node = lattice.nodes[index]
                if 0 <= node["previous"] - FIRST_LABEL < len(state.labels) and node["owed"] == NO_SYMBOL:
                    offer(lattice, index, last, node["before"], node["previous"], node["previous"], move)


@inline
def _offer_phrase(state: _Search, first: int, last: int, label: int, source: int, cost: float) -> None:
    prices = state.memory.prices
    cost -= prices["label_bonus"]
    floor = max(state.lattice.nodes[first * WIDTH]["cost"], state.entries[first, label])
    if floor + cost < state.lattice.limits[last]:
        choice, move = state.labels[label], Move(PHRASE, cost, label, source, 0.0, False)
        coming = Alone(FIRST_LABEL + label, choice["pooled"], choice["own"])
        least = prices["asked_later_share"] if choice["asked"] else 0.0
        state.entries[first, label] = max(floor, _offer_symbol(state, first, last, coming, move, least))


@leaf
def _offer_known_phrases(state: _Search, costs: PhraseCosts, last: int) -> None:
    for phrase in costs.known[costs.known_bounds[last] : costs.known_bounds[last + 1]]:
        if state.labels[phrase["label"]]["in_use"]:
            _offer_phrase(state, phrase["first"], last, phrase["label"], phrase["source"], phrase["cost"])


@leaf
def _offer_new_phrases(state: _Search, costs: PhraseCosts, last: int) -> None:
    lattice = state.lattice
    for label in range(len(state.labels)):
        type_index = state.memory.labels[label]["type"]
        for first in (
            range(last - 1, max(last - _LONGEST_NEW_PHRASE, 0) - 1, -1)
            if state.labels[label]["takes_new"]
            else range(0)
        ):
            running = costs.wording[type_index, :, RUNNING]
            # Once the words after the first cost more than the beam allows, a longer phrase will too.
            rest = lattice.nodes[(first + 1) * WIDTH]["cost"] + running[last - 1] - running[first]
            if first + 1 < last and rest > lattice.limits[last]:
                break
            _offer_phrase(state, first, last, label, NEW, new_phrase_cost(costs, type_index, first, last))


@leaf
def _offer_end(state: _Search, count: int) -> None:
    lattice, end = state.lattice, alone(state.memory, state.group, END, _END_AS_NEW)
    for index in nodes_at(lattice, count):
        node = lattice.nodes[index]
        label = node["previous"] - FIRST_LABEL
        answered = 0 <= label < len(state.labels) and state.labels[label]["asked"]
        if node["owed"] == NO_SYMBOL:
            cost, deleted = _symbol_cost(
                state, node, end, state.memory.prices["asked_first_share"] * answered
            )
            offer(
                lattice, index, count + 1, NO_SYMBOL, END, NO_SYMBOL, Move(FINISH, cost, 0, 0, 0.0, deleted)
            )
