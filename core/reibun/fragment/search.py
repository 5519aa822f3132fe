"""The beam search that aligns an utterance with the templates of one intent.

    cost(j, b, s) = min over (i, a) and the moves that take tokens i..j and emit the symbol s of
                    cost(i, a, b) + template cost of s after a b + cost of those tokens as s

A word is emitted as itself or as a near word, and a run of words as a label. Either may follow the deletion
of an example's word. An insertion takes a token and emits nothing. Of equal costs, the first found wins.
"""

from typing import Any

import numpy as np

from reibun.fragment.disfluencies import offer_disfluencies
from reibun.fragment.emission import Search, emission, offer_symbol
from reibun.fragment.forecast import expect_words
from reibun.fragment.known_phrases import KnownPhrases, known_phrases
from reibun.fragment.lattice import (
    FINISH,
    INSERT,
    MATCH,
    SUBSTITUTE,
    WIDTH,
    Lattice,
    Move,
    close_position,
    move_of,
    new_lattice,
    nodes_at,
    offer,
    offer_seldom,
)
from reibun.fragment.logarithms import cost_of
from reibun.fragment.memory import (
    ALL_WORDS,
    BOUND,
    CAPITAL,
    CARRIER,
    CASE_BITS,
    END,
    FIRST_LABEL,
    NO_SYMBOL,
    POOL,
    SPOKEN,
    START,
    Memory,
)
from reibun.fragment.new_phrases import NewPhraseCosts
from reibun.fragment.phrase_moves import Labels, choose_labels, offer_known_phrases, offer_new_phrases
from reibun.fragment.table import total
from reibun.fragment.templates import (
    CONTEXT,
    Templates,
    alone,
    following,
    look_up_context,
    single_sums,
)
from reibun.fragment.utterance import (
    COST,
    FIRST,
    KIND,
    LAST,
    LISTING,
    STAND_IN,
    VALUE,
    Utterance,
    stands_in,
    word_at,
)
from reibun.fragment.words import LETTER, NEAR_WORDS, PUNCTUATION, Records
from reibun.jit import inline, kernel, leaf

_END_AS_NEW = 1e-3
_NEVER_AS_NEW = 1e-12
_WELL_KNOWN = 0.003
"""A word that is this likely in an intent isn't tried as a near word."""
_WELL_SHOWN, _MANY_WORDS = 20, 5000
_HOPELESS = 100.0
_LONE_CAPITAL, _IN_VALUE = 4.0, 2.0
_I = ord("i")


@kernel
def search(memory: Memory, utterance: Utterance, costs: NewPhraseCosts, group: int, fluent: bool) -> Lattice:
    """Fill a lattice. A `fluent` utterance is known to have no disfluency left."""
    expect_words(memory.counts, utterance, group)
    lattice = new_lattice(
        len(utterance.tokens), memory.prices["beam"], int(memory.prices["origins"]), utterance.question, START
    )
    sums = single_sums(memory.counts, POOL), single_sums(memory.counts, group)
    templates = Templates(memory.counts, memory.prices, group, sums[0], sums[1])
    state = Search(templates, lattice, np.empty(len(lattice.nodes), CONTEXT))
    labels = choose_labels(memory, utterance, costs, templates)
    _fill(state, memory, utterance, known_phrases(memory, utterance, labels.is_own), costs, labels, fluent)
    return lattice


@leaf
def _fill(
    state: Search,
    memory: Memory,
    utterance: Utterance,
    known: KnownPhrases,
    costs: NewPhraseCosts,
    labels: Labels,
    fluent: bool,
) -> None:
    opened = 0
    for last in range(1, len(utterance.tokens) + 1):
        _look_up_contexts(state, last - 1)
        # Likely moves come first, so that the beam is narrow by the time of the others.
        token = utterance.tokens[last - 1]
        word = alone(state.templates, token["symbol"], token["as_carrier"])
        offer_symbol(state, last - 1, last, word, move_of(MATCH, _as_plain_word(utterance, last - 1), 0), 0.0)
        ending = known.phrases[known.bounds[last] : known.bounds[last + 1]]
        if len(ending):
            offer_known_phrases(state, memory.labels, labels.choices, ending, last)
        opened = offer_new_phrases(state, labels, costs, opened, last)
        if word.own < _WELL_KNOWN and _may_stand_for_another(memory, token):
            _offer_near_words(state, utterance, last)
        _offer_insertion(state.lattice, utterance, last)
        if len(utterance.hints):
            _offer_stand_ins(state, utterance, last)
            _offer_listings(state, utterance, len(memory.labels), last)
        if not fluent:
            offer_disfluencies(memory, utterance, state.lattice, last)
        close_position(state.lattice, last)
    _look_up_contexts(state, len(utterance.tokens))
    _offer_end(state, labels.choices, len(utterance.tokens))


