"""The intents that are worth searching, and the choice among them by vote and cost together."""

import numpy as np

from reibun.fragment.findings import CANDIDATE
from reibun.fragment.lattice import Lattice, final_node
from reibun.fragment.memory import POOL, USES, Memory
from reibun.fragment.new_phrases import unpriced
from reibun.fragment.search import search
from reibun.fragment.table import get, mix
from reibun.fragment.utterance import Utterance
from reibun.fragment.words import Records
from reibun.jit import Floats, inline, kernel

_MOST_SEARCHED = 4
_CLEAR_LEAD = 20.0


@kernel
def candidates_among(votes: Floats, leanings: Floats, margin: float) -> Records:
    """The groups whose votes are near the best, or the pool where no group can be chosen."""
    candidates, size = np.zeros(_MOST_SEARCHED, CANDIDATE), 0
    left = np.empty(len(votes))
    for group in range(len(votes)):
        left[group] = votes[group] + leanings[group]
    group = int(left.argmax())
    least = left[group] - margin
    while size < _MOST_SEARCHED and left[group] > least:
        candidates[size]["group"], candidates[size]["vote"] = group, left[group]
        left[group], size = -np.inf, size + 1
        group = int(left.argmax())
    return candidates[: max(size, 1)]


@inline
def counted_group(memory: Memory, group: int) -> int:
    """An intent whose examples teach no template follows those of the pool."""
    return group if get(memory.counts, mix(USES, group)) else POOL


@kernel
def search_candidates(
    memory: Memory, utterance: Utterance, candidates: Records, fluent: bool
) -> tuple[Lattice, float]:
    """Fill in each candidate's cost and put the best first. Return its lattice, and how far it leads."""
    costs = unpriced(len(memory.types), len(utterance.tokens))
    best = search(memory, utterance, costs, counted_group(memory, candidates[0]["group"]), fluent)
    leader, lead = candidates[0], _CLEAR_LEAD
    leader["cost"] = best.nodes[final_node(best)]["cost"]
    for other in candidates[1:]:
        lattice = search(memory, utterance, costs, counted_group(memory, other["group"]), fluent)
        other["cost"] = lattice.nodes[final_node(lattice)]["cost"]
        gap = memory.prices["vote_weight"] * (leader["vote"] - other["vote"]) + other["cost"] - leader["cost"]
        lead = min(lead, gap) if gap >= 0 else min(-gap, _CLEAR_LEAD)
        if gap < 0:
            best = lattice
            leader["group"], other["group"] = other["group"], leader["group"]
            leader["vote"], other["vote"] = other["vote"], leader["vote"]
            leader["cost"], other["cost"] = other["cost"], leader["cost"]
    return best, lead
