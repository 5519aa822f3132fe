"""The state of one intent's search, and what it costs there to emit a symbol after a node."""

from typing import NamedTuple

import numpy as np

from reibun.fragment.lattice import Lattice, Move, best_nodes_at, offer
from reibun.fragment.logarithms import cost_of
from reibun.fragment.memory import NO_SYMBOL, START
from reibun.fragment.templates import Alone, Templates, following, following_a_deletion
from reibun.fragment.words import Records
from reibun.jit import inline


class Search(NamedTuple):
    templates: Templates
    lattice: Lattice
    contexts: Records
    """A `templates.CONTEXT` for each node."""


class Emission(NamedTuple):
    cost: float
    before: int
    """What the new state keeps of the symbol before: nothing, unless some example has the two in a row."""
    deleted: bool


@inline
def emission(state: Search, origin: int, coming: Alone, least: float) -> Emission:
    """Emit a symbol after a node, with a probability of at least `least`."""
    node, context = state.lattice.nodes[origin], state.contexts[origin]
    chance, follows = following(state.templates, context, coming)
    before = node["previous"] if follows else NO_SYMBOL
    if node["owed"] != NO_SYMBOL:
        return Emission(0.0 if node["owed"] == coming.symbol else np.inf, before, False)
    if least and node["previous"] != coming.symbol:
        chance = max(
            chance, state.templates.prices["asked_first_share"] if node["previous"] == START else least
        )
    with_deletion = following_a_deletion(state.templates, context, coming, chance)
    deleted = with_deletion > chance
    return Emission(cost_of(max(chance, with_deletion)), NO_SYMBOL if deleted else before, deleted)


@inline
def offer_symbol(state: Search, first: int, last: int, coming: Alone, move: Move, least: float) -> None:
    """Emit a symbol from the best nodes at `first`, at the cost of a move on top of its own."""
    lattice = state.lattice
    for origin in best_nodes_at(lattice, first):
        if lattice.nodes[origin]["cost"] + move.cost >= lattice.positions[last]["limit"]:
            break
        cost, before, deleted = emission(state, origin, coming, least)
        priced = Move(move.kind, move.cost + cost, move.what, move.source, move.cost, deleted)
        offer(lattice, origin, last, before, coming.symbol, NO_SYMBOL, priced)
