"""How the examples use their words. The alignment says where a phrase is; this settles its edges."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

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
        self._labels_of_phrase: dict[tuple[Words, ...], Counter[str]] = {}
        self._labels_of_entity: dict[str, Counter[str]] = {}
        self._intent_uses: Counter[Words] = Counter()
        self._with_intent: Counter[tuple[Words, str]] = Counter()
        self._intents: Counter[str | None] = Counter()

    def count(self, sentence: Sentence, change: int) -> None:
        example, words = sentence.example, sentence.wording.words
        if example.spans is not None and example.annotated is None:
            _tally(self._uses, words, change)
        for first, last, label in sentence.phrases:
            phrase = tuple(words[first:last])
            _tally(self._in_phrases, phrase, change)
            _tally(self._in_label, [(word, label) for word in phrase], change)
            beside = [(side, words[at], label) for side, at in sides_of(first, last) if 0 <= at < len(words)]
            _tally(self._beside_label, beside, change)
            _tally_label(self._labels_of_phrase, phrase, label, change)
        for span in example.spans or ():
            _tally_label(self._labels_of_entity, span.entity or span.label, span.label, change)
        if example.intents is not None:
            distinct = set(words)
            _tally(self._intent_uses, distinct, change)
            _tally(self._with_intent, [(word, name) for name in example.intents for word in distinct], change)
            _tally(self._intents, [None, *example.intents], change)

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
    for key in keys:
        if count := counts.get(key, 0) + change:
            counts[key] = count
        else:
            del counts[key]


def _tally_label(labels: dict[_Key, Counter[str]], key: _Key, label: str, change: int) -> None:
    if key not in labels:
        labels[key] = Counter()
    _tally(labels[key], [label], change)
    if not labels[key]:
        del labels[key]
