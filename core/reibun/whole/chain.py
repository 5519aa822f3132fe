"""Continuous DP matching: the chain of stored sentences that is nearest to an input, in one pass."""

from typing import NamedTuple

import numpy as np

from reibun.jit import Ints, Longs, kernel, leaf
from reibun.whole.lanes import Lanes
from reibun.whole.recurrence import NEVER, START_BITS, Query, Sentences, advance, clear, precedes
from reibun.whole.sweep import Shorts, advance_all, new_sweep

_START_MASK = (1 << START_BITS) - 1
_BLOCK = 128
"""Bounds that are compared at once."""


class _Exact(NamedTuple):
    """The exact recurrence, which a sentence catches up with only when it may win."""

    cells: Longs
    held: Longs
    done: Ints
    """(sentences,) the input words that each has been taken through."""
    biases: Longs
    threshold: int
    join: int


@kernel
def find_chain(
    sentences: Sentences, lanes: Lanes, query: Query, biases: Longs, threshold: int, join: int, ends: Longs
) -> None:
    """Fill `ends`, of shape (n + 1, 3): for the first i words, F[i], the last sentence or -1, and its start.

        F[0] = 0
        F[i] = min(F[i-1] + insertion, F[s] + join + bias + distance(input words s..i, sentence))

    Every sentence's D[i, 0] is F[i] + join, so one table finds its best start s for each end i; of equal
    starts, the latest. The sentence may end there only if its distance is within `threshold` for each of
    its words, and its bias is not NEVER. In a tie, skipping a word wins, and then `precedes` decides.

    The answer is that of running the DP on every sentence, but most of those in `lanes` are spared it.
    """
    cells, held = np.empty(len(sentences.words), np.int64), np.empty(len(sentences.spans), np.int64)
    exact = _Exact(cells, held, np.zeros(len(biases), np.int32), biases, threshold, join)
    sweep = new_sweep(lanes, query, biases, join)
    bounds = sweep.bounds
    ends[0, 0] = 0
    for end in range(1, len(ends)):
        least = advance_all(sweep, lanes, sentences.words, query, end - 1, ends[end - 1, 0] + join)
        ends[end, 0], ends[end, 1], ends[end, 2] = ends[end - 1, 0] + query.insertion, -1, end - 1
        # The least bound comes first, which leaves the rest a good cost to beat.
        lane = _next_within(bounds, 0, least)
        if lane < len(bounds):
            _try(sentences, lanes.sentences[lane], query, least * sweep.quantum, exact, end, ends)
        lane = _next_within(bounds, 0, ends[end, 0] // sweep.quantum)
        while lane < len(bounds):
            _try(sentences, lanes.sentences[lane], query, bounds[lane] * sweep.quantum, exact, end, ends)
            lane = _next_within(bounds, lane + 1, ends[end, 0] // sweep.quantum)
        for sentence in range(len(bounds), len(biases)):
            _try(sentences, sentence, query, -NEVER, exact, end, ends)


@leaf
def _next_within(bounds: Shorts, lane: int, limit: int) -> int:
    while lane < len(bounds):
        block = bounds[lane : lane + _BLOCK]
        least = np.int16(limit + 1)
        for at in range(len(block)):
            least = min(least, block[at])
        if least <= limit:
            while bounds[lane] > limit:
                lane += 1
            return lane
        lane += _BLOCK
    return lane


@leaf
def _try(
    sentences: Sentences, sentence: int, query: Query, bound: int, exact: _Exact, end: int, ends: Longs
) -> None:
    """Let a sentence end the chain of the first `end` words, if it beats the best so far."""
    bias, done = exact.biases[sentence], exact.done[sentence]
    if bias == NEVER or done == end or not _beats(sentences, sentence, bound, ends[end]):
        return
    if done == 0:
        clear(sentences, sentence, exact.cells, exact.held)
    path = 0
    for at in range(done, end):
        entry = ends[at, 0] + exact.join + _START_MASK - at
        path = advance(sentences, sentence, query, at, entry, exact.cells, exact.held)
    exact.done[sentence] = end
    cost, start = path & ~_START_MASK, _START_MASK - (path & _START_MASK)
    length = sentences.word_starts[sentence + 1] - sentences.word_starts[sentence]
    is_within = cost - ends[start, 0] - exact.join <= exact.threshold * length
    if is_within and _beats(sentences, sentence, cost + bias, ends[end]):
        ends[end, 0], ends[end, 1], ends[end, 2] = cost + bias, sentence, start


@leaf
def _beats(sentences: Sentences, sentence: int, cost: int, best: Longs) -> bool:
    return bool(
        cost < best[0] or (cost == best[0] and best[1] >= 0 and precedes(sentences, sentence, best[1]))
    )
