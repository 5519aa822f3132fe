"""The one kernel call that reads a passage: vote, search the likely intents, and choose a reading."""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.corrections import Corrections, chance_of_mark, chances_of, corrected_costs
from reibun.fragment.lattice import PHRASE, SKIP, WIDTH, WITHDRAW, Lattice, final_node
from reibun.fragment.likeness import Anchors
from reibun.fragment.memory import POOL, SINGLE, USES, Memory
from reibun.fragment.phrase_costs import NEW, PhraseCosts, phrase_costs
from reibun.fragment.readings import Readings, best_readings
from reibun.fragment.search import search
from reibun.fragment.table import get, mix
from reibun.fragment.traits import Traits, index_of_mark, traits_of
from reibun.fragment.utterance import FIRST, KIND, LAST, MISHEARD, STAND_IN, VALUE, Utterance, hear
from reibun.fragment.vote import Ballot, votes_for
from reibun.fragment.words import Records, WordArrays
from reibun.jit import Doubles, Floats, Ints, inline, kernel, leaf

_MOST_SEARCHED = 4
_RUNNERS_UP = 3

FLUENT, EXPLAIN = 1, 2
"""The bits of a request's options."""

# The columns of a step, and of a candidate.
READING, MOVE, STEP_FIRST, STEP_LAST, WHAT, SOURCE, STEP_COST, DELETED, CONFIDENCE, CORRECTED = range(10)
GROUP, VOTE, COST, SCORE, BACKGROUND, FOLLOWED, UNSEEN, NEW_PHRASES, MEANING_VOTE = range(9)
WITHDRAWN = -1
"""The reading of the steps that the step after them takes back."""


class Arrays(NamedTuple):
    memory: Memory
    words: WordArrays
    anchors: Anchors
    ballot: Ballot
    corrections: Corrections


@kernel
def read(
    arrays: Arrays, passage: Ints, hints: Ints, question: int, leanings: Floats, meaning: Floats, options: int
) -> tuple[Doubles, Doubles, Floats]:
    """Return the searched intents, best first; the steps of the best one's readings; and all votes.

    `leanings` is added to the votes, and is minus infinity for a group that may not be chosen. Without
    EXPLAIN, the only steps are the phrases of the chosen reading. If the best path has disfluencies, the
    steps are that path's: the caller is to read what remains of the passage without them.
    """
    memory = arrays.memory
    utterance = hear(memory, arrays.words, arrays.anchors, passage, hints, question)
    costs = phrase_costs(memory, utterance)
    votes, meaning_votes = votes_for(arrays.ballot, arrays.words, as_meant(passage, hints), question, meaning)
    candidates = _candidates(memory, votes, leanings)
    lattice = _search_candidates(memory, utterance, costs, candidates, options & FLUENT != 0)
    _measure_coverage(memory, utterance, lattice, candidates[0])
    candidates[0, MEANING_VOTE] = meaning_votes[int(candidates[0, GROUP])]
    steps = np.zeros(((1 + _RUNNERS_UP if options & EXPLAIN else 2) * (len(passage) + 2), CORRECTED + 1))
    if _is_disfluent(lattice):
        return candidates, steps[: _trace_back(lattice, steps)][::-1].copy(), votes
    readings = best_readings(lattice)
    traits = traits_of(
        memory, utterance, lattice, readings, _counted_group(memory, int(candidates[0, GROUP]))
    )
    corrected = corrected_costs(arrays.corrections, traits)
    chances, size = chances_of(corrected), 0
    for rank in range(min(1 + _RUNNERS_UP, len(corrected)) if options & EXPLAIN else 1):
        reading = int(corrected.argmin())
        first, size = size, _trace(lattice, readings, reading, options & EXPLAIN != 0, steps, size)
        _rate(steps[first:size], rank, traits, chances)
        corrected[reading] = np.inf
        steps[first:size, CORRECTED] = -np.log(chances[reading] + 1e-300)
    return candidates, steps[:size], votes


@kernel
def as_meant(passage: Ints, hints: Ints) -> Ints:
    """The passage with each misheard word replaced by the likeliest word that it stands for."""
    meant, size, at = np.zeros((len(passage) + len(hints) * hints.shape[1], 2), np.int32), 0, 0
    while at < len(passage):
        meant[size, 0], meant[size, 1] = passage[at, 0], passage[at, 1]
        size, at = size + 1, at + 1
        for hint in hints:
            if hint[KIND] == MISHEARD and hint[FIRST] == at - 1:
                for offset in range(hint[VALUE]):
                    meant[size - 1 + offset, 0], meant[size - 1 + offset, 1] = (
                        hint[STAND_IN + offset],
                        passage[at - 1, 1],
                    )
                size, at = size - 1 + hint[VALUE], hint[LAST]
                break
    return meant[:size]


