"""The recurrence for all lanes at once, in 16 bits. Costs are rounded down, so it gives lower bounds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reibun.jit import Bytes, Ints, Longs, inline, kernel, leaf
from reibun.whole.lanes import Lanes
from reibun.whole.recurrence import LISTED, UNIT, Query

Shorts = NDArray[np.int16]

_ROOM = 16_000
"""No cost passes this, so that the sum of two fits."""
_FINEST = UNIT >> 10
_SAMPLED = 32


class Sweep(NamedTuple):
    """Costs here count in steps of `quantum`."""

    quantum: int
    cells: Shorts
    """(cells,) D[i, 1:] of each lane."""
    distances: Shorts
    """(cells,) from input word i."""
    held: Shorts
    """(spans,)"""
    diagonals: Shorts
    """(lanes,)"""
    bounds: Shorts
    """(lanes,) the last of a lane's cells, plus its bias."""
    biases: Shorts
    """(lanes,)"""


@kernel
def new_sweep(lanes: Lanes, query: Query, biases: Longs, join: int) -> Sweep:
    bonus = max(-biases.min(), 0)
    reach = (len(query.rows) + 1) * max(query.insertion, bonus - join) + len(
        lanes.row_starts
    ) * query.deletion
    reach += join + bonus + query.prices[-1] + LISTED
    quantum = _FINEST  # Doubling keeps whole costs exact.
    while reach > _ROOM * quantum:
        quantum *= 2
    count, size = len(lanes.sentences), len(lanes.cells)
    rounded = np.zeros(count, np.int16)
    for lane in range(count):
        if biases[lanes.sentences[lane]]:
            rounded[lane] = min(biases[lanes.sentences[lane]] // quantum, _ROOM)
    cells, held = np.full(size, _ROOM, np.int16), np.empty(len(lanes.spans), np.int16)
    diagonals, bounds = np.empty(count, np.int16), np.empty(count, np.int16)
    return Sweep(quantum, cells, np.empty(size, np.int16), held, diagonals, bounds, rounded)


@leaf
def advance_all(sweep: Sweep, lanes: Lanes, words: Ints, query: Query, at: int, entry: int) -> int:
    """Do what `advance` does for every lane, fill `sweep.bounds`, and return the least of them."""
    entry, insertion, deletion = (
        entry // sweep.quantum,
        query.insertion // sweep.quantum,
        query.deletion // sweep.quantum,
    )
    types = min(query.opens.shape[1], len(lanes.span_starts) - 1)
    for entity in range(types):
        if query.opens[at, entity]:
            _open_phrases(sweep, lanes, entity, entry, deletion)
    _fill_distances(sweep, lanes, words, query, query.levels[query.rows[at]])
    _fill(sweep.diagonals, entry)
    _fill(sweep.bounds, entry + insertion)
    for row in range(len(lanes.row_starts) - 1):
        start, end = lanes.row_starts[row], lanes.row_starts[row + 1]
        fresh = entry + (row + 1) * deletion
        _advance_row(sweep, sweep.cells[start:end], sweep.distances[start:end], fresh, insertion, deletion)
    for entity in range(types):
        if query.closes[at, entity]:
            _close_phrases(sweep, lanes, entity, deletion)
    return _add_biases(sweep.bounds, sweep.biases)


@leaf
def _advance_row(
    sweep: Sweep, cells: Shorts, distances: Shorts, fresh: int, insertion: int, deletion: int
) -> None:
    diagonals, lefts = sweep.diagonals, sweep.bounds
    # Each sum is cut back to 16 bits, or the vectors would hold 64.
    for lane in range(len(cells)):
        above = min(cells[lane], np.int16(fresh))
        cost = min(np.int16(diagonals[lane] + distances[lane]), np.int16(above + insertion))
        cost = min(cost, np.int16(lefts[lane] + deletion))
        cells[lane], lefts[lane], diagonals[lane] = cost, cost, above


@leaf
def _fill_distances(sweep: Sweep, lanes: Lanes, words: Ints, query: Query, levels: Bytes) -> None:
    """Most words are at one distance from a word, so only the cells of the others are visited."""
    usual = _usual_level(words, levels)
    distances = sweep.distances
    _fill(distances, query.prices[usual] // sweep.quantum)
    for word in range(len(lanes.cell_starts) - 1):
        if levels[word] != usual:
            distance = query.prices[levels[word]] // sweep.quantum
            for at in range(np.uint32(lanes.cell_starts[word]), np.uint32(lanes.cell_starts[word + 1])):
                distances[np.uint32(lanes.cells[at])] = distance


@inline
def _usual_level(words: Ints, levels: Bytes) -> int:
    """The level of most of a sample, if there is one (Boyer and Moore's vote)."""
    usual, lead = 0, 0
    for at in range(0, len(words), len(words) // _SAMPLED + 1):
        usual = levels[words[at]] if lead == 0 else usual
        lead += 1 if levels[words[at]] == usual else -1
    return usual


@leaf
def _open_phrases(sweep: Sweep, lanes: Lanes, entity: int, entry: int, deletion: int) -> None:
    for span in range(lanes.span_starts[entity], lanes.span_starts[entity + 1]):
        lane, first = lanes.spans[span, 0], lanes.spans[span, 1]
        reached = sweep.cells[lanes.row_starts[first - 1] + lane] if first else _ROOM
        sweep.held[span] = min(reached, entry + first * deletion)


@leaf
def _close_phrases(sweep: Sweep, lanes: Lanes, entity: int, deletion: int) -> None:
    listed = LISTED // sweep.quantum
    for span in range(lanes.span_starts[entity], lanes.span_starts[entity + 1]):
        lane, cost = lanes.spans[span, 0], sweep.held[span] + listed
        for row in range(lanes.spans[span, 2] - 1, lanes.lengths[lane]):
            cell = lanes.row_starts[row] + lane
            if cost >= sweep.cells[cell]:
                break  # The cells after it are at most a deletion dearer each.
            sweep.cells[cell] = cost
            if row == lanes.lengths[lane] - 1:
                sweep.bounds[lane] = cost
            cost += deletion


@leaf
def _add_biases(bounds: Shorts, biases: Shorts) -> int:
    least = np.int16(2 * _ROOM)
    for lane in range(len(bounds)):
        bound = np.int16(bounds[lane] + biases[lane])
        bounds[lane], least = bound, min(least, bound)
    return int(least)


@leaf
def _fill(costs: Shorts, cost: int) -> None:
    for at in range(len(costs)):
        costs[at] = cost
