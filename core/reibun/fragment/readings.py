"""The cheapest paths through a lattice that differ in their spans, found by searching back from its end.

Each node knows its exact cost from the start, so paths come out in order of cost. The best path must have no
disfluency, and no other that has one is given.
"""

import heapq
from typing import NamedTuple

import numpy as np

from reibun.fragment.lattice import PHRASE, SKIP, WIDTH, WITHDRAW, Lattice, final_node
from reibun.fragment.table import add, mix
from reibun.fragment.words import Records
from reibun.jit import Doubles, Ints, inline, kernel

MOST_READINGS = 16
_MARGIN = 16.0
_LINKS_PER_POSITION = 96

_LINK = np.dtype(
    [
        ("spans", np.int64),  # a hash of the spans from the node to the end
        ("node", np.int32),
        ("arc", np.int32),
        ("next", np.int32),
    ],
    align=True,
)


class Readings(NamedTuple):
    costs: Doubles
    heads: Ints
    """Each reading's first link. A link holds a node, the arc that leaves it and the next link."""
    links: Records


@kernel
def best_readings(lattice: Lattice) -> Readings:
    links = np.empty(_LINKS_PER_POSITION * len(lattice.limits), _LINK)
    visited = np.zeros(((1 << int(np.log2(len(links)) + 1)) + 1, 2), np.int64)
    costs, heads = np.empty(MOST_READINGS), np.empty(MOST_READINGS, np.int32)
    size, found = _link(links, 0, final_node(lattice), -1, -1, 0), 0
    best = lattice.nodes[final_node(lattice)]["cost"]
    # Of equal costs the newest link comes first, which finishes a path before it starts another.
    queue = [(0.0, 0)]
    while queue and found < MOST_READINGS:
        excess, at = heapq.heappop(queue)
        link = links[-at]
        if add(visited, mix(link["spans"], link["node"]), 1):
            continue
        if link["node"] == 0:
            costs[found], heads[found] = best + excess, -at
            found += 1
        node = lattice.nodes[link["node"]]
        # The last links are kept for best arcs, so that at least the best path is finished.
        crowded = size + len(lattice.limits) + WIDTH * 4 > len(links)
        arc_index = node["arcs"]
        while arc_index >= 0 and size < len(links):
            arc = lattice.arcs[arc_index]
            detour = lattice.nodes[arc["origin"]]["cost"] + arc["cost"] - node["cost"]
            detour = 0.0 if arc_index == node["best"] else max(detour, 1e-9)
            is_fluent = arc["move"] != SKIP and arc["move"] != WITHDRAW
            if is_fluent and excess + detour < _MARGIN and (not crowded or detour == 0):
                spans = link["spans"]
                if arc["move"] == PHRASE:
                    spans = mix(mix(mix(spans, arc["what"]), arc["origin"] // WIDTH), link["node"] // WIDTH)
                heapq.heappush(queue, (excess + detour, -size))
                size = _link(links, size, arc["origin"], arc_index, -at, spans)
            arc_index = arc["next"]
    return Readings(costs[:found], heads[:found], links)


@inline
def _link(links: Records, size: int, node: int, arc: int, following: int, spans: int) -> int:
    link = links[size]
    link["node"], link["arc"], link["next"], link["spans"] = node, arc, following, spans
    return size + 1