@kernel
def _candidates(memory: Memory, votes: Floats, leanings: Floats) -> Doubles:
    """The groups whose votes are near the best, or the pool where no group can be chosen."""
    candidates, size = np.zeros((_MOST_SEARCHED, MEANING_VOTE + 1)), 0
    left = np.empty(len(votes))
    for group in range(len(votes)):
        left[group] = votes[group] + leanings[group]
    least = left.max() - memory.prices["vote_margin"]
    while size < _MOST_SEARCHED and left.max() > least:
        group = int(left.argmax())
        candidates[size, GROUP], candidates[size, VOTE] = group, left[group]
        left[group], size = -np.inf, size + 1
    return candidates[: max(size, 1)]


@inline
def _counted_group(memory: Memory, group: int) -> int:
    """An intent whose examples teach no template follows those of the pool."""
    return group if get(memory.counts, mix(USES, group)) else POOL


@kernel
def _search_candidates(
    memory: Memory, utterance: Utterance, costs: PhraseCosts, candidates: Doubles, fluent: bool
) -> Lattice:
    """Fill in each candidate's cost and score, put the best first, and return its lattice."""
    background = 0.0
    for token in utterance.tokens:
        background -= np.log(token["background"])
    best = search(memory, utterance, costs, _counted_group(memory, int(candidates[0, GROUP])), fluent)
    for at in range(len(candidates)):
        lattice = best
        if at:
            lattice = search(
                memory, utterance, costs, _counted_group(memory, int(candidates[at, GROUP])), fluent
            )
        candidates[at, COST], candidates[at, BACKGROUND] = (
            lattice.nodes[final_node(lattice)]["cost"],
            background,
        )
        candidates[at, SCORE] = memory.prices["vote_weight"] * candidates[at, VOTE] - candidates[at, COST]
        if candidates[at, SCORE] > candidates[0, SCORE]:
            best = lattice
            for column in range(candidates.shape[1]):
                candidates[0, column], candidates[at, column] = candidates[at, column], candidates[0, column]
    return best


@leaf
def _measure_coverage(memory: Memory, utterance: Utterance, lattice: Lattice, candidate: Doubles) -> None:
    """Of what the words say: the shares that the intent's examples have, that they lack, and new phrases."""
    words = mix(SINGLE, _counted_group(memory, int(candidate[GROUP])))
    index, whole = final_node(lattice), 1e-9
    while index:
        arc = lattice.arcs[lattice.nodes[index]["best"]]
        for at in range(arc["origin"] // WIDTH, min(index // WIDTH, len(utterance.tokens))):
            token = utterance.tokens[at]
            weight = utterance.facts[token["row"]]["telling"]
            whole += weight
            if arc["move"] == PHRASE:
                candidate[NEW_PHRASES] += weight * (arc["source"] == NEW)
            elif token["kin_share"] or get(memory.counts, mix(words, token["symbol"])):
                candidate[FOLLOWED] += weight
            else:
                candidate[UNSEEN] += weight
        index = arc["origin"]
    for column in (FOLLOWED, UNSEEN, NEW_PHRASES):
        candidate[column] /= whole


@leaf
def _is_disfluent(lattice: Lattice) -> bool:
    index = final_node(lattice)
    while index:
        arc = lattice.arcs[lattice.nodes[index]["best"]]
        if arc["move"] == SKIP or arc["move"] == WITHDRAW:
            return True
        index = arc["origin"]
    return False


@inline
def _write(step: Doubles, arc: Any, last: int) -> None:
    step[MOVE], step[STEP_FIRST], step[STEP_LAST] = arc["move"], arc["origin"] // WIDTH, last
    step[WHAT], step[SOURCE] = arc["what"], arc["source"]
    step[STEP_COST], step[DELETED] = arc["cost"], arc["deleted"]


@leaf
def _trace_back(lattice: Lattice, steps: Doubles) -> int:
    """Write the best path from its end, going through what each repair took back."""
    index, size, resumes = final_node(lattice), 0, len(lattice.nodes)
    while index:
        arc = lattice.arcs[lattice.nodes[index]["best"]]
        _write(steps[size], arc, index // WIDTH)
        steps[size, READING] = WITHDRAWN if index > resumes else 0
        index, size = arc["origin"], size + 1
        if arc["move"] == WITHDRAW:
            steps[size - 1, WHAT] = arc["what"] // WIDTH
            index, resumes = arc["what"], min(resumes, arc["origin"])
    return size


@leaf
def _trace(lattice: Lattice, readings: Readings, reading: int, whole: bool, steps: Doubles, size: int) -> int:
    link: Records = readings.links[readings.heads[reading]]
    while link["next"] >= 0:
        arc = lattice.arcs[link["arc"]]
        link = readings.links[link["next"]]
        if whole or arc["move"] == PHRASE:
            _write(steps[size], arc, link["node"] // WIDTH)
            size += 1
    return size


@leaf
def _rate(steps: Doubles, rank: int, traits: Traits, chances: Doubles) -> None:
    for step in steps:
        step[READING] = rank
        if step[MOVE] == PHRASE:
            mark = index_of_mark(traits.marks, int(step[STEP_FIRST]), int(step[STEP_LAST]), int(step[WHAT]))
            step[CONFIDENCE] = chance_of_mark(traits, chances, mark)
