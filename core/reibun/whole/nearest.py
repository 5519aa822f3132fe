"""The stored sentences nearest to a whole input. Lower bounds spare nearly all of them the DP."""

import numpy as np

from reibun.jit import Bytes, Longs, inline, kernel, leaf
from reibun.whole.recurrence import LISTED, NEVER, Query, Sentences, advance, clear, precedes


@kernel
def find_nearest(
    sentences: Sentences, query: Query, biases: Longs, threshold: int, per_word: bool, found: Longs
) -> int:
    """Write the best sentences into `found`, best first, and return how many there are.

    A sentence's score is D[n, its length] + its bias, divided by its length if `per_word`. It is left out
    if its bias is NEVER, or its distance is over `threshold` for each of its words. Ties go by `precedes`.
    The answer is that of running the DP on every sentence.

    `biases` has shape (sentences,), and `found` (wanted, 3): sentence, distance + bias, divisor.
    """
    bounds = _lower_bounds(sentences, query)
    cells, held = np.empty(len(sentences.words), np.int64), np.empty(len(sentences.spans), np.int64)
    count = 0
    # Starting where the bound is least gives the rest a good score to beat.
    likeliest = _likeliest(sentences, bounds, biases, per_word)
    for turn in range(len(bounds)):
        sentence = likeliest if turn == 0 else 0 if turn == likeliest else turn
        length = sentences.word_starts[sentence + 1] - sentences.word_starts[sentence]
        bias, divisor = biases[sentence], length if per_word else 1
        if bias == NEVER or bounds[sentence] > threshold * length:
            continue
        if count == len(found) and (bounds[sentence] + bias) * found[-1, 2] > found[-1, 1] * divisor:
            continue
        clear(sentences, sentence, cells, held)
        distance = 0
        for at in range(len(query.rows)):
            distance = advance(sentences, sentence, query, at, at * query.insertion, cells, held)
        if distance <= threshold * length:
            count = _rank(sentences, sentence, distance + bias, divisor, found, count)
    return count


@kernel
def _lower_bounds(sentences: Sentences, query: Query) -> Longs:
    """What each sentence would cost if each of its words could pair with its nearest word of the input.

    The cost of inserting and deleting everything, less what pairs can save. Any pair saves at most
    `saving`, and a word that is nearer than the unknown-word distance saves its `extras` on top.
    """
    said = len(query.rows)
    saving = max(query.insertion + query.deletion - query.unknown, 0)
    extras = _extra_savings(query, saving)
    longest = np.zeros(query.closes.shape[1], np.int64)
    for at in range(said):
        for entity in range(len(longest)):
            longest[entity] = max(longest[entity], query.closes[at, entity])
    bounds = np.empty(len(sentences.ranks), np.int64)
    for sentence in range(len(bounds)):
        start, end = sentences.word_starts[sentence], sentences.word_starts[sentence + 1]
        saved = saving * min(said, end - start)
        for cell in range(np.uint32(start), np.uint32(end)):
            saved += extras[np.uint32(sentences.words[cell])]
        if len(longest):
            saved += _listed_savings(sentences, sentence, query, longest, saving)
        bounds[sentence] = said * query.insertion + (end - start) * query.deletion - saved
    return bounds


@kernel
def _extra_savings(query: Query, saving: int) -> Longs:
    lowest = np.full(query.levels.shape[1], len(query.prices) - 1, np.int8)
    for row in query.rows:
        _lower(lowest, query.levels[row])
    extras = np.empty(len(lowest), np.int64)
    for word in range(len(lowest)):
        extras[word] = max(query.insertion + query.deletion - query.prices[lowest[word]] - saving, 0)
    return extras


@inline
def _lower(lowest: Bytes, levels: Bytes) -> None:
    for word in range(len(lowest)):
        lowest[word] = min(lowest[word], levels[word])


@inline
def _listed_savings(sentences: Sentences, sentence: int, query: Query, longest: Longs, saving: int) -> int:
    """A listed phrase saves its insertions and the span's deletions, and takes the place of a pair."""
    saved = 0
    for span in range(sentences.span_starts[sentence], sentences.span_starts[sentence + 1]):
        said, stored = longest[sentences.spans[span, 2]], sentences.spans[span, 1] - sentences.spans[span, 0]
        if said:
            saved += max(said * query.insertion + stored * query.deletion - LISTED - saving, 0)
    return saved


@leaf
def _likeliest(sentences: Sentences, bounds: Longs, biases: Longs, per_word: bool) -> int:
    best, least = 0, np.inf
    for sentence in range(len(bounds)):
        length = sentences.word_starts[sentence + 1] - sentences.word_starts[sentence]
        score = (bounds[sentence] + biases[sentence]) / (length if per_word else 1)
        if score < least:
            best, least = sentence, score
    return best


@leaf
def _rank(sentences: Sentences, sentence: int, cost: int, divisor: int, found: Longs, count: int) -> int:
    place = count
    while place > 0:
        # Multiplying across keeps the comparison exact.
        ours, theirs = cost * found[place - 1, 2], found[place - 1, 1] * divisor
        if ours > theirs or (ours == theirs and precedes(sentences, found[place - 1, 0], sentence)):
            break
        if place < len(found):
            for column in range(3):
                found[place, column] = found[place - 1, column]
        place -= 1
    if place < len(found):
        found[place, 0], found[place, 1], found[place, 2] = sentence, cost, divisor
    return min(count + 1, len(found))
