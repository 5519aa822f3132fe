"""The moves that pass over what a speaker didn't mean: hedges, repetitions, false starts and repairs."""

from typing import Any

from reibun.fragment.counting import run_key
from reibun.fragment.known_phrases import NEW
from reibun.fragment.lattice import (
    MATCH,
    PHRASE,
    SKIP,
    WIDTH,
    WITHDRAW,
    Lattice,
    move_of,
    nodes_at,
    offer_seldom,
)
from reibun.fragment.memory import (
    FIRST_LABEL,
    GLUED,
    NO_PHRASE,
    NO_SYMBOL,
    PAIR,
    POOL,
    SKIP_ONE,
    USES,
    Memory,
)
from reibun.fragment.table import get, mix
from reibun.fragment.utterance import (
    CORRECTION,
    FIRST,
    HEDGE,
    KIND,
    LAST,
    WEAK_CORRECTION,
    Utterance,
    word_at,
)
from reibun.fragment.words import CHARACTER, CLASSED, COMMON, LETTER, PUNCTUATION, RARE
from reibun.jit import inline, leaf
from reibun.values.classes import NUMBER

_LONGEST_REPETITION = 8
_REPAIRED_PATHS = 2
_FURTHEST_REPAIR = 12
"""In moves."""
_COST_PER_MOVE_BACK = 0.4
_LISTING_COST = 30.0
_UNLIKE_COST = 8.0
_DASH = ord("-")


@leaf
def offer_disfluencies(memory: Memory, utterance: Utterance, lattice: Lattice, last: int) -> None:
    """Offer each disfluency that ends at a position."""
    prices, tokens = memory.prices, utterance.tokens
    for length in range(1, min(_LONGEST_REPETITION, last) + 1 if last < len(tokens) else 0):
        starts_alike = tokens[last - length]["symbol"] == tokens[last]["symbol"]
        if starts_alike and _is_repeated(utterance, last - length, last):
            _offer_skip(lattice, last - length, last, prices["repetition"])
    first = _false_start(utterance, last)
    if first >= 0:
        _offer_skip(lattice, first, last, prices["false_start"])
    for hint in utterance.hints:
        if hint[LAST] == last and hint[KIND] == HEDGE:
            _offer_skip(lattice, hint[FIRST], last, prices["hedge"])
        elif hint[LAST] == last and hint[KIND] in (CORRECTION, WEAK_CORRECTION):
            for index in nodes_at(lattice, hint[FIRST]):
                if index % WIDTH < _REPAIRED_PATHS and lattice.nodes[index]["owed"] == NO_SYMBOL:
                    _offer_repairs(memory, utterance, lattice, index, last, hint[KIND] == WEAK_CORRECTION)


@leaf
def _offer_skip(lattice: Lattice, first: int, last: int, cost: float) -> None:
    for index in nodes_at(lattice, first):
        node, move = lattice.nodes[index], move_of(SKIP, cost, 0)
        offer_seldom(lattice, index, last, node["before"], node["previous"], node["owed"], move)


@inline
def _is_word(word: Any) -> bool:
    """Numbers, letters and symbols are repeated on purpose."""
    return bool(word["shape"] > LETTER and word["shape"] != CLASSED + NUMBER - 1)


@inline
def _is_repeated(utterance: Utterance, first: int, last: int) -> bool:
    """Whether the tokens after `last` say again those from `first`, but for a mark or a broken-off word."""
    tokens, facts = utterance.tokens, utterance.facts
    length = last - first - int(facts[tokens[last - 1]["row"]]["shape"] == PUNCTUATION)
    length -= length > 1 and _is_broken_off(utterance, last - 2, last + length - 1)
    if length < 1 or last + length > len(tokens) or tokens[last]["flags"] & GLUED:
        return False
    if (
        word_at(utterance, first)["unspaced"]
        and tokens[last - 1]["flags"] & tokens[last]["flags"] & NO_PHRASE
    ):
        return False  # もしもし is one cue.
    has_word = False
    for offset in range(length):
        if tokens[first + offset]["symbol"] != tokens[last + offset]["symbol"]:
            return False
        has_word |= _is_word(facts[tokens[first + offset]["row"]])
    word = facts[tokens[first]["row"]]
    # One character twice is an ordinary word in unspaced scripts, and one rare word twice is a name.
    is_one_word = length == 1 and (
        word["length"] == 1 or (word["band"] < RARE and not tokens[first]["carried"])
    )
    return has_word and not is_one_word


