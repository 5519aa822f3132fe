"""Finds the input's phrases through its alignment with the phrases of examples."""

from collections.abc import Collection
from typing import NamedTuple

from reibun.distance import WordDistance
from reibun.lexicon import lexicon_for
from reibun.speech import Cue
from reibun.whole.search import Link, Pairing
from reibun.whole.sentence import Phrase, Wording
from reibun.whole.usage import Usage, sides_of

_COMMON_FREQUENCY = 1e-4
"""The share of running text above which a word is unlikely to be part of a name."""

# How likely a word that no example has is to be inside a phrase.
_COMMON_PRIOR = 0.25
_RARE_PRIOR = 0.6

# What it adds that a word was paired with one of the example's phrase: by how many of the phrase's
# neighbours match, and by how near the two words are.
_PAIRED_GAINS = (0.1, 0.2, 0.45)
_NEARNESS_GAIN = 0.6

_FILLER_GAIN = -0.6
"""Only a pairing with a near word of the phrase makes up for it."""

_LEAST_BELONGING = 0.15
_NEW_PHRASE_AT_BEST = 0.65
"""About the share of the likeliest new phrases that are right on dev sets."""

_EXPLAINED = 0.5
"""The nearness to an example's word above which a word can't be drawn into a neighbouring phrase."""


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

    def __init__(
        self, said: Wording, usage: Usage, distance: WordDistance, expected: Collection[str]
    ) -> None:
        self._words, self._usage, self._expected = said.words, usage, expected
        self._thesaurus, self._unknown = distance.thesaurus, distance.settings.unknown_distance
        language = distance.settings.base_language
        self._lexicon = lexicon_for(language)
        self._fillers = {
            at for pair in said.cues(language, Cue.FILLER) for at in range(*map(said.word_at, pair))
        }

    def detect(self, links: list[Link]) -> list[Detection]:
        cores = [(link, phrase, _inside(phrase, link)) for link in links for phrase in link.sentence.phrases]
        taken = {at for *_, core in cores for each in core for at in range(each.first, each.last)}
        taken.update(
            each.first for link in links for each in link.pairings if self._nearness(each) > _EXPLAINED
        )
        detections: dict[Phrase, Detection] = {}
        for link, stored, core in cores:
            if core and (detection := self._settle(link, stored.label, core, taken)):
                taken.update(range(detection.phrase.first, detection.phrase.last))
                detections.setdefault(detection.phrase, detection)
        return self._joined(list(detections.values()))

    def _joined(self, detections: list[Detection]) -> list[Detection]:
        """A chain may break in the middle of a stored phrase, and find each half as a phrase."""
        joined = detections[:1]
        for detection in detections[1:]:
            before, (first, last, label) = joined[-1], detection.phrase
            is_next = before.link is not detection.link and before.phrase[1:] == (first, label)
            if is_next and label in self._usage.labels_of_phrase(self._words[before.phrase.first : last]):
                joined[-1] = Detection(before.phrase._replace(last=last), detection.link, 1.0)
            else:
                joined.append(detection)
        return joined

    def _settle(self, link: Link, label: str, core: list[Pairing], taken: set[int]) -> Detection | None:
        first, last = core[0].first, core[-1].last
        if len(core) == 1 and core[0].move == "phrase":
            return Detection(Phrase(first, last, label), link, 1.0)
        matched = {each.first for each in link.pairings if each.move == "match"}
        held = sum(at in matched or not 0 <= at < len(self._words) for _, at in sides_of(first, last))
        paired = {
            at: _PAIRED_GAINS[held] + _NEARNESS_GAIN * self._nearness(each)
            for each in core
            for at in range(each.first, each.last)
        }
        low, high = first, last
        while low > 0 and low - 1 not in taken:
            low -= 1
        while high < len(self._words) and high not in taken:
            high += 1
        gains = [self._gain(at, label) + paired.get(at, 0.0) for at in range(low, high)]
        gain, start, end = _best_run(gains, first - low, last - low)
        if gain <= 0:
            return None
        phrase = Phrase(low + start, low + end, label)
        stored = self._usage.labels_of_phrase(self._words[phrase.first : phrase.last])
        if any(self._usage.are_kin(label, other) for other in stored):
            return Detection(phrase, link, 1.0)
        if rival := self._rival_label(phrase, matched, stored):
            return Detection(phrase._replace(label=rival), link, _NEW_PHRASE_AT_BEST)
        belonging = min(gain / (end - start), _NEW_PHRASE_AT_BEST)
        return Detection(phrase, link, belonging) if belonging >= _LEAST_BELONGING else None

    def _rival_label(self, phrase: Phrase, matched: set[int], stored: dict[str, int]) -> str | None:
        """As in the paper, a phrase takes its features from the stored one that it is.

        Matched neighbours have a veto: "to oslo" is no origin, even if "from oslo" is all that is stored.
        """
        if not stored or phrase.label in self._expected:
            return None
        beside = [
            (side, self._words[at]) for side, at in sides_of(phrase.first, phrase.last) if at in matched
        ]
        fitting = [name for name in stored if all(self._usage.stands_beside(*each, name) for each in beside)]
        return min(fitting, key=lambda name: (-stored[name], name), default=None)

    def _gain(self, at: int, label: str) -> float:
        """Positive for a word that is more likely inside a phrase of the label than outside."""
        if at in self._fillers:
            return _FILLER_GAIN
        word = self._words[at]
        is_common = (
            word in self._thesaurus
            or not word[0].isalnum()
            or self._lexicon.frequency(word[0]) > _COMMON_FREQUENCY
        )
        return self._usage.belonging(word, label, _COMMON_PRIOR if is_common else _RARE_PRIOR) - 0.5

    def _nearness(self, pairing: Pairing) -> float:
        """1 for the same word or a listed phrase, 0 for an unknown word, and less for an unrelated one."""
        if pairing.move == "substitute":
            return max(1 - pairing.cost / self._unknown, -0.25) if self._unknown else 0.0
        return float(pairing.move in ("match", "phrase"))


def _inside(phrase: Phrase, link: Link) -> list[Pairing]:
    """The moves that put words of the input into a phrase of the sentence."""
    return [each for each in link.pairings if each.first < each.last and each.is_in(phrase)]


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
