"""Which examples vote, and the made-up lessons that vote beside those of a small project.

A twin has an example's words around other phrases of the same labels. It keeps the vote from tying an intent
to a phrase that its few examples merely happen to have. A decoy has an example's commonest words around
random ones, and no intent. It keeps "I need a" from deciding anything.
"""

import random
from collections.abc import Iterator

import numpy as np

from reibun.fragment.lessons import Lesson
from reibun.fragment.memory import CASELESS, ROW, Lessons
from reibun.fragment.runs import Numbers, bounds_of, owners_of, phrase_ranges, places_in, taken
from reibun.fragment.syllabus import Syllabus
from reibun.lexicon import Lexicon

_MOST_VOTERS = 60_000
_MOST_DECOYS = 500
_KEPT_FREQUENCY = 5e-4
_MOST_TWINNED, _RARE_SHARE = 7, 0.05
"""Twins help an intent that has few examples, or few beside the largest. To others they do slight harm."""


def voters_among(lessons: Lessons) -> Numbers:
    """All that annotate intents or, in a very large project, an equal sample for each intent."""
    annotated = np.flatnonzero(np.diff(lessons.group_bounds))
    if len(annotated) <= _MOST_VOTERS:
        return annotated
    sizes = np.bincount(lessons.groups)
    share, starts = max(_MOST_VOTERS // int(np.count_nonzero(sizes)), 1), bounds_of(sizes)[:-1]
    firsts, _ = places_in(starts, starts + np.minimum(sizes, share))
    by_group = owners_of(lessons.group_bounds)[np.argsort(lessons.groups, kind="stable")]
    return np.unique(by_group[firsts]).astype(np.int64)


def companions_of(voters: Numbers, lessons: Syllabus, lexicon: Lexicon) -> dict[int, list[Lesson]]:
    companions: dict[int, list[Lesson]] = {}
    for number, lesson in (*_twins(voters, lessons), *_decoys(voters, lessons, lexicon)):
        companions.setdefault(number, []).append(lesson)
    return companions


def _decoys(voters: Numbers, lessons: Syllabus, lexicon: Lexicon) -> Iterator[tuple[int, Lesson]]:
    others = [word for word in lexicon.sample if lexicon.frequency(word) < _KEPT_FREQUENCY]
    chance = random.Random(0)
    for number in voters.tolist() if len(voters) <= _MOST_DECOYS else ():
        lesson = lessons.at(number)
        words = tuple(
            word
            if lexicon.frequency(word) >= _KEPT_FREQUENCY or not word[-1].isalnum()
            else chance.choice(others)
            for word in lesson.words
        )
        if words != lesson.words:
            yield number, lesson._replace(words=words, groups=[], spans=[], hints=[])


def _twins(voters: Numbers, lessons: Syllabus) -> Iterator[tuple[int, Lesson]]:
    voting = taken(lessons.base, voters)
    groups = voting.groups[voting.group_bounds[:-1]]
    sizes = np.bincount(groups)
    most = max(_MOST_TWINNED, _RARE_SHARE * sizes.max(initial=0))
    twinned = voters[(np.diff(voting.span_bounds) > 0) & (sizes[groups] <= most)].tolist()
    if not twinned:
        return
    # By label, where the phrases of each group are. A twin takes one from another group where it can.
    phrases: dict[int, dict[int, list[slice]]] = {}
    columns = (voting.spans[:, 2], groups[owners_of(voting.span_bounds)], *phrase_ranges(voting))
    for label, group, start, end in np.column_stack(columns).tolist():
        phrases.setdefault(label, {}).setdefault(group, []).append(slice(start, end))
    chance = random.Random(0)
    for number in twinned:
        lesson = lessons.at(number)
        words, flags = list(lesson.words), list(lesson.flags)
        for first, last, label in reversed(lesson.spans):
            others = [held for group, held in phrases[label].items() if group != lesson.groups[0]]
            if label >= 0:
                place = chance.choice(chance.choice(others or list(phrases[label].values())))
                phrase = [lessons.words[word] for word in voting.passages[place, ROW].tolist()]
                words[first:last], flags[first:last] = phrase, [CASELESS | flags[first]] * len(phrase)
        yield number, lesson._replace(words=tuple(words), flags=flags, spans=[], hints=[])