@inline
def _is_broken_off(utterance: Utterance, at: int, again: int) -> bool:
    """Whether an unknown word has a dash, and isn't said again: the "Ba-" of "to Ba- to Derby"."""
    token, mark = utterance.tokens[at], word_at(utterance, at + 1)
    is_said_again = again < len(utterance.tokens) and utterance.tokens[again]["symbol"] == token["symbol"]
    return bool(mark["letters"][0] == _DASH and not (token["types"] or token["carried"] or is_said_again))


@inline
def _false_start(utterance: Utterance, last: int) -> int:
    """The position of a broken-off start of the word at `last`, or -1 if there is none."""
    tokens, facts = utterance.tokens, utterance.facts
    first = last - 1 - int(facts[tokens[last - 1]["row"]]["shape"] == PUNCTUATION)
    if first < 0 or last == len(tokens):
        return -1
    part, word = facts[tokens[first]["row"]], facts[tokens[last]["row"]]
    if not LETTER <= part["shape"] <= CHARACTER or part["length"] >= word["length"]:
        return -1
    for at in range(part["length"]):
        if part["letters"][at] != word["letters"][at]:
            return -1
    return first


@leaf
def _offer_repairs(
    memory: Memory, utterance: Utterance, lattice: Lattice, said: int, last: int, weak: bool
) -> None:
    """Go back along the best path into `said`, to each state from which the speaker may start again.

    The speaker then owes the symbol that came next: the same word, or another phrase of the same label.
    """
    prices = memory.prices
    cost = lattice.nodes[said]["cost"] + (prices["weak_correction"] if weak else prices["correction"])
    index = said
    for _ in range(_FURTHEST_REPAIR):
        if lattice.nodes[index]["best"] < 0:
            return
        arc = lattice.arcs[lattice.nodes[index]["best"]]
        index = arc["origin"]
        node = lattice.nodes[index]
        if arc["move"] == PHRASE or arc["move"] == MATCH:
            is_phrase = arc["move"] == PHRASE
            owed = FIRST_LABEL + arc["what"] if is_phrase else utterance.tokens[index // WIDTH]["symbol"]
            doubt = _doubt(memory, utterance, arc, last) if weak and is_phrase else 0.0
            doubt += _UNLIKE_COST * (is_phrase and _resumes_with_carrier(utterance, last))
            if is_phrase or (last < len(utterance.tokens) and utterance.tokens[last]["symbol"] == owed):
                move = move_of(WITHDRAW, cost + doubt - node["cost"], said)
                offer_seldom(lattice, index, last, node["before"], node["previous"], owed, move)
        cost += _COST_PER_MOVE_BACK


@inline
def _resumes_with_carrier(utterance: Utterance, resumed: int) -> bool:
    """In "the hall light on, sorry, off", a word that examples have only outside phrases is no new room."""
    token = utterance.tokens[resumed]
    return bool(
        token["carried"]
        and not token["types"]
        and word_at(utterance, resumed)["band"] < COMMON + 2 * (resumed + 1 == len(utterance.tokens))
    )


@leaf
def _doubt(memory: Memory, utterance: Utterance, arc: Any, resumed: int) -> float:
    """What speaks against a bare "no" correcting a phrase.

    Where examples list phrases of a label, "ham no onions" adds to the list. And a new phrase that is unlike
    what follows may be just the start of one, as in "the no name bar".
    """
    counts, symbol = memory.counts, FIRST_LABEL + arc["what"]
    is_listed = get(counts, mix(run_key(PAIR, POOL, symbol), symbol)) or get(
        counts, mix(mix(SKIP_ONE, symbol), symbol)
    )
    key = run_key(USES, POOL, symbol)
    repeated = get(counts, mix(key, 1)) / (get(counts, mix(key, 0)) + 1) if is_listed else 0.0
    old = utterance.facts[utterance.tokens[arc["origin"] // WIDTH]["row"]]
    new = utterance.facts[utterance.tokens[min(resumed, len(utterance.tokens) - 1)]["row"]]
    is_unlike = (old["family_share"] < 1) != (new["family_share"] < 1) or (old["band"] >= COMMON) != (
        new["band"] >= COMMON
    )
    return float(_LISTING_COST * min(5 * repeated, 1.0) + _UNLIKE_COST * (arc["source"] == NEW and is_unlike))
