"""Which examples vote, and their twins: the same words around other phrases of the same labels.

Twins keep the vote from tying an intent to a phrase that its few examples merely happen to have.
"""

import random
from collections import Counter
from collections.abc import Mapping

from reibun.fragment.lessons import Lesson
from reibun.fragment.memory import CASELESS
from reibun.tokens import Words

_MOST_VOTERS = 60_000
_MOST_TWINNED = 5_000
"""In a project with more examples than this, chance no longer misleads the vote."""


def voters_among(lessons: Mapping[str, Lesson]) -> list[str]:
    """All that annotate intents or, in a very large project, an equal sample for each intent."""
    annotated = [key for key, lesson in lessons.items() if lesson.groups]
    if len(annotated) <= _MOST_VOTERS:
        return annotated
    share = max(_MOST_VOTERS // len({group for key in annotated for group in lessons[key].groups}), 1)
    voters = []
    taken: Counter[int] = Counter()
    for key in annotated:
        if any(taken[group] < share for group in lessons[key].groups):
            voters.append(key)
            taken.update(lessons[key].groups)
    return voters


def twins_of(voters: list[str], lessons: Mapping[str, Lesson]) -> dict[str, Lesson]:
    marked = [key for key in voters if lessons[key].spans] if len(voters) <= _MOST_TWINNED else []
    # By label, the phrases that each group has. A twin takes one from another group where it can.
    phrases: dict[int, dict[int, list[Words]]] = {}
    for lesson in map(lessons.__getitem__, marked):
        for first, last, label in lesson.spans:
            phrases.setdefault(label, {}).setdefault(lesson.groups[0], []).append(lesson.words[first:last])
    chance = random.Random(0)
    twins = {}
    for key in marked:
        lesson = lessons[key]
        words, flags = list(lesson.words), list(lesson.flags)
        for first, last, label in reversed(lesson.spans):
            others = [held for group, held in phrases[label].items() if group != lesson.groups[0]]
            if label >= 0:
                phrase = chance.choice(chance.choice(others or list(phrases[label].values())))
                words[first:last], flags[first:last] = phrase, [CASELESS | flags[first]] * len(phrase)
        twins[key] = lesson._replace(words=tuple(words), flags=flags, spans=[], hints=[])
    return twins
