"""Continuous DP matching: the chain of stored sentences that is nearest to an input, in one pass."""

import numpy as np

from reibun.jit import Longs, kernel
from reibun.whole.recurrence import NEVER, START_BITS, Query, Sentences, advance, precedes

_START_MASK = (1 << START_BITS) - 1


@kernel
def find_chain(
    sentences: Sentences, query: Query, biases: Longs, threshold: int, join: int, ends: Longs
) -> None:
    """Fill `ends`, of shape (n + 1, 3): for the first i words, F[i], the last sentence or -1, and its start.

        F[0] = 0
        F[i] = min(F[i-1] + insertion, F[s] + join + bias + distance(input words s..i, sentence))

    Every sentence's D[i, 0] is F[i] + join, so one table finds its best start s for each end i; of equal
    starts, the latest. The sentence may end there only if its distance is within `threshold` for each of
    its words, and its bias is not NEVER. In a tie, skipping a word wins, and then `precedes` decides.
    """
    cells, held = np.full(len(sentences.words), NEVER), np.full(len(sentences.spans), NEVER)
    ends[0, 0] = 0
    for at in range(len(query.rows)):
        entry = ends[at, 0] + join + _START_MASK - at
        least, best, best_start = ends[at, 0] + query.insertion, -1, at
        for sentence in range(len(biases)):
            if biases[sentence] == NEVER:
                continue
            path = advance(sentences, sentence, query, at, entry, cells, held)
            total = (path & ~_START_MASK) + biases[sentence]
            if total < least or (total == least and best >= 0 and precedes(sentences, sentence, best)):
                start = _START_MASK - (path & _START_MASK)
                length = sentences.word_starts[sentence + 1] - sentences.word_starts[sentence]
                if (path & ~_START_MASK) - ends[start, 0] - join <= threshold * length:
                    least, best, best_start = total, sentence, start
        ends[at + 1, 0], ends[at + 1, 1], ends[at + 1, 2] = least, best, best_start
