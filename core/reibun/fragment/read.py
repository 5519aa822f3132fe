"""The one kernel call that reads a passage: vote, search the likely intents, and choose a reading."""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.calibration import confidence_of
from reibun.fragment.candidates import candidates_among, counted_group, search_candidates
from reibun.fragment.corrections import Corrections, chance_of_mark, chances_of, corrected_costs
from reibun.fragment.evidence import (
    EVIDENCE,
    FEW_GROUPS,
    MEANING_VOTE,
    NEW_PHRASES,
    SCORE_LEAD,
    TYPICAL_VOTE,
    UNSEEN,
    note_path,
    weigh,
)
from reibun.fragment.findings import STEP, WITHDRAWN
from reibun.fragment.lattice import PHRASE, WIDTH, WITHDRAW, Lattice, final_node, is_disfluency
from reibun.fragment.likeness import Anchors
from reibun.fragment.memory import Memory
from reibun.fragment.network import Network
from reibun.fragment.readings import Readings, best_readings
from reibun.fragment.traits import Traits, index_of_mark, traits_of
from reibun.fragment.utterance import Utterance, as_meant, hear, unpacked
from reibun.fragment.vote import Ballot, votes_for
from reibun.fragment.words import Records, WordArrays
from reibun.held import Held, borrowed, hold
from reibun.jit import Doubles, Floats, Ints, inline, kernel, leaf

_RUNNERS_UP = 3

FLUENT, EXPLAIN, WORKINGS = 1, 2, 4
"""The bits of a request's options."""


class Arrays(NamedTuple):
    memory: Memory
    words: WordArrays
    anchors: Anchors
    ballot: Ballot
    typical_vote: float
    corrections: Corrections
    judge: Network


@kernel
def hold_arrays(arrays: Arrays) -> Held[Arrays]:
    return hold(arrays)


@kernel
def read(
    held: Held[Arrays],
    packed: bytes,
    hints: Ints,
    question: int,
    leanings: Floats,
    meaning: Floats,
    options: int,
) -> tuple[tuple[Any, ...], list[tuple[Any, ...]], tuple[Records, Floats, Floats] | None]:
    """Return the fields of a `Finding`, of its `PathStep`s, and of its `Workings` if they are asked for.

    `leanings` is added to the votes, and is minus infinity for a group that may not be chosen. Without
    EXPLAIN, the only steps are the phrases of the chosen reading. If the best path has disfluencies, the
    steps are that path's: the caller is to read what remains of the passage without them.
    """
    arrays, passage = borrowed(held), unpacked(packed)
    memory, evidence = arrays.memory, np.zeros(EVIDENCE, np.float32)
    utterance = hear(memory, arrays.words, arrays.anchors, passage, hints, question)
    votes, meaning_votes = votes_for(arrays.ballot, arrays.words, as_meant(passage, hints), question, meaning)
    candidates = candidates_among(votes, leanings, memory.prices["vote_margin"])
    lattice, lead = search_candidates(memory, utterance, candidates, options & FLUENT != 0)
    best = candidates[0]
    group = counted_group(memory, best["group"])

    note_path(memory, utterance, lattice, group, evidence)
    evidence[SCORE_LEAD], evidence[MEANING_VOTE] = lead / 10, meaning_votes[best["group"]]
    evidence[TYPICAL_VOTE], evidence[FEW_GROUPS] = arrays.typical_vote, 1 / np.sqrt(len(votes) - 1)
    rival, second_vote = _runners_up(votes, leanings, best["group"])
    odds = weigh(arrays.judge, evidence, float(votes[best["group"]]), rival)

    steps = np.zeros((1 + _RUNNERS_UP if options & EXPLAIN else 1) * (len(passage) + 2), STEP)
    is_disfluent = _is_disfluent(lattice)
    if is_disfluent:
        steps = steps[: _trace_back(lattice, steps)][::-1].copy()
    else:
        steps = steps[: _choose_reading(arrays, utterance, lattice, group, options & EXPLAIN != 0, steps)]
    found = best["group"], best["vote"], best["cost"], is_disfluent, evidence[UNSEEN], evidence[NEW_PHRASES]
    workings = (candidates, votes, evidence) if options & WORKINGS else None
    return (*found, second_vote, *odds), [_fields_of(step) for step in steps], workings


