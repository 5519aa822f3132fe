"""Numbers for the labels, types and intents of a project, and the arrays that have a row for each."""

from collections import Counter
from collections.abc import Iterable, Mapping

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
        self._named = self._several = 0
        self._marked: Counter[int] = Counter()
        self._partly_marked: Counter[int] = Counter()

    def count(self, examples: Iterable[Example], change: int) -> None:
        for example in examples:
            groups = self.groups_of(example)
            self._named += change * bool(example.intents)
            self._several += change * (len(groups) > 1)
            for group in groups:
                self.examples[group] += change
                for other in groups if len(groups) > 1 else ():
                    self.together[group, other] += change
            for span in example.spans or ():
                label = self.label(span.label)
                (self._marked if example.annotated is None else self._partly_marked)[label] += change
                for group in groups if example.annotated is None else ():
                    self.uses[group, label] += change
        self.refresh()

    def refresh(self) -> None:
        """Take in the entity types as they now are."""
        marked_types = {self.labels["type"][label] for label in +self._marked}
        self.labels_of_entity = {}
        present = np.array([self.examples[group] > 0 for group in range(len(self.group_names))])
        self.leanings = np.where(present, 0, -np.inf).astype(np.float32)
        """What is added to each group's vote: one that has no example can't be chosen."""
        self.several_share = self._several / max(self._named, 1)
        """Of the examples that have intents, the share that has more than one."""
        self.marks_bare_answers = any(
            self.uses.get((NO_INTENT, label)) for label in self.label_numbers.values()
        )
        self.has_intents = bool(present[FIRST_INTENT:].any())
        for name, number in self.label_numbers.items():
            label, entity = self.labels[number], self._book.entity_of(name)
            label["closed"] = entity in self._entities and self._entities[entity].closed
            label["standalone"] = self._partly_marked[number] > 0 and label["type"] not in marked_types
            if self._marked[number] or label["standalone"]:
                for key in dict.fromkeys([entity, name]):
                    self.labels_of_entity.setdefault(key, []).append(number)

    def groups_of(self, example: Example) -> list[int]:
        if example.intents is None:
            return []
        return [self._group(name) for name in example.intents] or [NO_INTENT]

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
