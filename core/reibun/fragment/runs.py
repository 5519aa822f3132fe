"""Whole-array operations on packed lessons, in which each lesson has a run of words, of spans and so on."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reibun.fragment.memory import ROW, Lessons
from reibun.jit import Bools, Ints
from reibun.tokens import Words

Numbers = NDArray[np.signedinteger[Any]]

_RUNS = {
    "passages": "passage_bounds",
    "spans": "span_bounds",
    "groups": "group_bounds",
    "hints": "hint_bounds",
}
_SINGLE = ("questions", "whole")


def bounds_of(sizes: ArrayLike) -> Ints:
    """Where runs of some sizes start, and where the last ends."""
    bounds = np.zeros(np.size(sizes) + 1, np.int32)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def owners_of(bounds: Ints) -> Ints:
    """For each item, the number of its run."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def places_in(starts: Numbers, ends: Numbers) -> tuple[Ints, Ints]:
    """The places in some ranges, one range after the other, and their bounds."""
    bounds = bounds_of(ends - starts)
    places = np.repeat((starts - bounds[:-1]).astype(np.int32), ends - starts)
    places += np.arange(len(places), dtype=np.int32)
    return places, bounds


def runs_of(items: Ints, bounds: Ints, chosen: Numbers) -> tuple[Ints, Ints]:
    """Some of the runs, and their bounds."""
    places, new_bounds = places_in(bounds[chosen], bounds[chosen + 1])
    return items.take(places, axis=0), new_bounds


def taken(lessons: Lessons, chosen: Numbers) -> Lessons:
    """Some of the lessons, in the order given."""
    parts = {name: getattr(lessons, name)[chosen] for name in _SINGLE}
    for items, bounds in _RUNS.items():
        parts[items], parts[bounds] = runs_of(getattr(lessons, items), getattr(lessons, bounds), chosen)
    return Lessons(**parts)


def joined(*batches: Lessons) -> Lessons:
    parts = {name: np.concatenate([getattr(each, name) for each in batches]) for name in (*_SINGLE, *_RUNS)}
    for bounds in _RUNS.values():
        parts[bounds] = bounds_of(np.concatenate([np.diff(getattr(each, bounds)) for each in batches]))
    return Lessons(**parts)


def renumbered(lessons: Lessons, numbers: Numbers) -> Lessons:
    """With another number for each word."""
    passages = lessons.passages.copy()
    passages[:, ROW] = numbers.astype(np.int32)[passages[:, ROW]]
    return lessons._replace(passages=passages)


def in_order_of_appearance(numbers: Numbers) -> Numbers:
    """The distinct numbers."""
    firsts = np.full(numbers.max(initial=-1) + 1, len(numbers), np.int32)
    np.minimum.at(firsts, numbers, np.arange(len(numbers), dtype=np.int32))
    return np.argsort(firsts)[: np.count_nonzero(firsts < len(numbers))]


def are_partial(lessons: Lessons) -> Bools:
    partial: Bools = (np.diff(lessons.span_bounds) > 0) & (lessons.whole == 0)
    return partial


def phrase_ranges(lessons: Lessons) -> tuple[Ints, Ints]:
    """Where each span starts and ends among the words of all the lessons."""
    offsets = lessons.passage_bounds[owners_of(lessons.span_bounds)]
    return lessons.spans[:, 0] + offsets, lessons.spans[:, 1] + offsets


def are_carriers(lessons: Lessons) -> Bools:
    """For each word, whether it is outside phrases."""
    outside = np.ones(len(lessons.passages), bool)
    outside[places_in(*phrase_ranges(lessons))[0]] = False
    return outside


def phrases_in(lessons: Lessons, words: Sequence[str]) -> Counter[tuple[Words, int]]:
    """How often each phrase has each label."""
    starts, ends = phrase_ranges(lessons)
    places, bounds = places_in(starts, ends)
    # A hash with a random weight for each place in a phrase tells phrases apart without sorting their words.
    weights = np.random.default_rng(0).integers(1 << 63, size=(ends - starts).max(initial=0) + 1) | 1
    terms = (lessons.passages[places, ROW] + 1) * weights[places - np.repeat(starts, ends - starts)]
    keys = np.add.reduceat(terms, bounds[:-1]) + lessons.spans[:, 2] * weights[-1]
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    places, bounds = places_in(starts[firsts], ends[firsts])
    said = tuple(map(words.__getitem__, lessons.passages[places, ROW].tolist()))
    phrases = map(said.__getitem__, map(slice, bounds.tolist(), bounds[1:].tolist()))
    labelled = zip(phrases, lessons.spans[firsts, 2].tolist(), strict=True)
    return Counter(dict(zip(labelled, counts.tolist(), strict=True)))
