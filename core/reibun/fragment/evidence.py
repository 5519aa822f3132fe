"""What speaks for and against the best intent, weighed by a small network that all projects share."""

import numpy as np

from reibun.fragment.counting import run_key
from reibun.fragment.known_phrases import NEW
from reibun.fragment.lattice import INSERT, PHRASE, WIDTH, Lattice, final_node
from reibun.fragment.likeness import CARRIER_BAG
from reibun.fragment.logarithms import cost_of, rough_log
from reibun.fragment.memory import ALL_WORDS, END, MUTED, NEGATED, PAIR, POOL, SINGLE, START, USES, Memory
from reibun.fragment.moods import MOODS, QUESTION_EDGE, moods_at, rate_moods
from reibun.fragment.network import UNITS, Network, activate, output_of
from reibun.fragment.signs import derived_as_name, is_usual_value, likeness_to_type
from reibun.fragment.table import get, mix
from reibun.fragment.utterance import Utterance, form_odds, word_at
from reibun.fragment.words import COMMON, NEAR_WORDS
from reibun.jit import Floats, inline, kernel, leaf

(
    VOTE,
    ROOT_OF_VOTE,
    TYPICAL_VOTE,
    RELATIVE_VOTE,
    LEAD,
    NARROW_LEAD,
    MEANING_VOTE,
    FEW_GROUPS,
    SCORE_LEAD,
    GAIN_PER_WORD,
    GAIN,
    LENGTH,
    EXAMPLES,
    KNOWN_WORDS,
    # Shares of what the words say: that the intent's examples have, that they lack, and in new phrases.
    FOLLOWED,
    UNSEEN,
    NEW_PHRASES,
    ROOT_OF_FOLLOWED,
    # How telling the most telling word of each kind is.
    BEST_FOLLOWED,
    BEST_UNSEEN,
    BEST_KNOWN_PHRASE,
    UNSEEN_LIKENESS,
    NEW_PHRASE_LIKENESS,
    # Of the words that the intent's examples lack.
    UNSEEN_MASS,
    UNSEEN_COMMON,
    UNSEEN_BUT_KNOWN,
    STRANGEST,
    UNSEEN_SUPPORT,
    # Whether the intent's examples have the path's symbols next to each other.
    STARTS_ALIKE,
    ENDS_ALIKE,
    PAIRS_ALIKE,
    PHRASE_COUNT,
    NEW_PHRASE_COUNT,
    FOREIGN_LABELS,
    PROJECT_SIZE,
    # Of the word in a new phrase that fits its type worst.
    ODDEST_FORM,
    DERIVED_AS_NAME,
    _STRANGE_MOODS,
) = range(38)
EVIDENCE = _STRANGE_MOODS + MOODS

_MOST_TALLIED = 4.0
_FULL_SUPPORT = 4.5
"""The log odds of a near word that is as good as the word itself."""
_LONGEST = 40
"""The network was fitted on utterances of up to about so many words."""


