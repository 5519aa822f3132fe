"""Weighs the evidence for a verdict's best intent, with a small network that all projects share."""

import math

import numpy as np

from reibun.fragment.reader import Reader
from reibun.fragment.steps import Verdict
from reibun.fragment.weights import HIDDEN_WEIGHTS, OUTPUT_WEIGHTS
from reibun.jit import Doubles, leaf

_LONGEST = 40
"""The network was fitted on utterances of up to about so many words."""


def odds_of(reader: Reader, verdict: Verdict, further: list[int]) -> tuple[float, float, float]:
    """That the intent is right, that it is wrong, and that the input is off-topic, if half of all input were.

    `further` holds the intents that are given beside it, and so are no rivals.
    """
    return _odds(HIDDEN_WEIGHTS, OUTPUT_WEIGHTS, np.array(evidence(reader, verdict, further)))


def evidence(reader: Reader, verdict: Verdict, further: list[int]) -> tuple[float, ...]:
    """What speaks for the best intent, in the order of the network's inputs."""
    best, typical = verdict.candidates[0], reader.model.vote.typical
    votes = verdict.votes.copy()
    if reader.request.allowed_intents is not None:
        votes = np.where(reader.leanings >= 0, votes, 0.0).tolist()
    is_expected = reader.model.inventory.group_names[best.group] in (reader.request.expected or ())
    for group in (best.group, *further):
        votes[group] = 0.0
    vote = min(max(best.vote if is_expected else verdict.votes[best.group], 0.0), 1.0)
    words = verdict.passage.words
    lead = min(vote - max(votes), 0.6)
    gain = best.background - best.cost
    return (
        1.0,
        vote,
        math.sqrt(vote),
        typical,
        vote * typical,
        lead,
        min(lead, 0.15),
        min(max(gain / len(words), -3.0), 6.0),
        min(max(gain, -10.0), 20.0) / 5,
        reader.model.stand_ins.known_share(words),
        math.log(min(len(words), _LONGEST)),
        1 / math.sqrt(len(votes) - 1),
        best.followed,
        math.sqrt(best.followed),
        best.unseen,
        best.new_phrases,
        best.meaning_vote,
    )


@leaf
def _odds(hidden: Doubles, output: Doubles, signs: Doubles) -> tuple[float, float, float]:
    right, wrong, off_topic = output[-1, 0], output[-1, 1], output[-1, 2]
    for unit in range(hidden.shape[1]):
        level = 0.0
        for sign in range(len(signs)):
            level += signs[sign] * hidden[sign, unit]
        level = max(level, 0.0)
        right, wrong = right + level * output[unit, 0], wrong + level * output[unit, 1]
        off_topic += level * output[unit, 2]
    return np.exp(right), np.exp(wrong), np.exp(off_topic)
