"""The examples as a whole-example method keeps them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from reibun.bulk import in_bulk
from reibun.distance import WordDistance
from reibun.examples import Example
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
    """Counts, a vocabulary, and a shelf of whole examples or of their simple sentences."""

    def __init__(self, examples: Mapping[str, Example], distance: WordDistance, *, segmented: bool) -> None:
        """It starts empty. Only a search reads `examples`, which must then be those that were added."""
        self.usage = Usage()
        self.vocabulary = Vocabulary(distance)
        self.shelf = Shelf(examples, self.vocabulary, distance)
        self.distance, self.segmented = distance, segmented
        self._removals = 0

    @property
    def is_wasteful(self) -> bool:
        """Starting afresh once half the room is wasted costs a constant time for each removal."""
        return self._removals > max(self.shelf.example_count, _WASTE_ALLOWED)

    @in_bulk()
    def add(self, examples: Iterable[Example]) -> None:
        sentences = (Sentence.of(example, self.distance) for example in examples if _teaches(example))
        while whole := list(islice(sentences, _BATCH)):
            self.usage.count(whole, 1)
            self.shelf.add([part for each in whole for part in self._cut(each)] if self.segmented else whole)

    def remove(self, example: Example) -> None:
        """Take out an example that was added."""
        if _teaches(example):
            self.usage.count([Sentence.of(example, self.distance)], -1)
            self.shelf.remove(example)
            self._removals += 1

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

    def _cut(self, sentence: Sentence) -> list[Sentence]:
        return sentence.cut(cuts_of(sentence, self.distance.settings.base_language))


def _teaches(example: Example) -> bool:
    return example.intents is not None or example.spans is not None


def _is_part_of_word(said: Wording, first: int, last: int) -> bool:
    word = said.word_at(first + 1) - 1
    start, end = said.edges[word : word + 2]
    return last <= end and last - first < end - start
