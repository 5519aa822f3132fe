"""The traits by which whole readings are compared, beyond the costs that the search can see.

Measures are numbers whose weights start the same for every project. Details are hashed facts, such as
"this label after that word", whose weights start at zero.
"""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.counting import bag_key, run_key
from reibun.fragment.details import DETAILS, detail_chain, detail_mark
from reibun.fragment.lattice import INSERT, PHRASE, SUBSTITUTE, WIDTH, Lattice
from reibun.fragment.memory import (
    CAPITAL,
    CASE_BITS,
    FAMILIES,
    FIRST_LABEL,
    LENGTHS,
    PAIR,
    POOL,
    USES,
    Memory,
)
from reibun.fragment.phrase_costs import LENT, NEW, ON_LIST, STORED
from reibun.fragment.readings import Readings
from reibun.fragment.table import distinct, get, mix
from reibun.fragment.utterance import ASKED, FIRST, KIND, LAST, LISTING, Utterance, has_hint, word_at
from reibun.fragment.words import CLASSED, COMMON, DIGITS, LETTER, PUNCTUATION, RARE, Records
from reibun.jit import Bools, Floats, Ints, inline, kernel, leaf

(
    COST,
    KNOWN_PHRASE_COST,
    NEW_PHRASE_COST,
    NEW_PHRASES,
    LENT_PHRASES,
    STORED_PHRASES,
    LISTED_PHRASES,
    NEW_PHRASE_WORDS,
    COMMON_FIRST_WORDS,
    COMMON_LAST_WORDS,
    CARRIER_FIRST_WORDS,
    CARRIER_LAST_WORDS,
    CARRIER_WORDS_INSIDE,
    FAMILIAR_WORDS_INSIDE,
    PUNCTUATION_AT_EDGES,
    UNSEEN_WORDS_INSIDE,
    RARE_WORDS_INSIDE,
    NUMBERS_INSIDE,
    UNSEEN_NEIGHBOURS,
    TOUCHING_SPANS,
    TOUCHING_NEW_SPANS,
    LABEL_ODDS,
    REPEAT_COST,
    ASKED_LABELS,
    ANSWERED,
    INSERTIONS,
    SUBSTITUTIONS,
    UNSEEN_LENGTHS,
    CAPITALS_INSIDE,
    LIKE_NAMES_INSIDE,
    ALL_COMMON_PHRASES,
    STORED_CARRIER_WORDS,
    MEASURES,
) = range(33)

_CHOPPING = 8.0

MARK = np.dtype(
    [("first", np.int64), ("last", np.int64), ("label", np.int64), ("source", np.int64), ("cost", np.float64)]
)


class Traits(NamedTuple):
    marks: Records
    """The distinct spans of all readings."""
    holds: Bools
    """(reading, mark)"""
    measures: Floats
    """(reading, measure)"""
    details: Ints
    """A row of hashes for each mark and then for each reading. A zero ends a row early."""


@kernel
def traits_of(
    memory: Memory, utterance: Utterance, lattice: Lattice, readings: Readings, group: int
) -> Traits:
    count = len(readings.costs)
    marks = np.empty(count * len(utterance.tokens), MARK)
    chains, lengths = np.empty((count, len(utterance.tokens)), np.int32), np.zeros(count, np.int32)
    measures = np.zeros((count, MEASURES), np.float32)
    size = 0
    for reading in range(count):
        measures[reading, COST] = readings.costs[reading] - readings.costs[0]
        size, lengths[reading] = _walk(
            lattice, readings, reading, marks, size, chains[reading], measures[reading]
        )
    holds, details = np.zeros((count, size), np.bool_), np.zeros((size + count, DETAILS), np.int32)
    of_marks = np.zeros((size, MEASURES), np.float32)
    for mark in range(size):
        _measure_mark(memory, utterance, marks[mark], of_marks[mark])
        detail_mark(memory, utterance, marks[mark], group, details[mark])
    for reading in range(count):
        chain = chains[reading, : lengths[reading]]
        for mark in chain:
            holds[reading, mark] = True
            for measure in range(MEASURES):
                measures[reading, measure] += of_marks[mark, measure]
        _measure_chain(memory, utterance, marks, chain, group, measures[reading])
        detail_chain(marks, chain, details[size + reading])
    return Traits(marks[:size].copy(), holds, measures, details)


@leaf
def _walk(
    lattice: Lattice,
    readings: Readings,
    reading: int,
    marks: Records,
    size: int,
    chain: Ints,
    measures: Floats,
) -> tuple[int, int]:
    """List a reading's marks in `chain`, adding those that are new to `marks`. Return both sizes."""
    link, length = readings.links[readings.heads[reading]], 0
    while link["next"] >= 0:
        arc, first = lattice.arcs[link["arc"]], link["node"] // WIDTH
        link = readings.links[link["next"]]
        measures[INSERTIONS] += arc["move"] == INSERT
        measures[SUBSTITUTIONS] += arc["move"] == SUBSTITUTE
        if arc["move"] == PHRASE:
            mark = marks[size]
            mark["first"], mark["last"], mark["label"] = first, link["node"] // WIDTH, arc["what"]
            mark["source"], mark["cost"] = arc["source"], arc["phrase_cost"]
            chain[length] = index_of_mark(marks[: size + 1], first, mark["last"], mark["label"])
            size, length = size + (chain[length] == size), length + 1
    return size, length


@inline
def index_of_mark(marks: Records, first: int, last: int, label: int) -> int:
    for at in range(len(marks)):
        if marks[at]["first"] == first and marks[at]["last"] == last and marks[at]["label"] == label:
            return at
    return -1


