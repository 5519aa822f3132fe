"""Cuts a passage into several requests, where the parts are better read apart than together."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reibun.fragment.passages import Passage
from reibun.fragment.reader import Reader
from reibun.fragment.steps import Verdict
from reibun.speech import Cue

_JOINING = int(Cue.JOIN | Cue.RETRACTION)
_MOST_SKIPPED_CUTS = 4
_MOST_SCANNED_WORDS = 60


@dataclass
class Rules:
    joined_cut: float = 0.0
    bare_cut: float = 10.0
    least_vote: float = 0.35
    weak_vote: float = 30.0
    full_vote: float = 0.9
    suspicious: float = 0.25
    joiner: float = 4.0


RULES = Rules()


class Cut(NamedTuple):
    """One request ends at `first` and the next starts at `last`."""

    first: int
    last: int
    cost: float
    retracts: bool = False


def split(reader: Reader, passage: Passage, whole: Verdict) -> list[tuple[Verdict, bool]]:
    """The requests of a passage, each with whether the speaker then took it back."""
    cuts = _joined_cuts(passage) if passage.roles & _JOINING else []
    if not cuts and _has_two_voices(reader, whole):
        cuts = _bare_cut(reader, passage)
    if not cuts:
        return [(whole, False)]
    edges = [Cut(0, 0, 0.0), *cuts, Cut(len(passage.words), len(passage.words), 0.0)]
    best: list[tuple[float, list[tuple[Verdict, bool]]]] = [(0.0, [])]
    for end, cut in enumerate(edges[1:], 1):
        options: list[tuple[float, list[tuple[Verdict, bool]]]] = [(np.inf, [])]
        if cut is edges[-1]:
            options.append((_cost(reader, whole), [(whole, False)]))
        for start in range(max(end - 1 - _MOST_SKIPPED_CUTS, cut is edges[-1]), end):
            if best[start][0] < np.inf and (verdict := _request(reader, passage, edges[start].last, cut)):
                options.append(
                    (
                        best[start][0] + _cost(reader, verdict) + cut.cost,
                        [*best[start][1], (verdict, cut.retracts)],
                    )
                )
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def _request(reader: Reader, passage: Passage, first: int, cut: Cut) -> Verdict | None:
    part = reader.subset(passage, range(first, cut.first))
    return (
        reader.read(part)
        if reader.votes(part).max() >= RULES.least_vote * reader.model.vote.typical
        else None
    )


def _cost(reader: Reader, verdict: Verdict) -> float:
    shortfall = max(RULES.full_vote - verdict.candidates[0].vote / reader.model.vote.typical, 0.0)
    return verdict.cost + RULES.weak_vote * shortfall


def _joined_cuts(passage: Passage) -> list[Cut]:
    """Runs of joining phrases, such as ", and then"."""
    cuts: list[Cut] = []
    for first, last, roles in passage.cues:
        if roles & _JOINING:
            cut = cuts.pop() if cuts and cuts[-1].last == first else Cut(first, first, RULES.joined_cut)
            cuts.append(
                Cut(cut.first, last, cut.cost + RULES.joiner, cut.retracts or bool(roles & Cue.RETRACTION))
            )
    return [cut for cut in cuts if cut.first > 0 and cut.last < len(passage.words)]


def _has_two_voices(reader: Reader, whole: Verdict) -> bool:
    votes = whole.votes
    return (
        4 <= len(whole.passage.words) <= _MOST_SCANNED_WORDS
        and len(votes) > 3
        and sorted(votes)[-2] > RULES.suspicious * reader.model.vote.typical
    )


def _bare_cut(reader: Reader, passage: Passage) -> list[Cut]:
    """Without a joining phrase: the place where both sides have the strongest votes, for different intents."""
    count, best = len(passage.words), (0.0, 0)
    for at in range(2, count - 1):
        before, after = (reader.votes(reader.subset(passage, side)) for side in (range(at), range(at, count)))
        if before.argmax() != after.argmax():
            best = max(best, (float(before.max() * after.max()), at))
    return [Cut(best[1], best[1], RULES.bare_cut)] if best[1] else []
