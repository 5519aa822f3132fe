"""The votes on stretches of a passage, which rule out most divisions before anything is read again."""

import math
from typing import NamedTuple

from reibun.fragment.joints import Cut
from reibun.fragment.passages import Passage
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.fragment.weights import PROMISE_WEIGHTS, weighed

_LEAST_VOTE = 0.25
_LEAST_PROMISE = -2.5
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
    return weighed(PROMISE_WEIGHTS, promise_traits(polls, whole, cut)) > _LEAST_PROMISE


def promise_traits(polls: Polls, whole: Verdict, cut: Cut) -> tuple[float, ...]:
    reader, words, places, best = polls.reader, polls.passage.words, polls.passage.places, whole.best
    start, end = max(cut.first - _REACH, 0), min(cut.last + _REACH, len(words))
    before, after = polls.of(start, cut.first), polls.of(cut.last, end)
    left, right = places[cut.first - 1], places[cut.last]
    across = [each.confidence for each in whole.mentions if each.first <= left and right < each.last]
    return (
        1.0,
        min(before.vote, after.vote, 1.0),
        min(max(before.vote, after.vote), 1.5),
        before.winner == after.winner,
        max(across, default=0.0),
        cut.first == cut.last,
        cut.words > 1,
        reader.starts_with(after.winner, words[cut.last : cut.last + 2]),
        min(best.vote / reader.model.vote.typical, 1.5),
        best.unseen,
        best.new_phrases,
        math.log(min(cut.first - start, end - cut.last, _AMPLE)),
    )
