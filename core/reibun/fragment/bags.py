"""What a base works out once about its types: which words they hold, and which lend each other phrases."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from reibun.entities import EntityType, Kind
from reibun.fragment.inventory import Inventory
from reibun.fragment.lessons import Lesson, phrase_lesson
from reibun.fragment.likeness import CARRIER_BAG
from reibun.fragment.memory import ALL_WORDS, FIRST_WORDS, LAST_WORDS
from reibun.fragment.words import Vocabulary
from reibun.jit import Doubles, Longs
from reibun.phrases import PhraseBook
from reibun.phrases.labels import name_parts
from reibun.tokens import Words, words_of
from reibun.values.samples import sample_phrases

_LISTED_PHRASES = 300
"""How many of a list's phrases show what its type's new words are like."""
_LEAST_LENDING = 0.05
_FEW_PHRASES = 30

Phrases = dict[int, set[Words]]


def phrases_by_type(lessons: Sequence[Lesson], inventory: Inventory) -> Phrases:
    types = inventory.labels["type"].tolist()
    phrases: Phrases = {}
    for lesson in lessons:
        for first, last, label in lesson.spans:
            if label >= 0:
                phrases.setdefault(types[label], set()).add(lesson.words[first:last])
    return phrases


def bag_members(
    lessons: Sequence[Lesson],
    phrases: Phrases,
    entities: Mapping[str, EntityType],
    inventory: Inventory,
    vocabulary: Vocabulary,
) -> Longs:
    """Rows of (bag, word). Each type that has phrases is given three bags."""
    bags = {CARRIER_BAG: [word for lesson in lessons if lesson.whole for word in lesson.carrier()]}
    for number, stored in sorted(phrases.items()):
        entity = entities.get(inventory.type_names[number])
        wordings = sorted(stored | _sample(entity) if entity else stored)
        first_bag = inventory.types["first_bag"][number] = len(bags)
        bags[first_bag + ALL_WORDS] = [word for words in wordings for word in words]
        bags[first_bag + FIRST_WORDS] = [words[0] for words in wordings]
        bags[first_bag + LAST_WORDS] = [words[-1] for words in wordings]
    vocabulary.learn(itertools.chain.from_iterable(bags.values()))
    rows = [vocabulary.rows[word] for words in bags.values() for word in words]
    return np.column_stack([np.repeat(list(bags), [len(words) for words in bags.values()]), rows]).astype(
        np.int64
    )


def _sample(entity: EntityType) -> set[Words]:
    listed = sorted(phrase for phrase, _ in entity.phrases())
    return set(map(words_of, listed[:: len(listed) // _LISTED_PHRASES + 1])) - {()}


def lending_between(phrases: Phrases, inventory: Inventory) -> Doubles:
    """The share of each type's phrases that another has too. Names that end alike count as one."""
    holders: dict[Words, list[int]] = {}
    for number, stored in phrases.items():
        for words in stored:
            holders.setdefault(words, []).append(number)
    shared = Counter(
        pair for types in holders.values() if len(types) > 1 for pair in itertools.permutations(types, 2)
    )
    endings = [name_parts(name)[-1:] for name in inventory.type_names]
    lending = np.zeros((len(endings), len(endings)))
    for one, other in itertools.permutations(phrases, 2):
        is_alike = bool(endings[one]) and endings[one] == endings[other]
        lending[one, other] = (shared[one, other] + is_alike) / (len(phrases[one]) + 1)
    return lending * (lending >= _LEAST_LENDING)


def sample_lessons(phrases: Phrases, inventory: Inventory, book: PhraseBook, language: str) -> list[Lesson]:
    """Built-in phrases for each type that has few of its own, and is the only one of its kind.

    Where several types are dates, they are likely parts of one, such as a month and a weekday.
    """
    labels: dict[Kind, dict[int, int]] = {}
    for name, label in sorted(inventory.label_numbers.items()):
        for kind in book.kinds_of(name):
            labels.setdefault(kind, {}).setdefault(int(inventory.labels["type"][label]), label)
    stored = set().union(*phrases.values())
    return [
        phrase_lesson(words, label)
        for kind, of_types in labels.items()
        for number, label in of_types.items()
        if len(of_types) == 1 and len(phrases.get(number, ())) < _FEW_PHRASES
        for words in sample_phrases(kind, language, phrases.get(number, ()))
        if words not in stored
    ]
