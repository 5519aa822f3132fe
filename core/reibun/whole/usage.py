"""How the examples use their words. The alignment says where a phrase is; this settles its edges."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import product
from typing import TypeVar

from reibun.phrases.tally import tally, tally_under
from reibun.tokens import Words
from reibun.whole.sentence import Sentence

_Key = TypeVar("_Key", bound=Hashable)

_OTHER_LABEL = 0.5
"""How much a use inside another label's phrase says for this label."""

_PRIOR_USES = 0.5


class Usage:
    """Counts over whole examples. Taking an example away leaves them as if it had never been counted."""

    def __init__(self) -> None:
        self._uses: Counter[Words] = Counter()
        self._in_phrases: Counter[Words] = Counter()
        self._in_label: Counter[tuple[Words, str]] = Counter()
        self._beside_label: Counter[tuple[int, Words, str]] = Counter()
        self._labels_of_phrase: dict[tuple[Words, ...], dict[str, int]] = {}
        self._labels_of_entity: dict[str, dict[str, int]] = {}
        self._intent_uses: Counter[Words] = Counter()
        self._with_intent: Counter[tuple[Words, str]] = Counter()
        self._intents: Counter[str | None] = Counter()

    def count(self, sentences: Sequence[Sentence], change: int) -> None:
        """Count some sentences, or with a `change` of -1, take them away."""
        marked = (
            each for each in sentences if each.example.spans is not None and each.example.annotated is None
        )
        _tally(self._uses, (word for each in marked for word in each.wording.words), change)
        self._count_phrases(
            [(each.wording.words, *phrase) for each in sentences for phrase in each.phrases], change
        )
        spans = [span for each in sentences for span in each.example.spans or ()]
        _tally_labels(
            self._labels_of_entity, ((span.entity or span.label, span.label) for span in spans), change
        )
        meant = [
            (set(each.wording.words), names)
            for each in sentences
            if (names := each.example.intents) is not None
        ]
        _tally(self._intent_uses, (word for words, _ in meant for word in words), change)
        _tally(self._with_intent, (pair for words, names in meant for pair in product(words, names)), change)
        _tally(self._intents, (name for _, names in meant for name in (None, *names)), change)

    def _count_phrases(self, found: list[tuple[list[Words], int, int, str]], change: int) -> None:
        phrases = [(tuple(words[first:last]), label) for words, first, last, label in found]
        _tally(self._in_phrases, (word for phrase, _ in phrases for word in phrase), change)
        _tally(self._in_label, ((word, label) for phrase, label in phrases for word in phrase), change)
        beside = (
            (side, words[at], label)
            for words, first, last, label in found
            for side, at in sides_of(first, last)
            if 0 <= at < len(words)
        )
        _tally(self._beside_label, beside, change)
        _tally_labels(self._labels_of_phrase, phrases, change)

    def labels_of_entity(self, entity: str) -> Iterable[str]:
        return self._labels_of_entity.get(entity, ())

    def are_kin(self, label: str, other: str) -> bool:
        """Whether two labels are roles of one entity type."""
        return any(label in labels and other in labels for labels in self._labels_of_entity.values())

    def labels_of_phrase(self, words: Iterable[Words]) -> dict[str, int]:
        return self._labels_of_phrase.get(tuple(words), {})

    def stands_beside(self, side: int, word: Words, label: str) -> bool:
        return (side, word, label) in self._beside_label

    def belonging(self, word: Words, label: str, prior: float) -> float:
        """From 0 to 1: the share of a word's uses that are inside the label's phrases, or partly others'."""
        inside, anywhere = self._in_label[word, label], self._in_phrases[word]
        uses = max(self._uses[word], anywhere)
        return (inside + _OTHER_LABEL * (anywhere - inside) + _PRIOR_USES * prior) / (uses + _PRIOR_USES)

    def support(self, words: Iterable[Words], intent: str) -> float:
        """How strongly some words point to an intent: more, as examples with them have it more often."""
        base = (self._intents[intent] + 0.5) / (self._intents[None] + 1)
        shares = ((self._with_intent[word, intent] + base) / (self._intent_uses[word] + 1) for word in words)
        return sum(share * math.log(share / base) for share in shares if share > base)


def sides_of(first: int, last: int) -> tuple[tuple[int, int], tuple[int, int]]:
    """Each side of a phrase, with the place of its neighbour there."""
    return (-1, first - 1), (1, last)


def _tally(counts: Counter[_Key], keys: Iterable[_Key], change: int) -> None:
    if change > 0:
        counts.update(keys)
    else:
        for key in keys:
            tally(counts, key, change)


def _tally_labels(labels: dict[_Key, dict[str, int]], pairs: Iterable[tuple[_Key, str]], change: int) -> None:
    for (key, label), count in Counter(pairs).items():
        tally_under(labels, key, label, change * count)
