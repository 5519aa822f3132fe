"""The moves in which a label absorbs a run of words.

A known phrase is offered where it ends. A new one is opened at its first word, and may close after each word
for as long as its cost so far stays in the beam.
"""

from typing import Any, NamedTuple

import numpy as np

from reibun.fragment.counting import holds, run_key
from reibun.fragment.emission import Search, emission, offer_symbol
from reibun.fragment.forecast import expect_labels
from reibun.fragment.known_phrases import NEW
from reibun.fragment.lattice import PHRASE, WIDTH, Move, best_nodes_at, offer
from reibun.fragment.memory import FIRST_LABEL, LENGTHS, NO_SYMBOL, POOL, USED_LABELS, USES, Memory
from reibun.fragment.new_phrases import CLOSE, OPEN, RUNNING, NewPhraseCosts, price_new_phrases
from reibun.fragment.table import get, mix
from reibun.fragment.templates import Alone, Templates, alone
from reibun.fragment.utterance import ASKED, KIND, VALUE, Utterance
from reibun.fragment.words import Records
from reibun.jit import Bools, Ints, inline, kernel, leaf

_FEW_EXAMPLES = 30
"""An intent with fewer examples than this may have new phrases of the other intents' labels too."""
_COMMON_ONE_IN = 50
"""Those labels have to be in one example of so many, which bounds their number."""
_MOST_OPEN = 512

_CHOICE = np.dtype(
    [
        ("pooled", np.float64),  # 0 until the label is first tried
        ("own", np.float64),
        ("least", np.float64),  # the probability that it has for being asked for
        ("type", np.int32),
        ("in_pool", np.bool_),
        ("in_own", np.bool_),
    ],
    align=True,
)

_OPENED = np.dtype(
    [
        ("base", np.float64),  # with the type's running cost at a token, the path's cost through that token
        ("entry", np.float64),  # the cost of the label's symbol
        ("before", np.int64),
        ("origin", np.int32),
        ("label", np.int32),
        ("type", np.int32),
        ("deleted", np.bool_),
    ],
    align=True,
)


class Labels(NamedTuple):
    choices: Records
    is_own: Bools
    taking_new: Ints
    opened: Records


@kernel
def choose_labels(
    memory: Memory, utterance: Utterance, costs: NewPhraseCosts, templates: Templates
) -> Labels:
    """New phrases are tried under the labels that the intent uses, and those that were asked for."""
    choices, is_own = np.zeros(len(memory.labels), _CHOICE), np.empty(len(memory.labels), np.bool_)
    labels = Labels(choices, is_own, np.empty(len(choices), np.int32), np.empty(_MOST_OPEN, _OPENED))
    size = _choose(memory, utterance.hints, templates.group, labels)
    labels = Labels(choices, is_own, labels.taking_new[:size], labels.opened)
    expect_labels(memory, utterance, templates.group, labels.taking_new)
    _price(memory, utterance, costs, templates, labels)
    return labels


@leaf
def _choose(memory: Memory, hints: Ints, group: int, labels: Labels) -> int:
    counts, choices, size = memory.counts, labels.choices, 0
    for hint in hints:
        if hint[KIND] == ASKED:
            choices[hint[VALUE]]["least"] = memory.prices["asked_later_share"]
    is_small, used = get(counts, mix(USES, group)) < _FEW_EXAMPLES, get(counts, mix(USED_LABELS, group))
    common = get(counts, mix(USES, POOL)) // _COMMON_ONE_IN if is_small else 1 << 62
    for index in range(len(choices)):
        label = memory.labels[index]
        is_used = holds(used, index) and get(counts, mix(run_key(USES, group, FIRST_LABEL + index), 0)) > 0
        takes_part = is_used or choices[index]["least"] > 0 or label["marked"] > common
        labels.is_own[index] = takes_part or label["standalone"]
        labels.taking_new[size], size = index, size + (takes_part and not label["closed"])
    return size


@leaf
def _price(
    memory: Memory, utterance: Utterance, costs: NewPhraseCosts, templates: Templates, labels: Labels
) -> None:
    for index in labels.taking_new:
        _coming(memory.labels, templates, labels.choices, index)
        price_new_phrases(memory, utterance, costs, memory.labels[index]["type"])