@leaf
def note_path(memory: Memory, utterance: Utterance, lattice: Lattice, group: int, evidence: Floats) -> None:
    """How well the best path of a counted group explains the words."""
    index, whole, count = final_node(lattice), 1e-9, len(utterance.tokens)
    gain, moves, moods = -lattice.nodes[index]["cost"], 0, 0
    while index:
        arc = lattice.arcs[lattice.nodes[index]["best"]]
        for at in range(arc["origin"] // WIDTH, min(index // WIDTH, count)):
            token = utterance.tokens[at]
            gain += cost_of(token["background"])
            evidence[KNOWN_WORDS] += (token["carried"] != 0 or token["types"] != 0) / count
            whole += word_at(utterance, at)["telling"]
            if arc["move"] == PHRASE:
                _note_phrase_word(memory, utterance, at, arc["what"], arc["source"], evidence)
            else:
                _note_carrier_word(memory, utterance, at, group, evidence)
                moods |= _moods_of(utterance, at)
        _note_move(memory, lattice, index, group, evidence)
        index, moves = arc["origin"], moves + 1
    evidence[PAIRS_ALIKE] /= moves
    rate_moods(memory.counts, group, moods, evidence[_STRANGE_MOODS:])
    for tally in (
        UNSEEN_MASS,
        UNSEEN_COMMON,
        UNSEEN_BUT_KNOWN,
        PHRASE_COUNT,
        NEW_PHRASE_COUNT,
        FOREIGN_LABELS,
    ):
        evidence[tally] = min(evidence[tally], _MOST_TALLIED)
    for share in (FOLLOWED, UNSEEN, NEW_PHRASES, UNSEEN_LIKENESS, NEW_PHRASE_LIKENESS):
        evidence[share] /= whole
    evidence[ROOT_OF_FOLLOWED], evidence[LENGTH] = (
        np.sqrt(evidence[FOLLOWED]),
        rough_log(min(count, _LONGEST)),
    )
    evidence[GAIN_PER_WORD], evidence[GAIN] = (
        min(max(gain / count, -3.0), 6.0),
        min(max(gain, -10.0), 20.0) / 5,
    )
    evidence[EXAMPLES] = 0.5 * rough_log(1 + min(get(memory.counts, mix(USES, group)), 200))
    evidence[PROJECT_SIZE] = 0.5 * rough_log(1 + min(get(memory.counts, mix(USES, POOL)), 2000))


@inline
def _moods_of(utterance: Utterance, at: int) -> int:
    """An idiom has none, but for the question that "isn't it" opens. "Isn't working" is no question."""
    tokens, moods = utterance.tokens, word_at(utterance, at)["moods"]
    if tokens[at]["flags"] & MUTED:
        moods &= QUESTION_EDGE
    elif at == 0 and len(tokens) > 2 and tokens[2]["flags"] & NEGATED:
        moods &= ~QUESTION_EDGE
    return moods_at(moods, at, len(tokens))


@inline
def _note_move(memory: Memory, lattice: Lattice, index: int, group: int, evidence: Floats) -> None:
    """The best move into a node."""
    arc, symbol = lattice.arcs[lattice.nodes[index]["best"]], lattice.nodes[index]["previous"]
    previous = lattice.nodes[arc["origin"]]["previous"]
    is_alike = arc["move"] != INSERT and get(memory.counts, mix(run_key(PAIR, group, previous), symbol)) != 0
    evidence[PAIRS_ALIKE] += is_alike
    evidence[STARTS_ALIKE] += is_alike and previous == START
    evidence[ENDS_ALIKE] += is_alike and symbol == END
    if arc["move"] == PHRASE:
        evidence[PHRASE_COUNT] += 1
        evidence[NEW_PHRASE_COUNT] += arc["source"] == NEW
        evidence[FOREIGN_LABELS] += get(memory.counts, run_key(SINGLE, group, symbol)) == 0


@inline
def _note_phrase_word(
    memory: Memory, utterance: Utterance, at: int, label: int, source: int, evidence: Floats
) -> None:
    telling, kind = word_at(utterance, at)["telling"], memory.labels[label]["type"]
    if source == NEW and not is_usual_value(utterance, at, kind):
        likeness = likeness_to_type(memory, utterance, kind, at, ALL_WORDS)
        evidence[NEW_PHRASES] += telling
        oddness = -rough_log(form_odds(memory, kind, word_at(utterance, at)) / memory.prices["unknown_odds"])
        evidence[ODDEST_FORM] = max(evidence[ODDEST_FORM], oddness)
        evidence[DERIVED_AS_NAME] = max(
            evidence[DERIVED_AS_NAME], derived_as_name(memory, utterance, kind, at)
        )
        evidence[NEW_PHRASE_LIKENESS] += telling * likeness
    else:
        evidence[BEST_KNOWN_PHRASE] = max(evidence[BEST_KNOWN_PHRASE], telling)


@inline
def _note_carrier_word(memory: Memory, utterance: Utterance, at: int, group: int, evidence: Floats) -> None:
    token, word = utterance.tokens[at], word_at(utterance, at)
    if token["kin_share"] or get(memory.counts, run_key(SINGLE, group, token["symbol"])):
        evidence[FOLLOWED] += word["telling"]
        evidence[BEST_FOLLOWED] = max(evidence[BEST_FOLLOWED], word["telling"])
    else:
        _note_unseen_word(memory, utterance, at, group, evidence)
        evidence[UNSEEN] += word["telling"]
        evidence[BEST_UNSEEN] = max(evidence[BEST_UNSEEN], word["telling"])
        evidence[UNSEEN_LIKENESS] += word["telling"] * rough_log(
            0.05 + utterance.likeness[word["slot"], CARRIER_BAG]
        )


@inline
def _note_unseen_word(memory: Memory, utterance: Utterance, at: int, group: int, evidence: Floats) -> None:
    word, support = word_at(utterance, at), 0.0
    for place in range(NEAR_WORDS):
        if get(memory.counts, run_key(SINGLE, group, utterance.facts[word["near"][place]]["symbol"])):
            support = max(support, min(rough_log(1 + word["near_odds"][place]) / _FULL_SUPPORT, 1.0))
    evidence[UNSEEN_MASS] += word["telling"]
    evidence[UNSEEN_BUT_KNOWN] += word["telling"] * (utterance.tokens[at]["carried"] > 0)
    evidence[UNSEEN_COMMON] += 0.5 * (word["band"] >= COMMON)
    evidence[STRANGEST] = max(evidence[STRANGEST], word["telling"] * (1 - support))
    evidence[UNSEEN_SUPPORT] = max(evidence[UNSEEN_SUPPORT], word["telling"] * support)


@kernel
def weigh(network: Network, evidence: Floats, vote: float, rival: float) -> tuple[float, float, float]:
    """Complete the evidence with the intent's vote and its best rival's, and return a `Finding`'s odds."""
    vote = min(max(vote, 0.0), 1.0)
    evidence[VOTE], evidence[ROOT_OF_VOTE] = vote, np.sqrt(vote)
    evidence[RELATIVE_VOTE] = min(vote / evidence[TYPICAL_VOTE], 1.5)
    evidence[LEAD], evidence[NARROW_LEAD] = min(vote - rival, 0.6), min(vote - rival, 0.15)
    levels = np.empty(UNITS, np.float32)
    activate(network.hidden, evidence, levels)
    right, wrong = np.exp(output_of(network, levels, 0)), np.exp(output_of(network, levels, 1))
    follows_examples = evidence[PAIRS_ALIKE] == 1 and evidence[NEW_PHRASES] == 0
    return right, wrong, 0.0 if follows_examples else np.exp(output_of(network, levels, 2))
