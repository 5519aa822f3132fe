"""Finds the input's phrases through its alignment with the phrases of examples."""

from typing import NamedTuple

from reibun.distance import WordDistance
from reibun.lexicon import lexicon_for
from reibun.whole.search import Link, Pairing
from reibun.whole.sentence import Phrase, Wording
from reibun.whole.usage import Usage

_COMMON = 1e-4
"""The share of running text above which a word is unlikely to be part of a name."""
P_COMMON = 0.4
P_RARE = 0.7
PAIRED = 0.2
NEARW = 1.0
RELABEL = 1
FREE = 0.75


class Detection(NamedTuple):
    phrase: Phrase
    link: Link
    belonging: float
    """From 0 to 1: how well the words suit the label."""


class Detector:
    """Detects phrases in one input.

    A phrase starts as the words that were paired with an example's phrase. It then grows over neighbours
    that the alignment left unexplained, and sheds words at its edges, whichever makes it most like a phrase
    of its label. So it may be longer or shorter than the example's, and it is dropped if no word suits.
    """

    def __init__(self, said: Wording, usage: Usage, distance: WordDistance) -> None:
        self._said, self._usage, self._distance = said, usage, distance
        self._unknown = distance.settings.unknown_distance
        self._lexicon = lexicon_for(distance.settings.base_language)

    def detect(self, links: list[Link]) -> list[Detection]:
        cores = [(link, phrase, _inside(phrase, link)) for link in links for phrase in link.sentence.phrases]
        taken = {at for *_, core in cores for each in core for at in range(each.first, each.last)}
        taken.update(
            each.first for link in links for each in link.pairings if self._nearness(each) > 1 - FREE
        )
        detections = []
        for link, stored, core in cores:
            if core and (detection := self._settle(link, stored.label, core, taken)):
                taken.update(range(detection.phrase.first, detection.phrase.last))
                detections.append(detection)
        return detections

    def _settle(self, link: Link, label: str, core: list[Pairing], taken: set[int]) -> Detection | None:
        first, last = core[0].first, core[-1].last
        if len(core) == 1 and core[0].move == "phrase":
            return Detection(Phrase(first, last, label), link, 1.0)
        nearness = {at: self._nearness(each) for each in core for at in range(each.first, each.last)}
        low, high = first, last
        while low > 0 and low - 1 not in taken:
            low -= 1
        while high < len(self._said.words) and high not in taken:
            high += 1
        gains = [self._gain(at, label, nearness.get(at)) for at in range(low, high)]
        gain, start, end = _best_run(gains, first - low, last - low)
        if gain <= 0:
            return None
        taken.difference_update(range(first, last))
        words = self._said.words[low + start : low + end]
        stored = self._usage.labels_of_phrase(words)
        if (
            RELABEL
            and stored
            and label not in stored
            and not any(self._usage.are_kin(label, other) for other in stored)
        ):
            label = min(stored, key=lambda name: (-stored[name], name))
        belonging = 1.0 if label in stored else min(gain / len(words), 1.0)
        return Detection(Phrase(low + start, low + end, label), link, belonging)

    def _gain(self, at: int, label: str, nearness: float | None) -> float:
        """Positive for a word that is more likely inside a phrase of the label than outside."""
        word = self._said.words[at]
        is_common = len(word) == 1 and self._lexicon.frequency(word[0]) > _COMMON
        prior = P_COMMON if is_common or word in self._distance.thesaurus or not word[0].isalnum() else P_RARE
        gain = self._usage.belonging(word, label, prior) - 0.5
        return gain if nearness is None else gain + PAIRED + NEARW * nearness

    def _nearness(self, pairing: Pairing) -> float:
        """1 for the same word or a listed phrase, 0 for an unknown word, and less for an unrelated one."""
        if pairing.move == "substitute":
            return max(1 - pairing.cost / self._unknown, -0.25) if self._unknown else 0.0
        return float(pairing.move in ("match", "phrase"))


def _inside(phrase: Phrase, link: Link) -> list[Pairing]:
    """The moves that put words of the input into a phrase of the sentence."""
    return [
        each
        for each in link.pairings
        if each.first < each.last and phrase.first < each.stored_last and each.stored_first < phrase.last
    ]


def _best_run(gains: list[float], first: int, last: int) -> tuple[float, int, int]:
    """The greatest sum of a run of gains that overlaps first..last, with its start and end."""
    best, total, start = (0.0, first, last), 0.0, 0
    for at, gain in enumerate(gains):
        if total <= 0 and at < last:
            total, start = 0.0, at
        total += gain
        if at >= first and total > best[0]:
            best = total, start, at + 1
    return best
