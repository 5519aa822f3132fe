"""From an input to its alignment: search, detect phrases, group them, and explain."""

from collections.abc import Collection, Sequence

import numpy as np

from reibun.alignment import Alignment
from reibun.fields import Method
from reibun.results import Match
from reibun.tokens import Tokens
from reibun.whole.detection import Detection, Detector
from reibun.whole.explanation import match_of, skipped
from reibun.whole.parts import Claim, claim_of, parts_of
from reibun.whole.recurrence import NEVER
from reibun.whole.search import Link, Search
from reibun.whole.store import Store

_RUNNERS_UP = 3


class Reading:
    """One input, by one method."""

    def __init__(
        self,
        store: Store,
        tokens: Tokens,
        method: Method,
        listed: Sequence[tuple[int, int, str]],
        allowed_intents: Collection[str] | None,
        expected: Collection[str],
    ) -> None:
        self._store, self._allowed_intents = store, allowed_intents
        self._chained = method != "sentence"
        self._shelf = store.shelf
        self._said, phrases = store.read(tokens, listed)
        self._search = Search(self._shelf, store.vocabulary, self._said, phrases, store.distance.settings)
        self._biases = self._shelf.biases(allowed_intents, expected)
        self._detector = Detector(self._said, store.usage, store.distance, expected)

    def alignment(self, *, explain: bool) -> Alignment:
        links = self._search.best(self._biases, chained=self._chained)
        for_intents, for_spans = self._annotated(links, "intents"), self._annotated(links, "spans")
        detections = self._detector.detect(for_spans)
        if for_spans is not links:
            detections = _completed(self._detector.detect(links), links, detections)
        claims = [self._claim(link) for link in for_intents]
        alignment = Alignment(parts_of(self._said, claims, detections, self._store.usage))
        if explain:
            used = {(link.first, link.last, link.place): link for link in (*links, *for_intents, *for_spans)}
            alignment.matches = self._matches(list(used.values()), detections)
        return alignment

    def _annotated(self, links: list[Link], kind: str) -> list[Link]:
        """An example that leaves its intents or spans out teaches nothing about them, so others are asked."""
        unannotated = self._shelf.having("unannotated", [kind])
        if not any(unannotated[link.place] for link in links):
            return links
        return self._search.best(np.where(unannotated, NEVER, self._biases), chained=self._chained)

    def _claim(self, link: Link) -> Claim:
        return claim_of(link, self._shelf.siblings(link.sentence), self._store.usage, self._allowed_intents)

    def _matches(self, links: list[Link], detections: list[Detection]) -> list[Match]:
        """The chosen matches in the order of the input, then the runners-up for each stretch."""
        matches = [
            self._match(link, [each for each in detections if each.link is link], chosen=True)
            for link in links
        ]
        if self._chained and links:
            matches += skipped(self._said, links, self._store.distance.settings.insertion)
        matches.sort(key=lambda match: match.pieces[0].start)
        stretches = sorted({(link.first, link.last) for link in links}) or [(0, len(self._said.words))]
        chosen = {(link.first, link.last, link.place) for link in links}
        for first, last in stretches:
            ranking = self._search.ranking(
                first, last, self._biases, _RUNNERS_UP + 1, per_word=not self._chained
            )
            others = [link for link in ranking if (first, last, link.place) not in chosen][:_RUNNERS_UP]
            matches += [self._match(link, self._detector.detect([link]), chosen=False) for link in others]
        return matches

    def _match(self, link: Link, detections: list[Detection], *, chosen: bool) -> Match:
        intents = self._claim(link).intents
        return match_of(self._said, link, intents, detections, chosen=chosen, chained=self._chained)


def _completed(nearest: list[Detection], links: list[Link], others: list[Detection]) -> list[Detection]:
    """The nearest examples' phrases, and those of fully annotated ones that they didn't look for."""

    def was_looked_for(detection: Detection) -> bool:
        first, last, label = detection.phrase
        examples = [link.sentence.example for link in links if link.first < last and first < link.last]
        return any(each.phrase.first < last and first < each.phrase.last for each in nearest) or any(
            example.spans is not None and (example.annotated is None or label in example.annotated)
            for example in examples
        )

    return nearest + [detection for detection in others if not was_looked_for(detection)]
