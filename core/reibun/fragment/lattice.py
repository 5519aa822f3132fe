"""The states and moves that a search keeps, in flat arrays with a fixed share for each position."""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.words import Records
from reibun.jit import inline, kernel, leaf

WIDTH = 24
"""The most nodes at one position."""
_ARCS = 96

MATCH, SUBSTITUTE, INSERT, PHRASE, SKIP, WITHDRAW, FINISH = range(7)
"""The moves. SKIP inserts a disfluency, and WITHDRAW what the speaker took back."""

NODE = np.dtype(
    [
        ("cost", np.float64),
        ("before", np.int64),
        ("previous", np.int64),
        ("owed", np.int64),  # the symbol that has to come next, since it is being said again
        ("arcs", np.int32),  # the head of the list of arcs that lead here
        ("best", np.int32),
    ]
)

ARC = np.dtype(
    [
        ("cost", np.float64),
        ("phrase_cost", np.float64),
        ("origin", np.int32),
        ("next", np.int32),
        ("move", np.int32),
        ("what", np.int32),  # a label, the row of a substitute, minus a hint's number, or the node taken back
        ("source", np.int32),  # of a phrase
        ("deleted", np.int32),  # whether an example's word was left out before it
    ]
)


_POSITION = np.dtype(
    [
        ("limit", np.float64),  # the cost past which a path is dropped
        ("nodes", np.int32),
        ("arcs", np.int32),
    ]
)


class Lattice(NamedTuple):
    """Position p owns the nodes from p * WIDTH. The one after the last token's holds the final node."""

    nodes: Records
    arcs: Records
    positions: Records
    beam: float
    origins: int


class Move(NamedTuple):
    kind: int
    cost: float
    what: int
    source: int
    phrase_cost: float
    deleted: bool


@inline
def move_of(kind: int, cost: float, what: int) -> Move:
    return Move(kind, cost, what, 0, 0.0, False)


@inline
def is_disfluency(arc: Any) -> bool:
    return bool(arc["move"] == SKIP or arc["move"] == WITHDRAW)


@kernel
def new_lattice(tokens: int, beam: float, origins: int, before: int, previous: int) -> Lattice:
    """With the node that all paths start from, which has the given symbols."""
    positions = np.zeros(tokens + 2, _POSITION)
    for position in positions:
        position["limit"] = np.inf
    nodes, arcs = np.empty(len(positions) * WIDTH + 1, NODE), np.empty(len(positions) * _ARCS, ARC)
    start = nodes[0]
    start["cost"], start["before"], start["previous"], start["owed"] = 0.0, before, previous, 0
    start["arcs"], start["best"], positions[0]["nodes"] = -1, -1, 1
    return Lattice(nodes, arcs, positions, beam, origins)


@inline
def final_node(lattice: Lattice) -> int:
    return (len(lattice.positions) - 1) * WIDTH


@inline
def nodes_at(lattice: Lattice, position: int) -> range:
    return range(position * WIDTH, position * WIDTH + lattice.positions[position]["nodes"])


@inline
def best_nodes_at(lattice: Lattice, position: int) -> range:
    """Of a closed position."""
    return range(
        position * WIDTH, position * WIDTH + min(lattice.positions[position]["nodes"], lattice.origins)
    )


@inline
def offer(
    lattice: Lattice, origin: int, position: int, before: int, previous: int, owed: int, move: Move
) -> None:
    """Record a move into the state (position, last two symbols, owed symbol). The first of equals wins."""
    cost = lattice.nodes[origin]["cost"] + move.cost
    if not cost < lattice.positions[position]["limit"]:
        return
    index = _node_for(lattice, position, before, previous, owed, cost)
    if index < 0:
        return
    node = lattice.nodes[index]
    improves = cost < node["cost"]
    at = _arc_for(lattice, position, index, improves)
    if at < 0:
        return
    arc = lattice.arcs[at]
    arc["cost"], arc["phrase_cost"], arc["origin"] = move.cost, move.phrase_cost, origin
    arc["move"], arc["what"], arc["source"], arc["deleted"] = move.kind, move.what, move.source, move.deleted
    if improves:
        node["cost"], node["best"] = cost, at
        # A state that owes a symbol may lead nowhere, so it mustn't push others out of the beam.
        if not owed:
            lattice.positions[position]["limit"] = min(
                lattice.positions[position]["limit"], cost + lattice.beam
            )


@leaf
def offer_seldom(
    lattice: Lattice, origin: int, position: int, before: int, previous: int, owed: int, move: Move
) -> None:
    """`offer` for the rarer moves, whose callers needn't each compile a copy of it."""
    offer(lattice, origin, position, before, previous, owed, move)


@inline
def _node_for(lattice: Lattice, position: int, before: int, previous: int, owed: int, cost: float) -> int:
    """The state's node: the one it has, a free one, or the worst if it is worse. Else -1."""
    worst = position * WIDTH
    for index in nodes_at(lattice, position):
        node = lattice.nodes[index]
        if node["previous"] == previous and node["before"] == before and node["owed"] == owed:
            return index
        if node["cost"] > lattice.nodes[worst]["cost"]:
            worst = index
    if lattice.positions[position]["nodes"] < WIDTH:
        worst = position * WIDTH + lattice.positions[position]["nodes"]
        lattice.positions[position]["nodes"] += 1
    elif lattice.nodes[worst]["cost"] <= cost:
        return -1
    node = lattice.nodes[worst]
    node["before"], node["previous"], node["owed"] = before, previous, owed
    node["cost"], node["arcs"], node["best"] = np.inf, -1, -1
    return worst


@inline
def _arc_for(lattice: Lattice, position: int, index: int, improves: bool) -> int:
    """A free arc into a node. The last few are kept for best arcs, which then overwrite each other."""
    node, free = lattice.nodes[index], _ARCS - lattice.positions[position]["arcs"]
    if free == 0 or (free <= WIDTH and node["best"] >= 0):
        return int(node["best"]) if improves else -1
    at = position * _ARCS + lattice.positions[position]["arcs"]
    lattice.positions[position]["arcs"] += 1
    lattice.arcs[at]["next"], node["arcs"] = node["arcs"], at
    return int(at)


@leaf
def close_position(lattice: Lattice, position: int) -> None:
    """Sort a position's nodes, cheapest first, and drop those outside the beam."""
    nodes, first, spare = lattice.nodes, position * WIDTH, len(lattice.nodes) - 1
    for index in nodes_at(lattice, position):
        nodes[spare] = nodes[index]
        place = index
        while place > first and nodes[place - 1]["cost"] > nodes[spare]["cost"]:
            nodes[place] = nodes[place - 1]
            place -= 1
        nodes[place] = nodes[spare]
    count = lattice.positions[position]["nodes"]
    while count and not nodes[first + count - 1]["cost"] <= lattice.positions[position]["limit"]:
        count -= 1
    lattice.positions[position]["nodes"] = count
