"""Everything that the kernels read, built from a base of examples and kept up to date through edits.

An edit changes the counts, and the vote by one step. Word statistics and corrections stay the base's.
"""

import functools
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from reibun.encoder import Encoder
from reibun.entities import EntityType
from reibun.examples import Example
from reibun.fragment.bags import Phrases, bag_members, lending_between, phrases_by_type, sample_lessons
from reibun.fragment.counting import KEYS_PER_TOKEN, count_lessons
from reibun.fragment.drafts import Drafts
from reibun.fragment.habits import Habits, may_tell_habits
from reibun.fragment.inventory import Inventory, outline_of
from reibun.fragment.lessons import Lesson, packed, packed_with, phrase_lesson
from reibun.fragment.likeness import choose_anchors, reference_for
from reibun.fragment.memory import Lessons, Memory
from reibun.fragment.pieces import PieceIndex
from reibun.fragment.prices import Prices
from reibun.fragment.read import Arrays, hold_arrays
from reibun.fragment.rehearsal import Stage, learn_corrections
from reibun.fragment.runs import are_partial, joined, phrases_in, taken
from reibun.fragment.stand_ins import StandIns
from reibun.fragment.suspicion import Suspicion, suspicion_of
from reibun.fragment.table import Table
from reibun.fragment.teacher import Teacher
from reibun.fragment.value_hints import ValueHints
from reibun.fragment.vocabulary import Vocabulary
from reibun.fragment.vote import SPARE_ONE_IN, Vote
from reibun.fragment.voters import companions_of, voters_among
from reibun.fragment.weights import JUDGE
from reibun.fragment.words import WordArrays
from reibun.held import Held
from reibun.jit import Floats
from reibun.lexicon import lexicon_for
from reibun.phrases import PhraseBook
from reibun.phrases.tally import tally
from reibun.settings import Settings
from reibun.speech import cue_finder_for
from reibun.thesaurus import Thesaurus

_BATCHES, _COUNTED_AT_ONCE = 32, 64
_QUICKLY_INDEXED = 20_000
"""The most lessons for which the first `explain` builds its index. A larger base does so itself."""


