"""Cuts a passage into several requests, where the parts are better read apart than together."""

import math
from typing import NamedTuple

from reibun.fragment.passages import Passage
from reibun.fragment.phrase_costs import NEW
from reibun.fragment.reader import Reader
from reibun.fragment.steps import Verdict
from reibun.speech import Cue

_JOINING = int(Cue.JOIN | Cue.RETRACTION)
_RETRACTION = int(Cue.RETRACTION)
_JOINED_CUT_COST = 1.0
_JOINER_COST = 4.0
_BARE_CUT_COST, _BARE_CUT_GROWTH, _FEW_EXAMPLES = 8.0, 2.5, 500
"""The more examples, the more any part of a sentence gains from an intent of its own."""
_MOST_SKIPPED_CUTS = 4
_MOST_SCANNED_WORDS = 60

# Votes, as shares of the project's typical one.
_LEAST_VOTE = 0.25
_LEAST_VOTE_BESIDE_BARE_CUT = 0.45
_SECOND_VOICE = 0.15
_FULL_VOTE = 0.9
_WEAK_VOTE_COST = 25.0


class Cut(NamedTuple):
    """One request ends at `first` and the next starts at `last`."""

    first: int
    last: int
    cost: float = 0.0
    retracts: bool = False


Requests = list[tuple[Verdict, bool]]
"""Each with whether the speaker then took it back."""


def split(reader: Reader, passage: Passage, whole: Verdict) -> Requests:
    """The cheapest division at some of the possible cuts, by dynamic programming over them."""
    if passage.roles & _RETRACTION and (at := _closing_retraction(passage, whole)):
        said, retraction = passage.subset(range(at)), passage.subset(range(at, len(passage.words)))
        return [(reader.read(said), True), (reader.read(retraction), False)]
    cuts = (passage.roles & _JOINING and _joined_cuts(passage)) or _bare_cuts(reader, passage, whole)
    if not cuts:
        return [(whole, False)]
    edges = [Cut(0, 0), *cuts, Cut(len(passage.words), len(passage.words))]
    # For each edge: the cost up to it, and the last request before it with the edge where that starts.
    best: list[tuple[float, int, Verdict]] = [(0.0, 0, whole)]
    for end, cut in enumerate(edges[1:], 1):
        is_last = end == len(cuts) + 1
        options = [(_cost(reader, whole) if is_last else math.inf, 0, whole)]
        for start in range(max(end - 1 - _MOST_SKIPPED_CUTS, is_last), end):
            if best[start][0] < math.inf and (
                verdict := _request(reader, passage, edges[start].last, cut.first)
            ):
                options.append((best[start][0] + _cost(reader, verdict) + cut.cost, start, verdict))
        best.append(min(options, key=lambda option: option[0]))
    requests, end = [], len(edges) - 1
    while end:
        requests.append((best[end][2], edges[end].retracts))
        end = best[end][1]
    return requests[::-1]


def _closing_retraction(passage: Passage, whole: Verdict) -> int:
    """Where a final "never mind" starts, or 0. It is none in a known title, or in "so I don't forget it"."""
    first, last, _ = next(cue for cue in reversed(passage.cues) if cue[2] & _RETRACTION)
    is_negated = any(roles & Cue.NEGATOR and 0 <= first - end <= 3 for _, end, roles in passage.cues)
    is_title = any(step.source != NEW and step.last == len(whole.passage.words) for step in whole.phrases())
    is_final = not any(map(str.isalnum, passage.words[last:]))
    return first if first >= 2 and is_final and not is_negated and not is_title else 0


def _request(reader: Reader, passage: Passage, first: int, last: int) -> Verdict | None:
    part = passage.subset(range(first, last))
    return (
        reader.read(part)
        if max(reader.votes(part).tolist()) >= _LEAST_VOTE * reader.model.vote.typical
        else None
    )


def _cost(reader: Reader, verdict: Verdict) -> float:
    shortfall = max(_FULL_VOTE - verdict.candidates[0].vote / reader.model.vote.typical, 0.0)
    return verdict.cost + _WEAK_VOTE_COST * shortfall


def _joined_cuts(passage: Passage) -> list[Cut]:
    """Runs of joining phrases, such as ", and then"."""
    cuts: list[Cut] = []
    for first, last, roles in passage.cues:
        if roles & _JOINING:
            cut = cuts.pop() if cuts and cuts[-1].last == first else Cut(first, first, _JOINED_CUT_COST)
            cuts.append(
                Cut(cut.first, last, cut.cost + _JOINER_COST, cut.retracts or bool(roles & Cue.RETRACTION))
            )
    return [cut for cut in cuts if cut.first > 0 and cut.last < len(passage.words)]


def _bare_cuts(reader: Reader, passage: Passage, whole: Verdict) -> list[Cut]:
    """Without a joining phrase, one cut is looked for where a second intent has a vote too."""
    typical = reader.model.vote.typical
    if (
        not 4 <= len(passage.words) <= _MOST_SCANNED_WORDS
        or sorted(whole.votes)[-2] < _SECOND_VOICE * typical
    ):
        return []
    at, weaker_vote = reader.bare_cut(passage)
    growth = _BARE_CUT_GROWTH * math.log(1 + len(reader.model.lessons) / _FEW_EXAMPLES)
    cut = Cut(at, at, _BARE_CUT_COST + growth)
    return [cut] if weaker_vote >= _LEAST_VOTE_BESIDE_BARE_CUT * typical else []
