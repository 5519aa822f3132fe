"""The paper's DP matching: one recurrence, which all three methods run on flat arrays.

With D[i, j] the least cost of aligning the first i words of the input with the first j of a sentence,

    D[i, j] = min(D[i-1, j-1] + distance(input word i, sentence word j),
                  D[i-1, j] + insertion,
                  D[i, j-1] + deletion,
                  D[a, b] + LISTED, if input words a..i are a listed phrase of the type of the span b..j)

Costs are whole numbers of thousandths, so that ties are exact. They are shifted left by `START_BITS`,
which leaves room for a path to carry the word at which it started.
"""

from typing import NamedTuple

import numpy as np

from reibun.jit import Bools, Bytes, Ints, Longs, inline, kernel

START_BITS = 16
UNIT = 1000 << START_BITS
"""A cost of 1.0."""

NEVER = 1 << 60
LISTED = UNIT
"""What it costs to align a listed phrase with a whole span of its type."""


def as_cost(value: float) -> int:
    return round(value * 1000) << START_BITS


class Sentences(NamedTuple):
    """Stored sentences, end to end."""

    words: Ints
    """(all words,) their numbers in the vocabulary."""
    word_starts: Ints
    """(sentences + 1,)"""
    spans: Ints
    """(all spans, 3) first word and last word (exclusive) in the sentence, and entity type."""
    span_starts: Ints
    """(sentences + 1,)"""
    ranks: Longs
    """(sentences,) the leading digits of the example's id. The lower wins a tie."""


class Query(NamedTuple):
    """An input of n words, and the prices of aligning it."""

    levels: Bytes
    """(distinct input words, vocabulary) indexes into `prices`."""
    prices: Longs
    """The distances that two words can have, in rising order."""
    rows: Ints
    """(n,) each input word's row in `levels`."""
    opens: Bools
    """(n, types) whether a listed phrase of the type starts at the word. No columns if there is none."""
    closes: Ints
    """(n, types) the length of the listed phrase that ends with the word, or 0."""
    insertion: int
    deletion: int
    unknown: int


@inline
def advance(
    sentences: Sentences, sentence: int, query: Query, at: int, entry: int, cells: Longs, held: Longs
) -> int:
    """Take one sentence's cells from D[at, 1:] to D[at + 1, 1:], and return the last of them.

    `entry` is D[at, 0]. `cells` is shaped like `sentences.words`, and `held` like its spans: each holds
    D[a, b] while a listed phrase is under way. Both start at NEVER.
    """
    has_listed = query.opens.shape[1] > 0
    if has_listed:
        _open_phrases(sentences, sentence, query, at, entry, cells, held)
    levels = query.levels[query.rows[at]]
    end = sentences.word_starts[sentence + 1]
    diagonal, left = entry, entry + query.insertion
    # Unsigned indexes spare the checks for negative ones, which would double the work.
    for cell in range(np.uint32(sentences.word_starts[sentence]), np.uint32(end)):
        entry += query.deletion
        above = min(cells[cell], entry)
        distance = query.prices[np.uint8(levels[np.uint32(sentences.words[cell])])]
        left = min(min(diagonal + distance, above + query.insertion), left + query.deletion)
        cells[cell], diagonal = left, above
    if has_listed:
        _close_phrases(sentences, sentence, query, at, cells, held)
    return int(cells[end - 1])


@inline
def _open_phrases(
    sentences: Sentences, sentence: int, query: Query, at: int, entry: int, cells: Longs, held: Longs
) -> None:
    for span in range(sentences.span_starts[sentence], sentences.span_starts[sentence + 1]):
        if query.opens[at, sentences.spans[span, 2]]:
            first = sentences.spans[span, 0]
            reached = cells[sentences.word_starts[sentence] + first - 1] if first else NEVER
            held[span] = min(reached, entry + first * query.deletion)


@inline
def _close_phrases(
    sentences: Sentences, sentence: int, query: Query, at: int, cells: Longs, held: Longs
) -> None:
    start, end = sentences.word_starts[sentence], sentences.word_starts[sentence + 1]
    for span in range(sentences.span_starts[sentence], sentences.span_starts[sentence + 1]):
        if query.closes[at, sentences.spans[span, 2]]:
            cost = held[span] + LISTED
            for cell in range(start + sentences.spans[span, 1] - 1, end):
                cells[cell] = min(cells[cell], cost)
                cost += query.deletion


@inline
def clear(sentences: Sentences, sentence: int, cells: Longs, held: Longs) -> None:
    for cell in range(sentences.word_starts[sentence], sentences.word_starts[sentence + 1]):
        cells[cell] = NEVER
    for span in range(sentences.span_starts[sentence], sentences.span_starts[sentence + 1]):
        held[span] = NEVER


@inline
def precedes(sentences: Sentences, one: int, other: int) -> bool:
    """Whether a sentence wins a tie: by its example's id, and then by its place on the shelf."""
    ranks = sentences.ranks
    return bool(ranks[one] < ranks[other] or (ranks[one] == ranks[other] and one < other))


@kernel
def fill_table(sentences: Sentences, sentence: int, query: Query, table: Longs) -> None:
    """Write all of D into `table`, of shape (n + 1, the sentence's length + 1)."""
    cells, held = np.empty(len(sentences.words), np.int64), np.empty(len(sentences.spans), np.int64)
    clear(sentences, sentence, cells, held)
    for word in range(table.shape[1]):
        table[0, word] = word * query.deletion
    for at in range(len(query.rows)):
        advance(sentences, sentence, query, at, table[at, 0], cells, held)
        table[at + 1, 0] = table[at, 0] + query.insertion
        for word in range(1, table.shape[1]):
            table[at + 1, word] = cells[sentences.word_starts[sentence] + word - 1]
