"""Groups words by their vectors and by the contexts that they share."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from reibun.jit import Floats

Context = tuple[int, str]
"""A side, and the word or the label that stands there."""

_MOST_CONTEXTS = 2_000


def context_likeness(contexts: Sequence[Counter[Context]]) -> Floats:
    """The cosines of the words' contexts, in which a context counts for more if few words have it."""
    spread = Counter(context for counts in contexts for context in counts)
    shared = sorted((each for each in spread if spread[each] > 1), key=lambda each: (-spread[each], each))
    columns = {context: column for column, context in enumerate(shared[:_MOST_CONTEXTS])}
    table = np.zeros((len(contexts), len(columns)), np.float32)
    for row, counts in enumerate(contexts):
        weights = {
            each: np.log1p(counts[each]) * np.log1p(len(contexts) / spread[each]) for each in sorted(counts)
        }
        length = np.linalg.norm(list(weights.values()))
        for context in weights.keys() & columns.keys():
            table[row, columns[context]] = weights[context] / length
    return table @ table.T


def clusters(likeness: Floats, least: float, largest: int) -> list[list[int]]:
    """Merge the two groups of the highest average likeness, for as long as that is at least `least`."""
    groups = {item: [item] for item in range(len(likeness))}
    averages = likeness.copy()
    np.fill_diagonal(averages, -np.inf)
    while len(groups) > 1:
        one, other = sorted(divmod(int(averages.argmax()), len(averages)))
        if averages[one, other] < least:
            break
        sizes = len(groups[one]), len(groups[other])
        if sum(sizes) > largest:
            averages[one, other] = averages[other, one] = -np.inf
            continue
        averages[one] = averages[:, one] = (sizes[0] * averages[one] + sizes[1] * averages[other]) / sum(
            sizes
        )
        averages[other] = averages[:, other] = -np.inf
        groups[one] += groups.pop(other)
    return [sorted(group) for group in groups.values()]