@inline
def _coming(labels: Records, templates: Templates, choices: Records, index: int) -> Alone:
    choice = choices[index]
    if not choice["pooled"]:
        # A marked label comes to an intent through the pool. One that no example marks needs its own share.
        as_new = templates.prices["label_share"] / len(labels) * (1e-3 if labels[index]["marked"] else 1.0)
        found = alone(templates, FIRST_LABEL + index, as_new)
        _, choice["pooled"], choice["own"], choice["in_pool"], choice["in_own"] = found
        choice["type"] = labels[index]["type"]
    return _as_alone(choice, index)


@inline
def _as_alone(choice: Any, index: int) -> Alone:
    return Alone(FIRST_LABEL + index, choice["pooled"], choice["own"], choice["in_pool"], choice["in_own"])


@leaf
def offer_known_phrases(state: Search, labels: Records, choices: Records, known: Records, last: int) -> None:
    for phrase in known:
        index = phrase["label"]
        if labels[index]["marked"] or labels[index]["standalone"] or choices[index]["least"]:
            cost = phrase["cost"] - state.templates.prices["label_bonus"]
            move = Move(PHRASE, cost, index, phrase["source"], 0.0, False)
            coming = _coming(labels, state.templates, choices, index)
            offer_symbol(state, phrase["first"], last, coming, move, choices[index]["least"])


@leaf
def offer_new_phrases(state: Search, labels: Labels, costs: NewPhraseCosts, size: int, last: int) -> int:
    """`size` phrases were open before the token that ends at `last`. Return how many are open after it."""
    lattice, opened, at = state.lattice, labels.opened, last - 1
    # Old phrases close first, which narrows the beam before new ones are priced.
    size = _close(state, opened, costs, 0, size, last, _ceiling(opened, costs, size, at))
    for index in labels.taking_new:
        choice, first_new = labels.choices[index], size
        wording = costs.wording[choice["type"], at]
        opening = wording[OPEN] - state.templates.prices["label_bonus"]
        ceiling = lattice.positions[last]["limit"] - state.templates.prices["opening_margin"] - opening
        for origin in best_nodes_at(lattice, at):
            if lattice.nodes[origin]["cost"] >= ceiling or size == len(opened):
                break
            entry, before, deleted = emission(state, origin, _as_alone(choice, index), choice["least"])
            phrase = opened[size]
            phrase["base"] = lattice.nodes[origin]["cost"] + entry + opening - wording[RUNNING]
            phrase["entry"], phrase["before"], phrase["deleted"] = entry, before, deleted
            phrase["origin"], phrase["label"], phrase["type"] = origin, index, choice["type"]
            size += lattice.nodes[origin]["cost"] + entry < ceiling
        size = _close(state, opened, costs, first_new, size, last, np.inf)
    return size


@inline
def _ceiling(opened: Records, costs: NewPhraseCosts, size: int, at: int) -> float:
    """Where open phrases crowd, the cost that the better half or so of them stays under."""
    if 2 * size <= len(opened):
        return np.inf
    summed = 0.0
    for phrase in opened[:size]:
        summed += phrase["base"] + costs.wording[phrase["type"], at, RUNNING]
    return summed / size


@inline
def _close(
    state: Search, opened: Records, costs: NewPhraseCosts, first: int, size: int, last: int, ceiling: float
) -> int:
    """Offer to end a range of the open phrases, drop those that cost too much, and return its new end."""
    lattice, kept = state.lattice, first
    for number in range(first, size):
        phrase = opened[number]
        kind, origin = phrase["type"], phrase["origin"]
        so_far = phrase["base"] + costs.wording[kind, last - 1, RUNNING]
        if so_far < min(ceiling, lattice.positions[last]["limit"]):
            length = min(last - origin // WIDTH, LENGTHS)
            ending = costs.wording[kind, last - 1, CLOSE] + costs.lengths[kind, length - 1]
            cost = so_far + ending - lattice.nodes[origin]["cost"]
            move = Move(PHRASE, cost, phrase["label"], NEW, cost - phrase["entry"], phrase["deleted"])
            offer(lattice, origin, last, phrase["before"], FIRST_LABEL + phrase["label"], NO_SYMBOL, move)
            opened[kept], kept = phrase, kept + 1
    return kept