@inline
def _fields_of(step: Any) -> tuple[Any, ...]:
    place = step["reading"], step["move"], step["first"], step["last"], step["what"], step["source"]
    return (*place, step["cost"], step["deleted"], step["confidence"], step["correction"])


@inline
def _runners_up(votes: Floats, leanings: Floats, chosen: int) -> tuple[float, float]:
    """The best vote of the other groups that could have been chosen, and the second best of all."""
    rival, first, second = 0.0, -np.inf, -np.inf
    for group in range(len(votes)):
        rival = max(rival, votes[group]) if group != chosen and leanings[group] >= 0 else rival
        first, second = max(first, votes[group]), max(second, min(first, votes[group]))
    return rival, second


@kernel
def _choose_reading(
    arrays: Arrays, utterance: Utterance, lattice: Lattice, group: int, explain: bool, steps: Records
) -> int:
    memory, corrections = arrays.memory, arrays.corrections
    readings = best_readings(lattice, memory.prices["reading_margin"])
    traits = traits_of(memory, utterance, lattice, readings, group, corrections.span_layer)
    corrected = corrected_costs(corrections, traits)
    chances, size = chances_of(corrected), 0
    for rank in range(min(1 + _RUNNERS_UP, len(corrected)) if explain else 1):
        reading = int(corrected.argmin())
        first, size = size, _trace(lattice, readings, reading, explain, steps, size)
        _rate(
            steps[first:size],
            rank,
            traits,
            chances,
            corrections.calibration,
            -np.log(chances[reading] + 1e-300),
        )
        corrected[reading] = np.inf
    return size


@inline
def _is_disfluent(lattice: Lattice) -> bool:
    index = final_node(lattice)
    while index:
        arc = lattice.arcs[lattice.nodes[index]["best"]]
        if is_disfluency(arc):
            return True
        index = arc["origin"]
    return False


@inline
def _write(step: Any, arc: Any, last: int) -> None:
    step["move"], step["first"], step["last"] = arc["move"], arc["origin"] // WIDTH, last
    step["what"], step["source"] = arc["what"], arc["source"]
    step["cost"], step["deleted"] = arc["cost"], arc["deleted"] != 0


@leaf
def _trace_back(lattice: Lattice, steps: Records) -> int:
    """Write the best path from its end, going through what each repair took back."""
    index, size, resumes = final_node(lattice), 0, len(lattice.nodes)
    while index:
        arc, step = lattice.arcs[lattice.nodes[index]["best"]], steps[size]
        _write(step, arc, index // WIDTH)
        step["reading"] = WITHDRAWN if index > resumes else 0
        index, size = arc["origin"], size + 1
        if arc["move"] == WITHDRAW:
            step["what"] = arc["what"] // WIDTH
            index, resumes = arc["what"], min(resumes, arc["origin"])
    return size


@leaf
def _trace(lattice: Lattice, readings: Readings, reading: int, whole: bool, steps: Records, size: int) -> int:
    link: Records = readings.links[readings.heads[reading]]
    while link["next"] >= 0:
        arc = lattice.arcs[link["arc"]]
        link = readings.links[link["next"]]
        if whole or arc["move"] == PHRASE:
            _write(steps[size], arc, link["node"] // WIDTH)
            size += 1
    return size


@leaf
def _rate(
    steps: Records, rank: int, traits: Traits, chances: Doubles, calibration: Doubles, correction: float
) -> None:
    for step in steps:
        step["reading"], step["correction"] = rank, correction
        if step["move"] == PHRASE:
            mark = index_of_mark(traits.marks, step["first"], step["last"], step["what"])
            step["confidence"] = confidence_of(
                calibration, chance_of_mark(traits, chances, mark), traits.signs[mark]
            )
