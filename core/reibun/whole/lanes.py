"""Sentences side by side, so that vector instructions take many through the recurrence at once.

Each sentence has a lane, the longest first. Row j holds word j of every sentence that has one, so a row's
lanes are the first ones of the row before.
"""

from typing import NamedTuple

import numpy as np

from reibun.jit import Ints, Longs
from reibun.whole.recurrence import Sentences


class Lanes(NamedTuple):
    sentences: Ints
    """(lanes,) each lane's sentence. They are the first so many of the shelf."""
    lengths: Ints
    """(lanes,)"""
    row_starts: Ints
    """(longest + 1,) where each row's cells start."""
    cells: Ints
    """(cells,) those of each word of the vocabulary in turn."""
    cell_starts: Ints
    """(words + 1,)"""
    spans: Ints
    """(spans, 3) lane, first word and last word (exclusive), for each entity type in turn."""
    span_starts: Ints
    """(types + 1,)"""


def lanes_of(sentences: Sentences) -> Lanes:
    lengths = np.diff(sentences.word_starts)
    order = np.argsort(-lengths, kind="stable")
    lanes = np.argsort(order)
    longer = len(lengths) - np.cumsum(np.bincount(lengths))[:-1]
    row_starts = np.cumsum(np.append(0, longer))
    rows = np.arange(len(sentences.words)) - np.repeat(sentences.word_starts[:-1], lengths)
    words = np.empty_like(sentences.words)
    words[row_starts[rows] + np.repeat(lanes, lengths)] = sentences.words
    spans = np.column_stack([np.repeat(lanes, np.diff(sentences.span_starts)), sentences.spans[:, :2]])
    by_type, span_starts = _grouped(sentences.spans[:, 2])
    arrays = (order, lengths[order], row_starts, *_grouped(words), spans[by_type], span_starts)
    return Lanes(*(np.ascontiguousarray(array, np.int32) for array in arrays))


def _grouped(keys: Ints) -> tuple[Longs, Longs]:
    """The places of each key in turn, and where each key's start."""
    return np.argsort(keys, kind="stable"), np.cumsum(np.append(0, np.bincount(keys)))
