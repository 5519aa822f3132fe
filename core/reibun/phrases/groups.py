"""Which spans belong together, as the groups of the examples show it."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from reibun.alignment import Mention
from reibun.examples import Example
from reibun.phrases.tally import tally
from reibun.tokens import Words, words_of

_LARGEST_GROUP = 16
_SMOOTHING = 0.5
_UNSEEN_REPEAT = 6.0
_UNSEEN_LACK = 2.0
_NO_GAP = 1.0
_LIST_WORD = 2.0
_LIST_WORDS = frozenset((*",;、。とや和", "and", "plus", "also", "then", "und", "y", "et", "e"))


class Groups:
    """Counts of where groups run on and where they break, and of what they hold."""

    def __init__(self) -> None:
        self.group_count = 0
        self._holding: dict[str, int] = {}
        self._repeating: dict[str, int] = {}
        self._label_pairs: dict[tuple[str, str, bool], int] = {}
        self._gap_words: dict[tuple[str, bool], int] = {}

    def count(self, example: Example, change: int) -> None:
        spans = [span for span in example.spans or () if span.group is not None]
        spans.sort(key=lambda span: (span.start, span.end, span.label))
        self.group_count += change * len({span.group for span in spans})
        for (_, label), count in Counter((span.group, span.label) for span in spans).items():
            tally(self._holding, label, change)
            if count > 1:
                tally(self._repeating, label, change)
        for left, right in pairwise(spans):
            together = left.group == right.group
            tally(self._label_pairs, (left.label, right.label, together), change)
            for word in set(words_of(example.text[left.end : right.start])):
                tally(self._gap_words, (word, together), change)

    def divide(self, words: Words, mentions: Sequence[Mention]) -> list[list[int]]:
        """The indexes of the mentions in each group: the cutting into runs with the best score."""
        members = [at for at, mention in enumerate(mentions) if mention.label in self._holding]
        labels = [mentions[at].label for at in members]
        bonds = [self._bond(words, mentions[left], mentions[right]) for left, right in pairwise(members)]
        scores, starts = [0.0], [0]
        for end in range(1, len(members) + 1):
            score, start = max(
                (scores[start] + sum(bonds[start : end - 1]) - self._oddness(labels[start:end]), start)
                for start in range(max(end - _LARGEST_GROUP, 0), end)
            )
            scores.append(score)
            starts.append(start)
        groups, end = [], len(members)
        while end:
            groups.append(members[starts[end] : end])
            end = starts[end]
        return groups[::-1]

    def _bond(self, words: Words, left: Mention, right: Mention) -> float:
        """The log odds that two neighbours are in one group."""
        pairs, gaps = self._label_pairs, self._gap_words
        bond = _log_odds(*(pairs.get((left.label, right.label, together), 0) for together in (True, False)))
        between = sorted(set(words[left.last : right.first]))
        for word in between:
            bond += _log_odds(*(gaps.get((word, together), 0) for together in (True, False)))
        if not between:
            return bond + _NO_GAP
        return bond if _LIST_WORDS.isdisjoint(between) else bond - _LIST_WORD

    def _oddness(self, labels: list[str]) -> float:
        """What a group pays for repeating a label that none repeats, or lacking one that all have."""
        repeats = sum(label not in self._repeating for at, label in enumerate(labels) if label in labels[:at])
        lacks = sum(
            count == self.group_count for label, count in self._holding.items() if label not in labels
        )
        return repeats * _UNSEEN_REPEAT + lacks * _UNSEEN_LACK


def _log_odds(together: int, apart: int) -> float:
    return math.log((together + _SMOOTHING) / (apart + _SMOOTHING))
