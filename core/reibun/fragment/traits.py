"""The traits by which whole readings are compared, beyond the costs that the search can see.

Measures are numbers whose weights start the same for every project. Details are hashed facts, such as
"this label after that word", whose weights start at zero.
"""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.counting import run_key
from reibun.fragment.details import DETAILS, detail_chain, detail_mark
from reibun.fragment.known_phrases import NEW
from reibun.fragment.lattice import INSERT, PHRASE, SUBSTITUTE, WIDTH, Lattice
from reibun.fragment.logarithms import rough_log
from reibun.fragment.memory import FIRST_LABEL, PAIR, POOL, START, USES, Memory
from reibun.fragment.network import UNITS, activate
from reibun.fragment.readings import Readings
from reibun.fragment.signs import ASKED_LABELS, SIGNS, SUMMED_SIGNS, fill_signs, is_usual_value
from reibun.fragment.table import get, mix
from reibun.fragment.utterance import FIRST, KIND, LAST, LISTING, Utterance, word_at
from reibun.fragment.words import COMMON, PUNCTUATION, Records
from reibun.jit import Bools, Floats, Ints, inline, kernel, leaf

# A reading's measures start with sums over its spans: of some signs, and of a hidden layer over all signs.
_OF_SPANS = SUMMED_SIGNS + UNITS
(
    COST,
    TOUCHING_SPANS,
    TOUCHING_NEW_SPANS,
    LABEL_ODDS,
    REPEAT_COST,
    ANSWERED,
    INSERTIONS,
    SUBSTITUTIONS,
    EVASIVE,  # it has no answer, and another label on words that could be one
    MEASURES,
) = range(_OF_SPANS, _OF_SPANS + 10)

_CHOPPING = 8.0
_BARE_ANSWER, _BARE_NAME = 20.0, 8.0

