"""Sentences in the flat arrays that the kernels read."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain

import numpy as np

from reibun.distance import WordDistance
from reibun.examples import Example
from reibun.jit import Bools, Longs
from reibun.whole.column import Column
from reibun.whole.lanes import Lanes, lanes_of
from reibun.whole.recurrence import NEVER, Sentences, as_cost
from reibun.whole.sentence import Sentence, marks_all_spans
from reibun.whole.vocabulary import Vocabulary

EXPECTED_BONUS = as_cost(2.0)
"""Off the cost of a sentence that has a label or an intent that was asked for."""

SAME_QUESTION_BONUS = as_cost(0.001)
"""Enough to choose between examples that differ only in what they were the answer to."""

_RANK_DIGITS = 15
_OUTSIDE_LANES = 1 / 128
"""The share of the sentences that may be added before the lanes are laid out again."""


class Shelf:
    """Adding appends to the arrays and removing marks a place as empty, so neither reads the rest.

    A `Sentence` takes far more room than its numbers, so it is made again from its example when it is wanted.
    """

    def __init__(
        self, examples: Mapping[str, Example], vocabulary: Vocabulary, distance: WordDistance
    ) -> None:
        self.label_numbers: dict[str, int] = {}
        self._places: dict[str, tuple[int, ...]] = {}
        """Where each example's sentences are, by its id."""
        self._examples, self._vocabulary, self._distance = examples, vocabulary, distance
        self._ids: list[str] = []
        self._firsts = Column(np.int32)
        self._words, self._word_starts = Column(np.int32), Column(np.int32)
        self._spans, self._span_starts = Column(np.int32, 3), Column(np.int32)
        self._ranks, self._biases = Column(np.int64), Column(np.int64)
        self._tagged: dict[tuple[str, str], Column[np.int32]] = {}
        self._lanes: Lanes | None = None
        self._word_starts.extend([0])
        self._span_starts.extend([0])

    def __len__(self) -> int:
        return len(self._ids)

    @property
    def example_count(self) -> int:
        return len(self._places)

    def sentence(self, place: int) -> Sentence:
        return self._part(Sentence.of(self._examples[self._ids[place]], self._distance), place)

    def siblings(self, sentence: Sentence) -> list[Sentence]:
        """All the sentences of a sentence's example."""
        places = self._places[sentence.example.id]
        if len(places) == 1:
            return [sentence]
        whole = Sentence.of(sentence.example, self._distance)
        return [self._part(whole, place) for place in places]

    def arrays(self) -> Sentences:
        return Sentences(
            self._words.filled,
            self._word_starts.filled,
            self._spans.filled,
            self._span_starts.filled,
            self._ranks.filled,
        )

    def lanes(self) -> Lanes:
        """All but the latest sentences."""
        if self._lanes is None or len(self._lanes.sentences) < (1 - _OUTSIDE_LANES) * len(self):
            self._lanes = lanes_of(self.arrays())
        return self._lanes

    def add(self, sentences: list[Sentence]) -> None:
        # The kernels' loops run much faster when the processor can foresee their lengths.
        sentences = sorted(sentences, key=lambda sentence: len(sentence.wording.words))
        ids = [sentence.example.id for sentence in sentences]
        for place, key in enumerate(ids, len(self)):
            self._places[key] = (*self._places.get(key, ()), place)
        self._tag(sentences)
        self._ids += ids
        self._firsts.extend([sentence.first for sentence in sentences])
        rows = [sentence.wording.words for sentence in sentences]
        self._words.extend(self._vocabulary.learn(list(chain.from_iterable(rows))))
        _extend_starts(self._word_starts, list(map(len, rows)))
        self._ranks.extend([int(key[:_RANK_DIGITS], 16) for key in ids])
        self._biases.extend([SAME_QUESTION_BONUS if each.example.expected else 0 for each in sentences])

    def _tag(self, sentences: list[Sentence]) -> None:
        """File the phrases and the tags of the sentences that get the next places."""
        numbers, spans = self.label_numbers, list[int]()
        tagged, alike = defaultdict(list), defaultdict(list)
        for place, (example, _, phrases, _) in enumerate(sentences, len(self)):
            alike[example.intents, example.expected, marks_all_spans(example)].append(place)
            for first, last, label in phrases:
                spans += first, last, numbers.setdefault(label, len(numbers))
                tagged["label", label].append(place)
        for kind, places in alike.items():
            for tag in _tags(*kind):
                tagged[tag] += places
        for tag, places in tagged.items():
            self._tagged.setdefault(tag, Column(np.int32)).extend(places)
        self._spans.extend(np.array(spans, np.int32).reshape(-1, 3))
        _extend_starts(self._span_starts, [len(sentence.phrases) for sentence in sentences])

    def remove(self, example: Example) -> None:
        self._biases.filled[list(self._places.pop(example.id))] = NEVER

    def biases(self, allowed_intents: Iterable[str] | None, expected: Iterable[str]) -> Longs:
        """What a request's context adds to each sentence's cost. NEVER rules a sentence out."""
        biases = self._biases.filled.copy()
        if expected:
            is_stored = biases != NEVER
            biases[self.having("answer to", expected) & is_stored] = -SAME_QUESTION_BONUS
            is_expected = self.having("label", expected) | self.having("intent", expected)
            biases[is_expected & is_stored] -= EXPECTED_BONUS
        if allowed_intents is not None:
            biases[self.having("some", ["intents"]) & ~self.having("intent", allowed_intents)] = NEVER
        return biases

    def having(self, kind: str, names: Iterable[str]) -> Bools:
        """Which sentences have one of these tags."""
        mask = np.zeros(len(self), np.bool_)
        for name in names:
            if (kind, name) in self._tagged:
                mask[self._tagged[kind, name].filled] = True
        return mask

    def _part(self, whole: Sentence, place: int) -> Sentence:
        starts, first = self._word_starts.filled, self._firsts.filled.item(place)
        length = starts.item(place + 1) - starts.item(place)
        return whole if length == len(whole.wording.words) else whole.part(first, first + length)


def _tags(intents: Sequence[str] | None, expected: Sequence[str], has_spans: bool) -> list[tuple[str, str]]:
    tags = [("intent", name) for name in intents or ()] + [("answer to", name) for name in expected]
    if intents:
        tags.append(("some", "intents"))
    if intents is None:
        tags.append(("unannotated", "intents"))
    if not has_spans:
        tags.append(("unannotated", "spans"))
    return tags


def _extend_starts(starts: Column[np.int32], lengths: list[int]) -> None:
    starts.extend(list(accumulate(lengths, initial=int(starts.filled[-1])))[1:])