class Model:
    def __init__(
        self,
        drafts: Drafts,
        examples: Mapping[str, Example],
        entities: Mapping[str, EntityType],
        book: PhraseBook,
        thesaurus: Thesaurus,
        settings: Settings,
        encoder: Encoder | None,
    ) -> None:
        """`drafts` are those of `examples`. `entities` and `book` are kept current by the caller."""
        self.entities, self.book, self.encoder = entities, book, encoder
        self._language = settings.base_language
        self.finder = cue_finder_for(self._language)
        self.vocabulary = Vocabulary(self._language)
        self.inventory = Inventory(book, entities)
        self._teacher = Teacher(self.inventory, book, entities, self.finder)
        self.lessons, has_telling_cues = drafts.finish(self._teacher, examples)
        self._table = Table()
        self._prices = Prices().record(settings, len(self.lessons))
        self._reference = reference_for(self._language)

        arrays, phrases = self._base_to_count()
        members = bag_members(arrays, phrases, entities, self.inventory, self.vocabulary)
        self.vocabulary.keep(bags=1 + 3 * len(phrases))
        self._anchors = choose_anchors(members, self.vocabulary.arrays, self._reference)
        del members
        self._lending = lending_between(phrases, self.inventory)
        self._count(arrays, 1)
        self._table.reserve(int(self._table.rows[-1, 0]) // SPARE_ONE_IN)
        self.vote = self._fit_vote(examples)
        self._corrections = learn_corrections(
            Stage(self._memory(), self.vocabulary.arrays, self._anchors, arrays)
        )
        self._held: tuple[WordArrays, Held[Arrays]] | None = None
        self._piece_index = PieceIndex(self.lessons) if len(self.lessons) > _QUICKLY_INDEXED else None
        self.habits = Habits()
        for number in np.flatnonzero(may_tell_habits(self.lessons.base, has_telling_cues)).tolist():
            self.habits.count(self.lessons.at(number), 1)
        self.set_thesaurus(thesaurus)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_held": None}

    def arrays(self) -> Arrays:
        words, vote = self.vocabulary.arrays, self.vote
        return Arrays(
            self._memory(), words, self._anchors, vote.ballot, vote.typical, self._corrections, JUDGE
        )

    def held(self) -> Held[Arrays]:
        if self._held is None or self._held[0] is not self.vocabulary.arrays:
            self._held = self.vocabulary.arrays, hold_arrays(self.arrays())
        return self._held[1]

    @functools.cached_property
    def suspicion(self) -> Suspicion:
        return suspicion_of(self.inventory, len(self.lessons), self.vote.typical)

    def piece_index(self) -> PieceIndex:
        self._piece_index = self._piece_index or PieceIndex(self.lessons)
        return self._piece_index

    def meanings(self, texts: Sequence[str]) -> Floats:
        return self.encoder.encode(texts) if self.encoder else np.zeros((len(texts), 0), np.float32)

    def set_thesaurus(self, thesaurus: Thesaurus) -> None:
        texts = itertools.chain(self.lessons.sentences(), (words for words, _ in self._lone_phrases))
        self.stand_ins.set_thesaurus(thesaurus, texts)

    def add(self, example: Example) -> None:
        self.inventory.edit(outline_of(example), 1)
        lesson = self._teacher.lesson_of(example)
        self.lessons.add(example.id, lesson)
        self._edit(lesson, 1)
        if self._piece_index:
            self._piece_index.add(example.id, lesson)
        if lesson.groups:
            arrays, groups = packed([lesson], self.vocabulary), len(self.inventory.group_names)
            self.vote.add(example.id, arrays, groups, self.vocabulary.arrays, self.meanings([example.text]))

    def remove(self, example: Example) -> None:
        lesson, number = self.lessons.pop(example.id)
        self._edit(lesson, -1)
        if self._piece_index and number is None:
            self._piece_index.remove(example.id, lesson)
        voting = [lesson] if number is None else [lesson, *self._companions.pop(number, ())]
        arrays = packed(voting, self.vocabulary)
        self.vote.remove(
            example.id if number is None else number,
            arrays,
            self.vocabulary.arrays,
            self.meanings([_text_of(each, example.text) for each in voting]),
        )
        self.inventory.edit(outline_of(example), -1)

    def _base_to_count(self) -> tuple[Lessons, Phrases]:
        """What `_to_count` would make of each lesson, then built-in phrases; and the phrases of each type."""
        syllabus, inventory = self.lessons, self.inventory
        base, is_partial = syllabus.base, are_partial(syllabus.base)
        self._lone_phrases = phrases_in(taken(base, np.flatnonzero(is_partial)), syllabus.words)
        lone = packed_with([phrase_lesson(*phrase) for phrase in self._lone_phrases], syllabus.word_numbers)
        own = joined(taken(base, np.flatnonzero(~is_partial)), lone)
        self.stand_ins = StandIns(own, syllabus, self._language, self.vocabulary)
        phrases = phrases_by_type(phrases_in(own, syllabus.words), inventory)
        self.value_hints = ValueHints(phrases, self.entities, inventory, self.book, self._language)
        samples = sample_lessons(phrases, inventory, self.book, self._language)
        for number, more in phrases_by_type(
            [(each.words, each.spans[0][2]) for each in samples], inventory
        ).items():
            phrases.setdefault(number, set()).update(more)
        return joined(syllabus.with_rows(own, self.vocabulary), packed(samples, self.vocabulary)), phrases

    def _edit(self, lesson: Lesson, change: int) -> None:
        self.vocabulary.trim()
        lessons = self._to_count(lesson, change)
        self._count(packed(lessons, self.vocabulary), change)
        self.stand_ins.count([each.words for each in lessons], change)
        for each in lessons:
            self.habits.count(each, change)
        self._held = None
        vars(self).pop("suspicion", None)

    def _to_count(self, lesson: Lesson, change: int) -> list[Lesson]:
        """Partly labelled examples teach each phrase once.

        They tend to be labelled from a list, and its phrases over and over would make the type look closed.
        """
        if not lesson.is_partial:
            return [lesson]
        lessons = []
        for first, last, label in lesson.spans:
            phrase = lesson.words[first:last], label
            if tally(self._lone_phrases, phrase, change) == max(change, 0):
                lessons.append(phrase_lesson(*phrase))
        return lessons

    def _count(self, lessons: Lessons, change: int) -> None:
        total = len(lessons.questions)
        # Room is reserved for a batch's worst case, which would be most of a small project's table.
        batch = min(total // _BATCHES + 1, _COUNTED_AT_ONCE)
        for first in range(0, total, batch):
            last = min(first + batch, total)
            tokens = np.diff(lessons.passage_bounds[first : last + 1]) + 2
            groups = np.diff(lessons.group_bounds[first : last + 1]) + 2
            self._table.reserve(KEYS_PER_TOKEN * int(tokens @ groups))
            count_lessons(self._memory(), self.vocabulary.arrays.facts, lessons, first, last, change)

    def _fit_vote(self, examples: Mapping[str, Example]) -> Vote:
        syllabus, vocabulary = self.lessons, self.vocabulary
        voters = voters_among(syllabus.base)
        self._companions = companions_of(voters, syllabus, lexicon_for(self._language))
        companions = [lesson for lessons in self._companions.values() for lesson in lessons]
        owners = np.array([*voters, *(number for number, own in self._companions.items() for _ in own)], int)
        order = np.argsort(owners, kind="stable")
        own = syllabus.with_rows(taken(syllabus.base, voters), vocabulary)
        lessons = taken(joined(own, packed(companions, vocabulary)), order)
        texts = [examples[syllabus.ids[number]].text if self.encoder else "" for number in owners.tolist()]
        texts[len(voters) :] = map(_text_of, companions, texts[len(voters) :])
        groups = len(self.inventory.group_names)
        return Vote(owners[order], lessons, groups, vocabulary.arrays, self.meanings(texts)[order])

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
