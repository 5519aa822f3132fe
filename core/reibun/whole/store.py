"""The examples as the whole-example methods keep them."""

from collections.abc import Iterable, Sequence
from itertools import islice

from reibun.bulk import in_bulk
from reibun.distance import WordDistance
from reibun.examples import Example
from reibun.store import ExampleStore
from reibun.tokens import Tokens
from reibun.whole.segments import cuts_of
from reibun.whole.sentence import Phrase, Sentence, Wording
from reibun.whole.shelf import Shelf
from reibun.whole.usage import Usage
from reibun.whole.vocabulary import Vocabulary

_WASTE_ALLOWED = 256
_BATCH = 4096
"""Examples that are held as words at one time."""


class Store:
    """Counts, a vocabulary, and a shelf each of whole examples and of simple sentences, made on demand."""

    def __init__(self, examples: Iterable[Example], distance: WordDistance) -> None:
        self.usage = Usage()
        self.vocabulary = Vocabulary(distance)
        self.distance = distance
        self._examples = ExampleStore()
        for example in filter(_teaches, examples):
            self._examples.put(example)
        self._shelves: dict[bool, Shelf] = {}
        self._removals = 0

    @property
    def is_empty(self) -> bool:
        return not self._examples

    def add(self, example: Example) -> None:
        if _teaches(example):
            self._examples.put(example)
            if self._shelves:
                self._file([example], self._shelves, is_counted=False)

    def remove(self, example: Example) -> None:
        stored = self._examples.pop(example.id) if example.id in self._examples else None
        if stored and self._shelves:
            self.usage.count([Sentence.of(stored, self.distance)], -1)
            self._removals += 1
            for shelf in self._shelves.values():
                shelf.remove(example)
            # Starting afresh once half the room is wasted costs a constant time for each removal.
            if self._removals > max(len(self._examples), _WASTE_ALLOWED):
                self.usage, self.vocabulary = Usage(), Vocabulary(self.distance)
                self._shelves, self._removals = {}, 0

    def shelf(self, *, segmented: bool) -> Shelf:
        """The counts are made with the first shelf."""
        if segmented not in self._shelves:
            new = {segmented: Shelf(self._examples, self.vocabulary, self.distance)}
            examples = iter(self._examples.values())
            with in_bulk():
                while batch := list(islice(examples, _BATCH)):
                    self._file(batch, new, is_counted=bool(self._shelves))
            self._shelves |= new
        return self._shelves[segmented]

    def read(self, tokens: Tokens, listed: Sequence[tuple[int, int, str]]) -> tuple[Wording, list[Phrase]]:
        """An input as words, and its listed phrases under each label of their types.

        A phrase that is only a part of a thesaurus word isn't one: 京都 in 東京都. Of two that overlap
        under one label, the first and then the longer stays.
        """
        said = Wording.of(tokens, self.distance.word_edges(tokens.words))
        if not listed:
            return said, []
        listed = [entry for entry in listed if not _is_part_of_word(said, *entry[:2])]
        cuts = [edge for first, last, _ in listed for edge in (first, last)]
        said = Wording.of(tokens, self.distance.word_edges(tokens.words, cuts))
        phrases, ends = [], dict[str, int]()
        for first, last, entity in sorted(listed, key=lambda entry: (entry[0], -entry[1])):
            for label in self.usage.labels_of_entity(entity):
                if ends.get(label, 0) <= first:
                    ends[label] = last
                    phrases.append(Phrase(said.word_at(first), said.word_at(last), label))
        return said, phrases

    def _file(self, examples: list[Example], shelves: dict[bool, Shelf], *, is_counted: bool) -> None:
        whole = [Sentence.of(example, self.distance) for example in examples]
        if not is_counted:
            self.usage.count(whole, 1)
        for segmented, shelf in shelves.items():
            shelf.add([part for sentence in whole for part in self._cut(sentence)] if segmented else whole)

    def _cut(self, sentence: Sentence) -> list[Sentence]:
        return sentence.cut(cuts_of(sentence, self.distance.settings.base_language))


def _teaches(example: Example) -> bool:
    return example.intents is not None or example.spans is not None


def _is_part_of_word(said: Wording, first: int, last: int) -> bool:
    word = said.word_at(first + 1) - 1
    start, end = said.edges[word : word + 2]
    return last <= end and last - first < end - start