@leaf
def _measure_mark(memory: Memory, utterance: Utterance, mark: Any, measures: Floats) -> None:
    tokens, first, last, source = utterance.tokens, mark["first"], mark["last"], mark["source"]
    measures[NEW_PHRASE_COST if source == NEW else KNOWN_PHRASE_COST] = 0.2 * mark["cost"]
    measures[NEW_PHRASES], measures[LENT_PHRASES] = source == NEW, source == LENT
    measures[STORED_PHRASES], measures[LISTED_PHRASES] = source >= STORED, source == ON_LIST
    measures[ASKED_LABELS] = has_hint(utterance.hints, ASKED, mark["label"])
    for beside in (first - 1, last):
        measures[UNSEEN_NEIGHBOURS] += 0 <= beside < len(tokens) and tokens[beside]["carried"] == 0
    if source == NEW:
        _measure_wording(memory, utterance, mark, measures)
    elif source >= STORED:
        measures[STORED_CARRIER_WORDS] = _use_as_carrier(utterance, first, last)


@inline
def _use_as_carrier(utterance: Utterance, first: int, last: int) -> float:
    least = np.inf
    for token in utterance.tokens[first:last]:
        least = min(least, token["carried"])
    return float(0.5 * np.log(1 + least))


@leaf
def _measure_wording(memory: Memory, utterance: Utterance, mark: Any, measures: Floats) -> None:
    """Of a new phrase."""
    tokens, first, last = utterance.tokens, mark["first"], mark["last"]
    kind = memory.types[memory.labels[mark["label"]]["type"]]
    if not kind["lengths"][min(last - first, LENGTHS) - 1]:
        measures[UNSEEN_LENGTHS] = 0.5 * np.log(1 + distinct(kind["phrases"]))
    measures[ALL_COMMON_PHRASES] = 1
    for at in range(first, last):
        word, carried = word_at(utterance, at), tokens[at]["carried"]
        familiar = (
            get(memory.counts, bag_key(memory.labels[mark["label"]]["type"], FAMILIES, word["family"])) > 0
        )
        common, is_carrier = not familiar and word["band"] >= COMMON, not familiar and carried > 0
        measures[NEW_PHRASE_WORDS] += 0.5
        measures[ALL_COMMON_PHRASES] *= word["band"] >= COMMON and word["family_share"] == 1
        measures[CAPITALS_INSIDE] += tokens[at]["flags"] & CASE_BITS == CAPITAL
        measures[LIKE_NAMES_INSIDE] += not familiar and word["band"] % 2
        measures[FAMILIAR_WORDS_INSIDE] += familiar
        measures[CARRIER_WORDS_INSIDE] += is_carrier
        measures[UNSEEN_WORDS_INSIDE] += not familiar and not carried
        measures[RARE_WORDS_INSIDE] += not familiar and (word["band"] < RARE or word["band"] % 2)
        measures[NUMBERS_INSIDE] += not familiar and (
            DIGITS <= word["shape"] < LETTER or word["shape"] >= CLASSED
        )
        if at == first:
            measures[COMMON_FIRST_WORDS], measures[CARRIER_FIRST_WORDS] = common, is_carrier
        if at == last - 1:
            measures[COMMON_LAST_WORDS], measures[CARRIER_LAST_WORDS] = common, is_carrier
        measures[PUNCTUATION_AT_EDGES] += (
            at in (first, last - 1) and word["shape"] == PUNCTUATION and not familiar
        )


@leaf
def _measure_chain(
    memory: Memory, utterance: Utterance, marks: Records, chain: Ints, group: int, measures: Floats
) -> None:
    """How usual a reading's set of labels is, which runs of three symbols can't see."""
    examples = get(memory.counts, mix(USES, group))
    measures[ANSWERED] = measures[ASKED_LABELS] > 0
    for at in range(len(chain)):
        mark, symbol = marks[chain[at]], FIRST_LABEL + marks[chain[at]]["label"]
        if at and marks[chain[at - 1]]["last"] == mark["first"]:
            measures[TOUCHING_SPANS] += 1
            measures[TOUCHING_NEW_SPANS] += mark["source"] == NEW and marks[chain[at - 1]]["source"] == NEW
            measures[REPEAT_COST] += _CHOPPING * _is_chopped(memory, utterance, marks[chain[at - 1]], mark)
        repeats = False
        for earlier in chain[:at]:
            repeats |= marks[earlier]["label"] == mark["label"]
        if repeats and _is_listed(utterance, marks[chain[at - 1]], mark):
            continue
        if repeats:
            key = run_key(USES, POOL, symbol)
            twice, once = get(memory.counts, mix(key, 1)), get(memory.counts, mix(key, 0))
            measures[REPEAT_COST] -= 0.5 * np.log((twice + 0.2) / (once + 1))
        else:
            having = get(memory.counts, mix(run_key(USES, group, symbol), 0))
            measures[LABEL_ODDS] += 0.5 * np.log((having + 0.3) / (examples - having + 0.7))


@inline
def _is_chopped(memory: Memory, utterance: Utterance, previous: Any, mark: Any) -> bool:
    """Whether two touching spans look like halves of one, as "three" and "hundred" do, unlike any example."""
    symbol = FIRST_LABEL + mark["label"]
    if previous["label"] != mark["label"] or get(memory.counts, mix(run_key(PAIR, POOL, symbol), symbol)):
        return False
    left, right = word_at(utterance, mark["first"] - 1), word_at(utterance, mark["first"])
    are_values = left["family_share"] < 1 and right["family_share"] < 1
    return bool(are_values or (previous["source"] == NEW and mark["source"] == NEW))


@inline
def _is_listed(utterance: Utterance, previous: Any, mark: Any) -> bool:
    found = False
    for hint in utterance.hints:
        found |= hint[KIND] == LISTING and hint[FIRST] == previous["last"] and hint[LAST] == mark["first"]
    return found and previous["label"] == mark["label"]
