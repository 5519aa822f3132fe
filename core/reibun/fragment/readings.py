"""The cheapest paths through a lattice that differ in their spans, found by searching back from its end.

Each node knows its exact cost from the start, so paths come out in order of cost. The best path must have no
disfluency, and no other that has one is given.
"""

from typing import NamedTuple

import numpy as np

from reibun.fragment.lattice import PHRASE, WIDTH, Lattice, final_node, is_disfluency
from reibun.fragment.table import is_first_sight, mix, new_set
from reibun.fragment.words import Records
from reibun.jit import Doubles, Ints, Longs, inline, kernel, leaf

MOST_READINGS = 16
_MOST_WAITING = 64
_LINKS_PER_POSITION = 64

_LINK = np.dtype(
    [
        ("spans", np.int64),  # a hash of the spans from the node to the end
        ("node", np.int32),
        ("arc", np.int32),
        ("next", np.int32),
    ],
    align=True,
)
_WAITING = np.dtype([("excess", np.float64), ("link", np.int64)])


class Readings(NamedTuple):
    costs: Doubles
    heads: Ints
    """Each reading's first link. A link holds a node, the arc that leaves it and the next link."""
    links: Records


@kernel
def best_readings(lattice: Lattice, margin: float) -> Readings:
    """Those that cost less than `margin` more than the best."""
    links = np.empty(_LINKS_PER_POSITION * len(lattice.positions), _LINK)
    visited = new_set(len(links))
    readings = Readings(np.empty(MOST_READINGS), np.empty(MOST_READINGS, np.int32), links)
    found = _find(lattice, margin, readings, visited, np.empty(_MOST_WAITING, _WAITING))
    return Readings(readings.costs[:found], readings.heads[:found], links)


@leaf
def _find(lattice: Lattice, margin: float, readings: Readings, visited: Longs, queue: Records) -> int:
    """Take the cheapest waiting link, and follow best arcs from it to the start, queueing the detours."""
    links, best = readings.links, lattice.nodes[final_node(lattice)]["cost"]
    size, found = _link(links, 0, final_node(lattice), -1, -1, 0), 0
    waiting = _enqueue(queue, 0, 0.0, 0)
    while waiting and found < MOST_READINGS and size + len(lattice.positions) <= len(links):
        waiting -= 1
        excess, at = queue[waiting]["excess"], queue[waiting]["link"]
        while is_first_sight(visited, mix(links[at]["spans"], links[at]["node"])):
            if links[at]["node"] == 0:
                readings.costs[found], readings.heads[found] = best + excess, at
                found += 1
                break
            size, waiting = _queue_detours(lattice, links, size, at, excess, margin, queue, waiting)
            arc = lattice.nodes[links[at]["node"]]["best"]
            if is_disfluency(lattice.arcs[arc]):
                break
            at, size = size, _link_back(lattice, links, size, at, arc)
    return found


@inline
def _queue_detours(
    lattice: Lattice,
    links: Records,
    size: int,
    at: int,
    excess: float,
    margin: float,
    queue: Records,
    waiting: int,
) -> tuple[int, int]:
    node = lattice.nodes[links[at]["node"]]
    index = node["arcs"]
    # The last links are kept for best arcs, so that the path in hand is finished.
    while index >= 0 and size + len(lattice.positions) < len(links):
        arc = lattice.arcs[index]
        longer = excess + max(lattice.nodes[arc["origin"]]["cost"] + arc["cost"] - node["cost"], 0.0)
        if longer < margin and index != node["best"] and not is_disfluency(arc):
            waiting, size = (
                _enqueue(queue, waiting, longer, size),
                _link_back(lattice, links, size, at, index),
            )
        index = arc["next"]
    return size, waiting


@inline
def _enqueue(queue: Records, waiting: int, excess: float, link: int) -> int:
    """The cheapest is kept last. A full queue drops its dearest."""
    if waiting == len(queue):
        if excess >= queue[0]["excess"]:
            return waiting
        waiting -= 1
        for place in range(waiting):
            queue[place] = queue[place + 1]
    place = waiting
    while place and queue[place - 1]["excess"] <= excess:
        queue[place] = queue[place - 1]
        place -= 1
    queue[place]["excess"], queue[place]["link"] = excess, link
    return waiting + 1


@inline
def _link_back(lattice: Lattice, links: Records, size: int, at: int, index: int) -> int:
    """Add the link that reaches the link `at` by an arc."""
    arc, spans = lattice.arcs[index], links[at]["spans"]
    if arc["move"] == PHRASE:
        spans = mix(spans, arc["what"] << 40 | arc["origin"] // WIDTH << 20 | links[at]["node"] // WIDTH)
    return _link(links, size, arc["origin"], index, at, spans)


@inline
def _link(links: Records, size: int, node: int, arc: int, following: int, spans: int) -> int:
    link = links[size]
    link["node"], link["arc"], link["next"], link["spans"] = node, arc, following, spans
    return size + 1
