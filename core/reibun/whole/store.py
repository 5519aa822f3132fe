"""The examples as the whole-example methods keep them."""

from collections.abc import Iterable, Sequence

from reibun.distance import WordDistance
from reibun.examples import Example
from reibun.tokens import Tokens
from reibun.whole.segments import cuts_of
from reibun.whole.sentence import Phrase, Sentence, Wording
from reibun.whole.shelf import Shelf
from reibun.whole.usage import Usage
from reibun.whole.vocabulary import Vocabulary

_WASTE_ALLOWED = 256


class Store:
    """Counts, a vocabulary, and a shelf each of whole examples and of simple sentences, made on demand."""

    def __init__(self, examples: Iterable[Example], distance: WordDistance) -> None:
        self.usage = Usage()
        self.vocabulary = Vocabulary(distance)
        self.distance = distance
        self._sentences: dict[str, Sentence] = {}
        self._shelves: dict[bool, Shelf] = {}
        self._removals = 0
        for example in examples:
            self.add(example)

    @property
    def is_empty(self) -> bool:
        return not self._sentences

    def add(self, example: Example) -> None:
        if example.intents is None and example.spans is None:
            return
        sentence = self._sentences[example.id] = Sentence.of(example, self.distance)
        self.usage.count(sentence, 1)
        for segmented, shelf in self._shelves.items():
            shelf.add(self._cut(sentence) if segmented else [sentence])

    def remove(self, example: Example) -> None:
        if sentence := self._sentences.pop(example.id, None):
            self.usage.count(sentence, -1)
            self._removals += 1
            for shelf in self._shelves.values():
                shelf.remove(example)
            # Starting afresh once half the room is wasted costs a constant time for each removal.
            if self._removals > max(len(self._sentences), _WASTE_ALLOWED):
                self.vocabulary, self._shelves, self._removals = Vocabulary(self.distance), {}, 0

    def shelf(self, *, segmented: bool) -> Shelf:
        if segmented not in self._shelves:
            whole = list(self._sentences.values())
            shelf = Shelf(self.vocabulary)
            shelf.add([part for sentence in whole for part in self._cut(sentence)] if segmented else whole)
            self._shelves[segmented] = shelf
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

    def _cut(self, sentence: Sentence) -> list[Sentence]:
        return sentence.cut(cuts_of(sentence, self.distance.settings.base_language))


def _is_part_of_word(said: Wording, first: int, last: int) -> bool:
    word = said.word_at(first + 1) - 1
    start, end = said.edges[word : word + 2]
    return last <= end and last - first < end - start