MARK = np.dtype(
    [
        ("first", np.int64),
        ("last", np.int64),
        ("label", np.int64),
        ("source", np.int64),
        ("cost", np.float64),
        ("entry", np.float64),
    ]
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
    signs: Floats
    """(mark, sign)"""


@kernel
def traits_of(
    memory: Memory, utterance: Utterance, lattice: Lattice, readings: Readings, group: int, span_layer: Floats
) -> Traits:
    count = len(readings.costs)
    marks, size = np.empty(count * len(utterance.tokens) + 1, MARK), 0
    chains, measures = (
        np.empty((count, len(utterance.tokens) + 1), np.int32),
        np.zeros((count, MEASURES), np.float32),
    )
    for reading in range(count):
        measures[reading, COST] = readings.costs[reading] - readings.costs[0]
        size = _walk(lattice, readings, reading, marks, size, chains[reading], measures[reading])
    holds, details = np.zeros((count, size), np.bool_), np.zeros((size + count, DETAILS), np.int32)
    traits = Traits(marks[:size], holds, measures, details, np.zeros((size, SIGNS), np.float32))
    for reading in range(count):
        for mark in chains[reading, 1 : 1 + chains[reading, 0]]:
            holds[reading, mark] = True
    of_marks = np.zeros((size, _OF_SPANS), np.float32)
    _describe_marks(memory, utterance, group, span_layer, traits, of_marks)
    _describe_readings(memory, utterance, group, chains, traits, of_marks)
    return traits


@leaf
def _describe_marks(
    memory: Memory, utterance: Utterance, group: int, span_layer: Floats, traits: Traits, of_marks: Floats
) -> None:
    for mark in range(len(traits.marks)):
        signs, measures = traits.signs[mark], of_marks[mark]
        fill_signs(memory, utterance, traits.marks[mark], signs)
        for sign in range(SUMMED_SIGNS):
            measures[sign] = signs[sign]
        if _is_disputed(traits.holds, mark):
            activate(span_layer, signs, measures[SUMMED_SIGNS:])
            detail_mark(memory, utterance, traits.marks[mark], group, traits.details[mark])


@inline
def _is_disputed(holds: Bools, mark: int) -> bool:
    """What all readings hold can't tell them apart."""
    holders = 0
    for reading in range(len(holds)):
        holders += holds[reading, mark]
    return holders < len(holds)


@leaf
def _describe_readings(
    memory: Memory, utterance: Utterance, group: int, chains: Ints, traits: Traits, of_marks: Floats
) -> None:
    is_asked = utterance.question != START
    for reading in range(len(chains)):
        chain, measures = chains[reading][1 : 1 + chains[reading, 0]], traits.measures[reading]
        for mark in chain:
            added = of_marks[mark]
            for measure in range(len(added)):
                measures[measure] += added[measure]
        _measure_chain(memory, utterance, traits.marks, chain, group, measures)
        measures[EVASIVE] = is_asked and not measures[ANSWERED] and _relabels_answer(traits, chain)
        detail_chain(traits.marks, chain, traits.details[len(traits.marks) + reading])


@inline
def _relabels_answer(traits: Traits, chain: Ints) -> bool:
    found, marks = False, traits.marks
    for answer in range(len(marks)):
        for mark in chain[: len(chain) if traits.signs[answer, ASKED_LABELS] else 0]:
            found |= (
                marks[mark]["first"] == marks[answer]["first"]
                and marks[mark]["last"] == marks[answer]["last"]
            )
    return found


@inline
def _walk(
    lattice: Lattice,
    readings: Readings,
    reading: int,
    marks: Records,
    size: int,
    chain: Ints,
    measures: Floats,
) -> int:
    """List a reading's marks in `chain`, after their number. Add new ones to `marks`; return its size."""
    link, length = readings.links[readings.heads[reading]], 1
    while link["next"] >= 0:
        arc, first = lattice.arcs[link["arc"]], link["node"] // WIDTH
        link = readings.links[link["next"]]
        measures[INSERTIONS] += arc["move"] == INSERT
        measures[SUBSTITUTIONS] += arc["move"] == SUBSTITUTE
        if arc["move"] == PHRASE:
            mark = marks[size]
            mark["first"], mark["last"], mark["label"] = first, link["node"] // WIDTH, arc["what"]
            mark["source"], mark["cost"] = arc["source"], arc["phrase_cost"]
            mark["entry"] = arc["cost"] - arc["phrase_cost"]
            chain[length] = index_of_mark(marks[: size + 1], first, mark["last"], mark["label"])
            size, length = size + (chain[length] == size), length + 1
    chain[0] = length - 1
    return size


@inline
def index_of_mark(marks: Records, first: int, last: int, label: int) -> int:
    for at in range(len(marks)):
        if marks[at]["first"] == first and marks[at]["last"] == last and marks[at]["label"] == label:
            return at
    return -1


@inline
def _measure_chain(
    memory: Memory, utterance: Utterance, marks: Records, chain: Ints, group: int, measures: Floats
) -> None:
    """How usual a reading's set of labels is, which runs of three symbols can't see."""
    examples = get(memory.counts, mix(USES, group))
    measures[ANSWERED] = measures[ASKED_LABELS] > 0
    if len(chain) == 1 and measures[ANSWERED]:
        measures[COST] -= _bare_answer_bonus(memory, utterance, marks[chain[0]])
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
            measures[REPEAT_COST] -= 0.5 * rough_log((twice + 0.2) / (once + 1))
        else:
            having = get(memory.counts, mix(run_key(USES, group, symbol), 0))
            measures[LABEL_ODDS] += 0.5 * rough_log((having + 0.3) / (examples - having + 0.7))


@inline
def _bare_answer_bonus(memory: Memory, utterance: Utterance, mark: Any) -> float:
    """For a span that is all that was said: if it is known or a usual value, or less for a long new name."""
    fits, is_long_name = True, mark["last"] - mark["first"] > 2
    for at in range(len(utterance.tokens)):
        word = word_at(utterance, at)
        if mark["first"] <= at < mark["last"]:
            fits &= mark["source"] != NEW or is_usual_value(
                utterance, at, memory.labels[mark["label"]]["type"]
            )
            is_long_name &= (
                word["band"] < COMMON and not utterance.tokens[at]["carried"] and not word["unspaced"]
            )
        elif word["shape"] != PUNCTUATION:
            return 0.0
    return _BARE_ANSWER if fits else _BARE_NAME * is_long_name


@inline
def _is_chopped(memory: Memory, utterance: Utterance, previous: Any, mark: Any) -> bool:
    """Whether two touching spans look like halves of one, as "three" and "hundred" do, unlike any example."""
    one, other = previous["label"], mark["label"]
    in_a_row = get(memory.counts, mix(run_key(PAIR, POOL, FIRST_LABEL + one), FIRST_LABEL + other))
    if in_a_row or memory.labels[one]["type"] != memory.labels[other]["type"]:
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
