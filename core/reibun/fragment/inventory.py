"""Numbers for the labels, types and intents of a project, and the arrays that have a row for each."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from reibun.entities import EntityType
from reibun.examples import Example
from reibun.fragment.memory import LABEL, TYPE
from reibun.fragment.words import grown
from reibun.phrases import PhraseBook
from reibun.phrases.labels import without_role

SPARE_LABELS = 6
"""The first labels have no name. A request lends them to lists that no example marks."""
NO_INTENT = 1
"""The group of the examples that are annotated as having no intent."""
FIRST_INTENT = 2


class Outline(NamedTuple):
    """An example without its words. Many examples share one."""

    intents: tuple[str, ...] | None
    labels: tuple[str, ...] | None
    is_partly_marked: bool
    expected: tuple[str, ...]


def outline_of(example: Example) -> Outline:
    labels = None if example.spans is None else tuple([span.label for span in example.spans])
    return Outline(example.intents, labels, example.annotated is not None, example.expected)


class Inventory:
    def __init__(self, book: PhraseBook, entities: Mapping[str, EntityType]) -> None:
        self._book, self._entities = book, entities
        self.label_names = [""] * SPARE_LABELS
        self.label_numbers: dict[str, int] = {}
        self.type_names = ["", ""]
        self.group_names = [""] * FIRST_INTENT
        self.group_numbers: dict[str, int] = {}
        self.labels, self.types = np.zeros(SPARE_LABELS, LABEL), np.zeros(len(self.type_names), TYPE)
        self.labels["type"], self.labels["closed"], self.labels["standalone"] = 1, True, True
        self.labels_of_entity: dict[str, list[int]] = {}
        """The labels under which the phrases of each entity type may be found."""
        self.examples: Counter[int] = Counter()
        """How many each group has."""
        self.together: Counter[tuple[int, int]] = Counter()
        """How many examples have both of two intents."""
        self.uses: Counter[tuple[int, int]] = Counter()
        """How many spans each group has of each label."""
        self.several_share = 0.0
        """Of the examples that have intents, the share that has more than one."""
        self._named = self._several = 0
        self._spans: Counter[int] = Counter()
        self._marked: Counter[int] = Counter()
        self._partly_marked: Counter[int] = Counter()

    def count(self, outlines: Iterable[tuple[Outline, int]]) -> None:
        """Take in the outlines of a base, each with its number of examples."""
        for outline, times in outlines:
            self._count(outline, times)
        self.refresh()

    def edit(self, outline: Outline, change: int) -> None:
        """Few edits make an intent or a label come or go, and only those need a look at all the others."""
        before = self._presence(outline)
        self._count(outline, change)
        labels = outline.labels or ()
        is_retyped = any(self._entity_names.get(name) != self._book.entity_of(name) for name in labels)
        if is_retyped or self._presence(outline) != before:
            self.refresh()

    def refresh(self) -> None:
        """Take in the entity types as they now are."""
        types = self.labels["type"].tolist()
        marked_types = {types[label] for label in +self._marked}
        self.labels_of_entity = {}
        present = np.array([self.examples[group] > 0 for group in range(len(self.group_names))])
        self.leanings = np.where(present, 0, -np.inf).astype(np.float32)
        """What is added to each group's vote: one that has no example can't be chosen."""
        self.marks_bare_answers = self._spans[NO_INTENT] > 0
        self.has_intents = bool(present[FIRST_INTENT:].any())
        self._entity_names = {name: self._book.entity_of(name) for name in self.label_numbers}
        closed, standalone = self.labels["closed"], self.labels["standalone"]
        for name, number in self.label_numbers.items():
            entity = self._entity_names[name]
            closed[number] = entity in self._entities and self._entities[entity].closed
            standalone[number] = self._partly_marked[number] > 0 and types[number] not in marked_types
            if self._marked[number] or standalone[number]:
                for key in dict.fromkeys([entity, name]):
                    self.labels_of_entity.setdefault(key, []).append(number)

    def groups_of(self, outline: Outline) -> list[int]:
        if outline.intents is None:
            return []
        return [self._group(name) for name in outline.intents] or [NO_INTENT]

    def has_label(self, group: int, name: str) -> bool:
        return bool(self.uses.get((group, self.label_numbers.get(name, -1))))

    def has_spans(self, group: int) -> bool:
        return self._spans[group] > 0

    def has_gaps(self, outline: Outline) -> bool:
        """Whether an example without annotated spans gives a template, with gaps for any listed phrases.

        It gives none if others of its intents have spans, since any of its words may then be a phrase.
        """
        if outline.labels is not None or outline.intents is None:
            return False
        return not any(map(self.has_spans, self.groups_of(outline)))

    def _count(self, outline: Outline, change: int) -> None:
        groups, labels = self.groups_of(outline), [self.label(name) for name in outline.labels or ()]
        self._named += change * bool(outline.intents)
        self._several += change * (len(groups) > 1)
        self.several_share = self._several / max(self._named, 1)
        marked = self._partly_marked if outline.is_partly_marked else self._marked
        for label in labels:
            marked[label] += change
        for group in groups:
            self.examples[group] += change
            for other in groups if len(groups) > 1 else ():
                self.together[group, other] += change
            if not outline.is_partly_marked:
                self._spans[group] += change * len(labels)
                for label in labels:
                    self.uses[group, label] += change

    def _presence(self, outline: Outline) -> list[bool]:
        counts = [self._spans[NO_INTENT], *(self.examples[group] for group in self.groups_of(outline))]
        for label in map(self.label, outline.labels or ()):
            counts += self._marked[label], self._partly_marked[label]
        return [count > 0 for count in counts]

    def label(self, name: str) -> int:
        if name not in self.label_numbers:
            self.label_numbers[name] = len(self.label_names)
            self.label_names.append(name)
            self.labels = grown(self.labels, len(self.label_names))
            self.labels["type"][-1] = self._type(self._book.entity_of(name))
        return self.label_numbers[name]

    def _type(self, entity: str) -> int:
        """Labels such as `from_city` and `to.city` are roles of one type, unless lists tell them apart."""
        name = entity if entity in self._entities else without_role(entity)
        if name not in self.type_names:
            self.type_names.append(name)
            self.types = grown(self.types, len(self.type_names))
        return self.type_names.index(name)

    def _group(self, name: str) -> int:
        if name not in self.group_numbers:
            self.group_numbers[name] = len(self.group_names)
            self.group_names.append(name)
        return self.group_numbers[name]
