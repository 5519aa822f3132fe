"""What a base works out once about its types: which words they hold, and which lend each other phrases."""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from reibun.entities import EntityType, Kind
from reibun.fragment.inventory import Inventory
from reibun.fragment.lessons import Lesson, phrase_lesson
from reibun.fragment.likeness import CARRIER_BAG
from reibun.fragment.memory import ALL_WORDS, FIRST_WORDS, LAST_WORDS, ROW, Lessons
from reibun.fragment.runs import are_carriers, bounds_of
from reibun.fragment.vocabulary import Vocabulary
from reibun.jit import Doubles, Longs
from reibun.phrases import PhraseBook
from reibun.phrases.labels import name_parts, without_role
from reibun.tokens import Words, words_of
from reibun.values.samples import sample_names, sample_phrases

_LISTED_PHRASES = 300
"""How many of a list's phrases show what its type's new words are like."""
_LEAST_LENDING = 0.05
FEW_PHRASES = 30

Phrases = dict[int, set[Words]]


def phrases_by_type(labelled: Iterable[tuple[Words, int]], inventory: Inventory) -> Phrases:
    types = inventory.labels["type"].tolist()
    phrases: Phrases = {}
    for words, label in labelled:
        if label >= 0:
            phrases.setdefault(types[label], set()).add(words)
    return phrases


def bag_members(
    lessons: Lessons,
    phrases: Phrases,
    entities: Mapping[str, EntityType],
    inventory: Inventory,
    vocabulary: Vocabulary,
) -> Longs:
    """Rows of (bag, word). Each type that has phrases is given three bags."""
    is_carrier = are_carriers(lessons) & np.repeat(lessons.whole > 0, np.diff(lessons.passage_bounds))
    bags = {CARRIER_BAG: lessons.passages[is_carrier, ROW]}
    for number, stored in sorted(phrases.items()):
        entity = entities.get(inventory.type_names[number])
        listed = sorted(_sample(entity) - stored) if entity else []
        vocabulary.learn(itertools.chain.from_iterable(listed))
        wordings = [*stored, *listed]
        rows = np.fromiter(
            map(vocabulary.rows.__getitem__, itertools.chain.from_iterable(wordings)), np.int32
        )
        bounds = bounds_of(list(map(len, wordings)))
        first_bag = inventory.types["first_bag"][number] = len(bags)
        bags[first_bag + ALL_WORDS] = rows
        bags[first_bag + FIRST_WORDS] = rows[bounds[:-1]]
        bags[first_bag + LAST_WORDS] = rows[bounds[1:] - 1]
    owners = np.repeat(list(bags), [len(rows) for rows in bags.values()])
    return np.column_stack([owners, np.concatenate(list(bags.values()))])


def _sample(entity: EntityType) -> set[Words]:
    listed = sorted(phrase for phrase, _ in entity.phrases())
    return set(map(words_of, listed[:: len(listed) // _LISTED_PHRASES + 1])) - {()}


def lending_between(phrases: Phrases, inventory: Inventory) -> Doubles:
    """The share of each type's phrases that another has too. Names that differ in a role count as one."""
    holders: dict[Words, list[int]] = {}
    for number, stored in phrases.items():
        for words in stored:
            holders.setdefault(words, []).append(number)
    count = len(inventory.type_names)
    shared, sizes = np.zeros((count, count)), np.zeros(count)
    for types, times in Counter(map(tuple, holders.values())).items():
        shared[np.ix_(types, types)] += times
    sizes[list(phrases)] = list(map(len, phrases.values()))
    endings = np.array(["".join(name_parts(without_role(name))[-1:]) for name in inventory.type_names])
    numbers, is_named = np.unique(endings, return_inverse=True)[1], (endings != "") & (sizes > 0)
    shared += (numbers[:, None] == numbers) & is_named[:, None] & is_named
    np.fill_diagonal(shared, 0)
    lending: Doubles = shared / (sizes[:, None] + 1)
    return lending * (lending >= _LEAST_LENDING)


def sample_lessons(phrases: Phrases, inventory: Inventory, book: PhraseBook, language: str) -> list[Lesson]:
    """Built-in phrases for each type that has few of its own, and is the only one of its kind.

    Where several types are dates, they are likely parts of one, such as a month and a weekday.
    """
    types: dict[Kind, set[int]] = {}
    of_type: dict[int, int] = {}
    for name, label in sorted(inventory.label_numbers.items()):
        number = int(inventory.labels["type"][label])
        if len(phrases.get(number, ())) < FEW_PHRASES:
            of_type.setdefault(number, label)
        for kind in book.kinds_of(name):
            types.setdefault(kind, set()).add(number)
    stored, lessons = set().union(*phrases.values()), []
    for number, label in of_type.items():
        own = phrases.get(number, set())
        samples = [
            words
            for kind in types
            if types[kind] == {number}
            for words in sample_phrases(kind, language, own)
        ]
        lessons += [
            phrase_lesson(words, label)
            for words in samples or sample_names(language, own)
            if words not in stored
        ]
    return lessons
