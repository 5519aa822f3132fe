"""Everything that the kernels read, built from a base of examples and kept up to date through edits.

An edit changes the counts, and the vote by one step. Word statistics and corrections stay the base's.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from reibun.encoder import Encoder
from reibun.entities import EntityType
from reibun.examples import Example
from reibun.fragment.bags import bag_members, lending_between, phrases_by_type, sample_lessons
from reibun.fragment.calibration import calibrated
from reibun.fragment.corrections import learn_corrections
from reibun.fragment.counting import KEYS_PER_TOKEN, count_lessons
from reibun.fragment.habits import Habits
from reibun.fragment.hints import label_hints
from reibun.fragment.inventory import Inventory
from reibun.fragment.lessons import UNKNOWN_LABEL, Lesson, lesson_of, packed, phrase_lesson
from reibun.fragment.likeness import choose_anchors, reference_for
from reibun.fragment.memory import Lessons, Memory
from reibun.fragment.pieces import PieceIndex
from reibun.fragment.prices import Prices
from reibun.fragment.read import Arrays
from reibun.fragment.stand_ins import StandIns
from reibun.fragment.table import Table
from reibun.fragment.vote import Vote
from reibun.fragment.voters import companions_of, voters_among
from reibun.fragment.words import Vocabulary
from reibun.jit import Floats
from reibun.lexicon import lexicon_for
from reibun.phrases import PhraseBook
from reibun.settings import Settings
from reibun.speech import cue_finder_for
from reibun.thesaurus import Thesaurus
from reibun.tokens import Words

_COUNTED_AT_ONCE = 256
_WITH_LISTS_ONE_IN = 8


class Model:
    def __init__(
        self,
        examples: Sequence[Example],
        entities: Mapping[str, EntityType],
        book: PhraseBook,
        thesaurus: Thesaurus,
        settings: Settings,
        encoder: Encoder | None,
    ) -> None:
        """`examples` come in the order of their ids. `entities` and `book` are kept current by the caller."""
        self.entities, self.book, self._encoder = entities, book, encoder
        self._language = settings.base_language
        self.finder = cue_finder_for(self._language)
        self.vocabulary = Vocabulary(self._language)
        self.inventory = Inventory(book, entities)
        self.inventory.count(examples, 1)
        self.lessons = {example.id: self._lesson_of(example) for example in examples}
        self._table = Table()
        self._prices = Prices().record(settings)
        self._lone_phrases: Counter[tuple[Words, int]] = Counter()
        self._reference = reference_for(self._language)

        lessons = [each for lesson in self.lessons.values() for each in self._to_count(lesson, 1)]
        lessons += sample_lessons(
            phrases_by_type(lessons, self.inventory), self.inventory, book, self._language
        )
        arrays = packed(lessons, self.vocabulary)
        phrases = phrases_by_type(lessons, self.inventory)
        members = bag_members(lessons, phrases, entities, self.inventory, self.vocabulary)
        self.vocabulary.keep(bags=1 + 3 * len(phrases))
        self._anchors = choose_anchors(members, self.vocabulary.arrays, self._reference)
        self._lending = lending_between(phrases, self.inventory)
        self._count(arrays, 1)
        self.vote = self._fit_vote(examples)
        self._corrections, trials = learn_corrections(
            self._memory(), self.vocabulary.arrays, self._anchors, arrays
        )
        self.calibration = calibrated(trials)
        self._arrays: Arrays | None = None
        self._piece_index: PieceIndex | None = None
        self.habits = Habits()
        for lesson in lessons:
            self.habits.count(lesson, 1)
        self.set_thesaurus(thesaurus)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_arrays": None, "_piece_index": None}

    @property
    def encode(self) -> Callable[[Sequence[str]], Floats] | None:
        """From texts to a row of numbers for each."""
        return self._encoder.encode if self._encoder else None

    def arrays(self) -> Arrays:
        if self._arrays is None or self._arrays.words is not self.vocabulary.arrays:
            words, ballot = self.vocabulary.arrays, self.vote.ballot
            self._arrays = Arrays(self._memory(), words, self._anchors, ballot, self._corrections)
        return self._arrays

    def piece_index(self) -> PieceIndex:
        self._piece_index = self._piece_index or PieceIndex(self.lessons)
        return self._piece_index

    def meanings(self, texts: Sequence[str]) -> Floats:
        return self.encode(texts) if self.encode else np.zeros((len(texts), 0), np.float32)

    def set_thesaurus(self, thesaurus: Thesaurus) -> None:
        texts = [lesson.words for lesson in self.lessons.values() if not lesson.is_partial]
        texts += [words for words, _ in +self._lone_phrases]
        self.stand_ins = StandIns(texts, thesaurus, self._language, self.vocabulary)

    def add(self, example: Example) -> None:
        self.inventory.count([example], 1)
        lesson = self.lessons[example.id] = self._lesson_of(example)
        self._edit(lesson, 1)
        if self._piece_index:
            self._piece_index.add(example.id, lesson)
        if lesson.groups:
            arrays, groups = packed([lesson], self.vocabulary), len(self.inventory.group_names)
            self.vote.add(example.id, arrays, groups, self.vocabulary.arrays, self.meanings([example.text]))

    def remove(self, example: Example) -> None:
        lesson = self.lessons.pop(example.id)
        self._edit(lesson, -1)
        if self._piece_index:
            self._piece_index.remove(example.id)
        voting = [lesson, *self._companions.pop(example.id, ())]
        arrays = packed(voting, self.vocabulary)
        self.vote.remove(
            example.id,
            arrays,
            self.vocabulary.arrays,
            self.meanings([_text_of(each, example.text) for each in voting]),
        )
        self.inventory.count([example], -1)

    def _edit(self, lesson: Lesson, change: int) -> None:
        self.vocabulary.trim()
        lessons = self._to_count(lesson, change)
        self._count(packed(lessons, self.vocabulary), change)
        self.stand_ins.count([each.words for each in lessons], change)
        for each in lessons:
            self.habits.count(each, change)
        self._arrays = None

    def _to_count(self, lesson: Lesson, change: int) -> list[Lesson]:
        """Partly labelled examples teach each phrase once.

        They tend to be labelled from a list, and its phrases over and over would make the type look closed.
        """
        if not lesson.is_partial:
            return [lesson]
        lessons = []
        for first, last, label in lesson.spans:
            phrase = lesson.words[first:last], label
            self._lone_phrases[phrase] += change
            if self._lone_phrases[phrase] == max(change, 0):
                lessons.append(phrase_lesson(*phrase))
        return lessons

    def _lesson_of(self, example: Example) -> Lesson:
        tokens = example.tokens()
        # Lists tend to hold the examples' own phrases. Rehearsing all examples with them would teach that
        # nothing unlisted is ever a phrase.
        sees_lists = int(example.id, 16) % _WITH_LISTS_ONE_IN == 0
        has_gaps = example.spans is None and not self._may_hide_spans(example)
        listed = self.book.listed(tokens) if self.entities and (sees_lists or has_gaps) else []
        hints, _ = label_hints(self.inventory, example.expected, listed if sees_lists else [], self.entities)
        gaps = [(first, last, UNKNOWN_LABEL) for first, last, _ in listed] if has_gaps else None
        return lesson_of(example, tokens, hints, gaps, self.inventory, self.finder)

    def _may_hide_spans(self, example: Example) -> bool:
        """Whether others of an unmarked example's intents have spans, so that its words may be phrases."""
        groups, labels = self.inventory.groups_of(example), self.inventory.label_numbers.values()
        uses = self.inventory.uses
        return any(uses.get((group, label)) for group in groups for label in labels) if groups else True

    def _count(self, lessons: Lessons, change: int) -> None:
        total = len(lessons.questions)
        for first in range(0, total, _COUNTED_AT_ONCE):
            last = min(first + _COUNTED_AT_ONCE, total)
            tokens = np.diff(lessons.passage_bounds[first : last + 1]) + 2
            groups = np.diff(lessons.group_bounds[first : last + 1]) + 2
            self._table.reserve(KEYS_PER_TOKEN * int(tokens @ groups))
            count_lessons(self._memory(), self.vocabulary.arrays.facts, lessons, first, last, change)

    def _fit_vote(self, examples: Sequence[Example]) -> Vote:
        voters = voters_among(self.lessons)
        self._companions = companions_of(voters, self.lessons, lexicon_for(self._language))
        voting = [
            (key, lesson) for key in voters for lesson in (self.lessons[key], *self._companions.get(key, ()))
        ]
        ids, texts = [key for key, _ in voting], {example.id: example.text for example in examples}
        lessons = packed([lesson for _, lesson in voting], self.vocabulary)
        meanings = self.meanings([_text_of(lesson, texts[key]) for key, lesson in voting])
        return Vote(ids, lessons, len(self.inventory.group_names), self.vocabulary.arrays, meanings)

    def _memory(self) -> Memory:
        inventory, reference = self.inventory, self._reference
        return Memory(
            self._table.rows,
            inventory.labels,
            inventory.types,
            self._lending,
            reference.shapes,
            reference.bands,
            self._prices,
        )


def _text_of(lesson: Lesson, example_text: str) -> str:
    """What a sentence encoder is to read. A twin means what its example does, and a decoy doesn't."""
    return example_text if lesson.groups else " ".join(lesson.words)
