"""Cuts a passage into several requests, where the parts are better read apart than together."""

import math
from collections.abc import Iterator

from reibun.fragment.asides import ASIDE
from reibun.fragment.inventory import NO_INTENT
from reibun.fragment.joints import Cut, closing_retraction, possible_cuts
from reibun.fragment.memory import POOL
from reibun.fragment.negation import NEGATING
from reibun.fragment.passages import Passage
from reibun.fragment.polls import Polls, is_promising, size_of
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.fragment.weights import CUT_WEIGHTS, PART_WEIGHTS, WHOLE_WEIGHTS, weighed
from reibun.speech import Cue

_RETRACTING = int(Cue.RETRACTION | Cue.RECONSIDERING | Cue.NEGATOR)
_MOST_SKIPPED_CUTS = 4
_MANY_CUTS, _LEAST_SPACING = 64, 5
"""So many cuts, with so few words for each, are a list or noise."""
_SHORTEST_CLEAR, _CLEAR_ODDS = 4, 9.0
_FULL_VOTE = 0.9
"""As a share of the project's typical one."""


Requests = list[tuple[Verdict, bool]]
"""Each with whether the speaker then took it back."""


def split(reader: Reader, passage: Passage, whole: Verdict) -> Requests:
    if passage.roles & _RETRACTING and (at := closing_retraction(passage, whole)):
        said, retraction = passage.subset(range(at)), passage.subset(range(at, len(passage.words)))
        own = [(reader.read(retraction), False)] if _may_be_request(reader, retraction) else []
        return [(reader.read(said), True), *own]
    cuts = possible_cuts(reader, passage, whole)
    if not cuts or (len(cuts) > _MANY_CUTS and len(passage.words) < _LEAST_SPACING * len(cuts)):
        return [(whole, False)]
    polls = Polls(reader, passage)
    cuts = [cut for cut in cuts if is_promising(polls, whole, cut)]
    return _divided(polls, whole, cuts) if cuts else [(whole, False)]


def _may_be_request(reader: Reader, retraction: Passage) -> bool:
    """ "Never mind" may be an intent of its own. A bare "no, don't" would only find one that negates."""
    for first, _, roles in retraction.cues:
        if roles & Cue.RECONSIDERING:
            return reader.starts_with(POOL, retraction.words[first : first + 2])
    return not retraction.roles & Cue.NEGATOR


def _divided(polls: Polls, whole: Verdict, cuts: list[Cut]) -> Requests:
    """The cheapest division at some of the cuts, by dynamic programming over them."""
    reader, passage = polls.reader, polls.passage
    edges = [Cut(0, 0), *cuts, Cut(len(passage.words), len(passage.words))]
    parts, final = _Parts(polls, edges), len(edges) - 1
    # For each edge: the cost up to it, and the last request before it with the edge where that starts.
    best: list[tuple[float, int, Verdict]] = [(0.0, 0, whole)]
    for end in range(1, len(edges)):
        options = [
            (weighed(WHOLE_WEIGHTS, request_traits(reader, whole)) if end == final else math.inf, 0, whole)
        ]
        for start in parts.starts_before(end) if end in parts.leading_on else ():
            if best[start][0] < math.inf and (verdict := parts.verdict(start, end)):
                cost = weighed(CUT_WEIGHTS, cut_traits(reader, edges[start])) if start else 0.0
                cost += best[start][0] + weighed(PART_WEIGHTS, request_traits(reader, verdict))
                options.append((cost, start, verdict))
        best.append(min(options, key=lambda option: option[0]))
    requests: Requests = []
    end = final
    while end:
        cut, (_, end, verdict) = edges[end], best[end]
        if cut.corrects and not cut.retracts and _amend(reader, verdict, requests[-1][0]):
            requests[-1] = verdict, requests[-1][1]
            continue
        # After "sorry", more about the same intent adds to it, and another intent takes its place.
        # An aside, as in "sorry, one moment", replaces nothing.
        is_replaced = (
            cut.corrects
            and verdict.best.group != requests[-1][0].best.group
            and not requests[-1][0].passage.says_only(ASIDE)
        )
        if is_replaced and not cut.retracts:
            _hand_over(reader, verdict, requests[-1][0])
        requests.append((verdict, cut.retracts or is_replaced))
    return requests[::-1]