@inline
def _may_stand_for_another(memory: Memory, token: Any) -> bool:
    """Not a word that the examples show well, or that many examples have only in phrases."""
    if token["carried"]:
        return bool(token["carried"] <= _WELL_SHOWN)
    return not token["types"] or total(memory.types[CARRIER]["bags"][ALL_WORDS]) < _MANY_WORDS


@inline
def _as_plain_word(utterance: Utterance, at: int) -> float:
    """The "A" of "room A" is no article, and "a week from Friday" is seldom outside all phrases."""
    word, flags = word_at(utterance, at), utterance.tokens[at]["flags"]
    if flags & CASE_BITS == CAPITAL and word["shape"] == LETTER and word["letters"][0] != _I:
        return _LONE_CAPITAL
    return _IN_VALUE if flags & BOUND and flags & SPOKEN else 0.0


@leaf
def _look_up_contexts(state: Search, position: int) -> None:
    for index in nodes_at(state.lattice, position):
        node = state.lattice.nodes[index]
        look_up_context(state.templates, node["before"], node["previous"], state.contexts[index])


@inline
def _offer_insertion(lattice: Lattice, utterance: Utterance, last: int) -> None:
    token = utterance.tokens[last - 1]
    word = utterance.facts[token["row"]]
    for index in nodes_at(lattice, last - 1):
        node, move = lattice.nodes[index], move_of(INSERT, token["insertion"], 0)
        if node["owed"] == NO_SYMBOL or word["shape"] == PUNCTUATION:
            offer(lattice, index, last, node["before"], node["previous"], node["owed"], move)


@inline
def _offer_near_words(state: Search, utterance: Utterance, last: int) -> None:
    lattice, token = state.lattice, utterance.tokens[last - 1]
    word, share = (
        utterance.facts[token["row"]],
        state.templates.prices["substitution_share"] * token["background"],
    )
    room = lattice.positions[last]["limit"] - lattice.nodes[(last - 1) * WIDTH]["cost"]
    for place in range(NEAR_WORDS):
        cost, near = cost_of(min(share * word["near_odds"][place], 0.3)), utterance.facts[word["near"][place]]
        if cost < min(room, _HOPELESS) and not (word["in_thesaurus"] and near["in_thesaurus"]):
            coming = alone(state.templates, near["symbol"], _NEVER_AS_NEW)
            offer_symbol(state, last - 1, last, coming, move_of(SUBSTITUTE, cost, word["near"][place]), 0.0)


@leaf
def _offer_stand_ins(state: Search, utterance: Utterance, last: int) -> None:
    """Emit, for a thesaurus word or a misspelling, the words of the examples that it may stand for."""
    templates, lattice, context = state.templates, state.lattice, state.contexts[len(state.contexts) - 1]
    for number in range(len(utterance.hints)):
        hint = utterance.hints[number]
        for index in nodes_at(lattice, hint[FIRST]) if stands_in(hint) and hint[LAST] == last else range(0):
            node = lattice.nodes[index]
            before, previous = node["before"], node["previous"]
            cost = hint[COST] / 100 if node["owed"] == NO_SYMBOL else np.inf
            for row in hint[STAND_IN : STAND_IN + hint[VALUE]]:
                coming = alone(templates, utterance.facts[row]["symbol"], _NEVER_AS_NEW)
                look_up_context(templates, before, previous, context)
                cost += cost_of(following(templates, context, coming)[0])
                before, previous = previous, coming.symbol
            offer_seldom(
                lattice, index, last, before, previous, NO_SYMBOL, move_of(SUBSTITUTE, cost, -1 - number)
            )


@leaf
def _offer_listings(state: Search, utterance: Utterance, labels: int, last: int) -> None:
    """After a phrase and "or", owe another of its label, unless the examples show well how "or" is used."""
    lattice, move = state.lattice, move_of(INSERT, state.templates.prices["listing"], 0)
    if utterance.tokens[last - 1]["carried"] > _WELL_SHOWN:
        return
    for hint in utterance.hints:
        if hint[KIND] == LISTING and hint[LAST] == last:
            for index in nodes_at(lattice, hint[FIRST]):
                node = lattice.nodes[index]
                if 0 <= node["previous"] - FIRST_LABEL < labels and node["owed"] == NO_SYMBOL:
                    offer_seldom(
                        lattice, index, last, node["before"], node["previous"], node["previous"], move
                    )


@leaf
def _offer_end(state: Search, choices: Records, count: int) -> None:
    lattice, end = state.lattice, alone(state.templates, END, _END_AS_NEW)
    for index in nodes_at(lattice, count):
        label = lattice.nodes[index]["previous"] - FIRST_LABEL
        answered = 0 <= label < len(choices) and choices[label]["least"] > 0
        cost, _, deleted = emission(state, index, end, state.templates.prices["asked_first_share"] * answered)
        move = Move(FINISH, cost, 0, 0, 0.0, deleted)
        offer_seldom(lattice, index, count + 1, NO_SYMBOL, END, NO_SYMBOL, move)
