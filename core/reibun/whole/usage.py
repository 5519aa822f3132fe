"""How the examples use their words. The alignment says where a phrase is; this settles its edges."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import TypeVar

from reibun.phrases.tally import tally, tally_under
from reibun.tokens import Words
from reibun.whole.sentence import Sentence, marks_all_spans

_Key = TypeVar("_Key", bound=Hashable)

_OTHER_LABEL = 0.5
"""How much a use inside another label's phrase says for this label."""

_PRIOR_USES = 0.5

_BEFORE, _AFTER = -1, 1
_NONE: Counter[Words] = Counter()


class Usage:
    """Counts over whole examples. Taking an example away leaves them as if it had never been counted."""

    def __init__(self) -> None:
        self._uses: Counter[Words] = Counter()
        self._in_phrases: Counter[Words] = Counter()
        self._in_label: dict[str, Counter[Words]] = {}
        self._beside_label: dict[tuple[int, str], Counter[Words]] = {}
        self._labels_of_phrase: dict[tuple[Words, ...], dict[str, int]] = {}
        self._labels_of_entity: dict[str, dict[str, int]] = {}
        self._intent_uses: Counter[Words] = Counter()
        self._with_intent: dict[str, Counter[Words]] = {}
        self._intents: Counter[str | None] = Counter()

    def count(self, sentences: Sequence[Sentence], change: int) -> None:
        """Count some sentences, or with a `change` of -1, take them away."""
        marked = (each.wording.words for each in sentences if marks_all_spans(each.example))
        _tally(self._uses, chain.from_iterable(marked), change)
        self._count_phrases(sentences, change)
        self._count_intents(sentences, change)
        spans = (span for each in sentences for span in each.example.spans or ())
        for (entity, label), count in Counter((span.entity, span.label) for span in spans).items():
            tally_under(self._labels_of_entity, entity or label, label, change * count)

    def _count_phrases(self, sentences: Sequence[Sentence], change: int) -> None:
        phrases, beside = defaultdict(list), defaultdict(list)
        for _, (_, _, words), own, _ in sentences:
            for first, last, label in own:
                phrases[label].append(tuple(words[first:last]))
                if first:
                    beside[_BEFORE, label].append(words[first - 1])
                if last < len(words):
                    beside[_AFTER, label].append(words[last])
        for key, neighbours in beside.items():
            _tally_under(self._beside_label, key, neighbours, change)
        for label, said in phrases.items():
            _tally(self._in_phrases, chain.from_iterable(said), change)
            _tally_under(self._in_label, label, chain.from_iterable(said), change)
            for phrase, count in Counter(said).items():
                tally_under(self._labels_of_phrase, phrase, label, change * count)

    def _count_intents(self, sentences: Sequence[Sentence], change: int) -> None:
        alike = defaultdict(list)
        for example, wording, _, _ in sentences:
            if example.intents is not None:
                alike[example.intents].append(wording.words)
        for names, rows in alike.items():
            words = list(chain.from_iterable(map(set, rows)))
            _tally(self._intent_uses, words, change)
            _tally(self._intents, (None, *names) * len(rows), change)
            for name in names:
                _tally_under(self._with_intent, name, words, change)

    def labels_of_entity(self, entity: str) -> Iterable[str]:
        return self._labels_of_entity.get(entity, ())

    def are_kin(self, label: str, other: str) -> bool:
        """Whether two labels are roles of one entity type."""
        return any(label in labels and other in labels for labels in self._labels_of_entity.values())

    def labels_of_phrase(self, words: Iterable[Words]) -> dict[str, int]:
        return self._labels_of_phrase.get(tuple(words), {})

    def stands_beside(self, side: int, word: Words, label: str) -> bool:
        return word in self._beside_label.get((side, label), _NONE)

    def belonging(self, word: Words, label: str, prior: float) -> float:
        """From 0 to 1: the share of a word's uses that are inside the label's phrases, or partly others'."""
        inside, anywhere = self._in_label.get(label, _NONE)[word], self._in_phrases[word]
        uses = max(self._uses[word], anywhere)
        return (inside + _OTHER_LABEL * (anywhere - inside) + _PRIOR_USES * prior) / (uses + _PRIOR_USES)

    def support(self, words: Iterable[Words], intent: str) -> float:
        """How strongly some words point to an intent: more, as examples with them have it more often."""
        base = (self._intents[intent] + 0.5) / (self._intents[None] + 1)
        own = self._with_intent.get(intent, _NONE)
        shares = ((own[word] + base) / (self._intent_uses[word] + 1) for word in words)
        return sum(share * math.log(share / base) for share in shares if share > base)


def sides_of(first: int, last: int) -> tuple[tuple[int, int], tuple[int, int]]:
    """Each side of a phrase, with the place of its neighbour there."""
    return (_BEFORE, first - 1), (_AFTER, last)


def _tally(counts: Counter[_Key], keys: Iterable[_Key], change: int) -> None:
    if change > 0:
        counts.update(keys)
    else:
        for key in keys:
            tally(counts, key, change)


def _tally_under(counts: dict[_Key, Counter[Words]], key: _Key, words: Iterable[Words], change: int) -> None:
    _tally(counts.get(key) or counts.setdefault(key, Counter()), words, change)
    if not counts[key]:
        del counts[key]