def _amend(reader: Reader, request: Verdict, answer: Verdict) -> bool:
    """Put the phrases of a bare answer in the place of a request's own, if it has their labels."""
    old = {mention.label: mention for mention in request.mentions}
    new = {mention.label: mention for mention in answer.mentions}
    is_bare = answer.best.group == NO_INTENT or not reader.telling(answer.carrier())
    if not (is_bare and new and new.keys() <= old.keys()) or answer.passage.roles & NEGATING:
        return False
    words = request.passage.tokens.words
    if all(mention.words_among(words) == old[label].words_among(words) for label, mention in new.items()):
        return False  # In "the hall off, sorry, the hall on", something else has changed.
    for label, mention in new.items():
        mention.replaces = old[label]
        request.mentions.remove(old[label])
    request.withdrawn += [*map(old.__getitem__, new), *answer.withdrawn]
    request.inherited = answer.mentions
    return True


def _hand_over(reader: Reader, old: Verdict, new: Verdict) -> None:
    """In "lock the garage, sorry, unlock it", the garage stands."""
    inventory, restated = reader.model.inventory, {mention.label for mention in new.mentions}
    if not old.passage.roles & NEGATING:
        new.inherited = [
            mention
            for mention in old.mentions
            if mention.label not in restated and inventory.has_label(new.best.group, mention.label)
        ]
        old.mentions = [mention for mention in old.mentions if mention not in new.inherited]


class _Parts:
    """The stretches between edges. Reading is dear, so only those that may be chosen are read."""

    def __init__(self, polls: Polls, edges: list[Cut]) -> None:
        self._polls, self._edges = polls, edges
        self._read: dict[tuple[int, int], Verdict] = {}
        self.leading_on = {len(edges) - 1}
        """The edges from which stretches with votes reach the end."""
        for start in range(len(edges) - 2, 0, -1):
            ends = range(start + 1, start + 2 + _MOST_SKIPPED_CUTS)
            if any(end in self.leading_on and self._with_vote(start, end) for end in ends):
                self.leading_on.add(start)

    def starts_before(self, end: int) -> Iterator[int]:
        """Nearest first. No stretch is the whole, or runs across a clear change of request."""
        for start in range(end - 1, max(end - 1 - _MOST_SKIPPED_CUTS, end == len(self._edges) - 1) - 1, -1):
            yield start
            intents = self._clear_intent(start - 1), self._clear_intent(start)
            if None not in intents and (intents[0] != intents[1] or self._edges[start].words > 1):
                return

    def verdict(self, start: int, end: int) -> Verdict | None:
        if part := self._with_vote(start, end):
            self._read[start, end] = self._polls.reader.read(part)
        return self._read.get((start, end))

    def _with_vote(self, start: int, end: int) -> Passage | None:
        return self._polls.with_vote(self._edges[start].last, self._edges[end].first)

    def _clear_intent(self, start: int) -> int | None:
        """Of the stretch from an edge to the next."""
        verdict = self._read.get((start, start + 1))
        if verdict is None or len(verdict.passage.words) < _SHORTEST_CLEAR:
            return None
        best = verdict.best
        return best.group if best.right > _CLEAR_ODDS * (best.wrong + best.off_topic) else None


def request_traits(reader: Reader, verdict: Verdict) -> tuple[float, ...]:
    """What tells how well a passage stands as a request of its own."""
    best, length = verdict.best, len(verdict.passage.words)
    shortfall = max(_FULL_VOTE - best.vote / reader.model.vote.typical, 0.0)
    odds = best.right + best.wrong + best.off_topic
    doubt = min(-math.log(best.right / odds + 1e-9), 5.0)
    return (
        verdict.cost / 10,
        shortfall,
        doubt,
        best.right / odds,
        best.off_topic / odds,
        best.unseen,
        1 / length,
        min(max(best.second_vote / reader.model.vote.typical, 0.0), 1.0),
    )


def cut_traits(reader: Reader, cut: Cut) -> tuple[float, ...]:
    """The more examples and intents, the more any part of a sentence gains from an intent of its own."""
    is_bare, model = cut.first == cut.last, reader.model
    size = size_of(reader)
    groups = math.log(min(len(model.inventory.group_names), 200))
    return (
        1.0,
        is_bare,
        cut.words > 0,
        cut.words > 1 or cut.last - cut.first > 1,
        size,
        size * is_bare,
        groups,
    )
