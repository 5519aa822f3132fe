"""The votes on stretches of a passage, which rule out most divisions before anything is read again."""

import math
from typing import NamedTuple

from reibun.fragment.joints import Cut
from reibun.fragment.passages import Passage
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.fragment.weights import GLANCE_WEIGHTS, PROMISE_WEIGHTS, weighed

_LEAST_VOTE = 0.25
_FEW_EXAMPLES = 500
_LEAST_AT_A_GLANCE, _LEAST_PROMISE = -3.1, -2.0
"""The log odds that one request ends at a cut."""
_REACH, _AMPLE = 24, 6
"""In words."""


class Poll(NamedTuple):
    part: Passage
    winner: int
    vote: float
    """As a share of the project's typical one."""


class Polls:
    def __init__(self, reader: Reader, passage: Passage) -> None:
        self.reader, self.passage = reader, passage
        self._polls: dict[tuple[int, int], Poll] = {}

    def of(self, first: int, last: int) -> Poll:
        if (first, last) not in self._polls:
            part, typical = self.passage.part(first, last), self.reader.model.vote.typical
            votes = self.reader.votes(part).tolist()
            best = max(votes)
            self._polls[first, last] = Poll(part, votes.index(best), best / typical)
        return self._polls[first, last]

    def with_vote(self, first: int, last: int) -> Passage | None:
        poll = self.of(first, last)
        return poll.part if poll.vote >= _LEAST_VOTE else None


def is_promising(polls: Polls, whole: Verdict, cut: Cut) -> bool:
    """Whether it is worth reading both sides of a cut. Most are like the "and" of "for my wife and me"."""
    if cut.corrects or cut.retracts:
        return True
    at_a_glance = glance_traits(polls.reader, polls.passage, whole, cut)
    return (
        weighed(GLANCE_WEIGHTS, at_a_glance) > _LEAST_AT_A_GLANCE
        and weighed(PROMISE_WEIGHTS, at_a_glance + poll_traits(polls, whole, cut)) > _LEAST_PROMISE
    )


def glance_traits(reader: Reader, passage: Passage, whole: Verdict, cut: Cut) -> tuple[float, ...]:
    """Those that take no vote."""
    best, typical, length = whole.best, reader.model.vote.typical, len(passage.words)
    left, right = passage.places[cut.first - 1], passage.places[cut.last]
    across = [each.confidence for each in whole.mentions if each.first <= left and right < each.last]
    return (
        1.0,
        max(across, default=0.0),
        cut.first == cut.last,
        cut.words > 1,
        min(best.vote / typical, 1.5),
        min(max(best.second_vote / typical, 0.0), 1.0),
        best.unseen,
        best.new_phrases,
        best.cost / length / 10,
        math.log(min(cut.first, length - cut.last, _AMPLE)),
        size_of(reader),
        *reader.runs_at(passage, best.group, cut.first, cut.last),
    )


def poll_traits(polls: Polls, whole: Verdict, cut: Cut) -> tuple[float, ...]:
    words, labels = polls.passage.words, {mention.label for mention in whole.mentions}
    before = polls.of(max(cut.first - _REACH, 0), cut.first)
    after = polls.of(cut.last, min(cut.last + _REACH, len(words)))
    return (
        min(before.vote, after.vote, 1.0),
        min(max(before.vote, after.vote), 1.5),
        before.winner == after.winner,
        # Two requests with one intent would mostly have a label in common.
        before.winner == after.winner and 0 < len(labels) == len(whole.mentions),
        polls.reader.starts_with(after.winner, words[cut.last : cut.last + 2]),
    )


def size_of(reader: Reader) -> float:
    return math.log(1 + min(len(reader.model.lessons) / _FEW_EXAMPLES, 40))
