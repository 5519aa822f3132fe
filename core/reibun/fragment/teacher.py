"""Makes the lesson of an example, given what the rest of the project says of its labels and phrases."""

from collections.abc import Mapping

from reibun.entities import EntityType
from reibun.examples import Example
from reibun.fragment.hints import label_hints, within
from reibun.fragment.inventory import Inventory, Outline, outline_of
from reibun.fragment.lessons import UNKNOWN_LABEL, Lesson, marked_passage, marks_in
from reibun.fragment.passages import question_symbol
from reibun.phrases import PhraseBook
from reibun.speech import CueFinder
from reibun.tokens import tokenize

_WITH_LISTS_ONE_IN = 8


class Teacher:
    def __init__(
        self, inventory: Inventory, book: PhraseBook, entities: Mapping[str, EntityType], finder: CueFinder
    ) -> None:
        self.inventory, self.entities = inventory, entities
        self._book, self._finder = book, finder

    def frame_of(self, outline: Outline) -> Lesson:
        """A lesson without words: all that it has from its example's outline."""
        inventory = self.inventory
        hints, _ = label_hints(inventory, outline.expected, [], self.entities)
        whole = not outline.is_partly_marked and (outline.labels is not None or inventory.has_gaps(outline))
        return Lesson(
            (), [], [], inventory.groups_of(outline), hints, question_symbol(outline.expected), whole, []
        )

    def needs_lists(self, key: str, outline: Outline) -> bool:
        return _sees_lists(key) or self.inventory.has_gaps(outline)

    def lesson_of(self, example: Example) -> Lesson:
        outline = outline_of(example)
        frame = self.frame_of(outline)
        tokens, marked = marks_in(example, tokenize(example.text), self.inventory.label)
        hints = frame.hints
        if self.entities and self.needs_lists(example.id, outline):
            listed = self._book.listed(tokens)
            if _sees_lists(example.id):
                hints, _ = label_hints(self.inventory, example.expected, listed, self.entities)
            if self.inventory.has_gaps(outline):
                marked = [(first, last, UNKNOWN_LABEL) for first, last, _ in listed]
        passage, spans = marked_passage(tokens, marked, self._finder)
        return frame._replace(
            words=passage.words,
            flags=passage.flags,
            spans=spans,
            hints=within(passage, hints),
            cues=passage.cues,
        )


def _sees_lists(key: str) -> bool:
    """Lists tend to hold the examples' own phrases.

    Rehearsing all examples with them would teach that nothing unlisted is ever a phrase.
    """
    return int(key, 16) % _WITH_LISTS_ONE_IN == 0
