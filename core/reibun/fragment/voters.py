"""Which examples vote, and the made-up lessons that vote beside those of a small project.

A twin has an example's words around other phrases of the same labels. It keeps the vote from tying an intent
to a phrase that its few examples merely happen to have. A decoy has an example's commonest words around
random ones, and no intent. It keeps "I need a" from deciding anything.
"""

import random
from collections import Counter
from collections.abc import Mapping

from reibun.fragment.lessons import Lesson
from reibun.fragment.memory import CASELESS
from reibun.lexicon import Lexicon
from reibun.tokens import Words

_MOST_VOTERS = 60_000
_MOST_DECOYS = 500
_KEPT_FREQUENCY = 5e-4
_MOST_TWINNED, _RARE_SHARE = 7, 0.05
"""Twins help an intent that has few examples, or few beside the largest. To others they do slight harm."""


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


def companions_of(
    voters: list[str], lessons: Mapping[str, Lesson], lexicon: Lexicon
) -> dict[str, list[Lesson]]:
    companions: dict[str, list[Lesson]] = {}
    for key, lesson in (*_twins(voters, lessons).items(), *_decoys(voters, lessons, lexicon).items()):
        companions.setdefault(key, []).append(lesson)
    return companions


def _decoys(voters: list[str], lessons: Mapping[str, Lesson], lexicon: Lexicon) -> dict[str, Lesson]:
    others = [word for word in lexicon.sample if lexicon.frequency(word) < _KEPT_FREQUENCY]
    chance = random.Random(0)
    decoys = {}
    for key in voters if len(voters) <= _MOST_DECOYS else ():
        own = lessons[key].words
        words = tuple(
            word
            if lexicon.frequency(word) >= _KEPT_FREQUENCY or not word[-1].isalnum()
            else chance.choice(others)
            for word in own
        )
        if words != own:
            decoys[key] = lessons[key]._replace(words=words, groups=[], spans=[], hints=[])
    return decoys


def _twins(voters: list[str], lessons: Mapping[str, Lesson]) -> dict[str, Lesson]:
    marked = [key for key in voters if lessons[key].spans]
    sizes = Counter(lessons[key].groups[0] for key in voters)
    most = max(_MOST_TWINNED, _RARE_SHARE * max(sizes.values(), default=0))
    twinned = [key for key in marked if sizes[lessons[key].groups[0]] <= most]
    # By label, the phrases that each group has. A twin takes one from another group where it can.
    phrases: dict[int, dict[int, list[Words]]] = {}
    for lesson in map(lessons.__getitem__, marked if twinned else ()):
        for first, last, label in lesson.spans:
            phrases.setdefault(label, {}).setdefault(lesson.groups[0], []).append(lesson.words[first:last])
    chance = random.Random(0)
    twins = {}
    for key in twinned:
        lesson = lessons[key]
        words, flags = list(lesson.words), list(lesson.flags)
        for first, last, label in reversed(lesson.spans):
            others = [held for group, held in phrases[label].items() if group != lesson.groups[0]]
            if label >= 0:
                phrase = chance.choice(chance.choice(others or list(phrases[label].values())))
                words[first:last], flags[first:last] = phrase, [CASELESS | flags[first]] * len(phrase)
        twins[key] = lesson._replace(words=tuple(words), flags=flags, spans=[], hints=[])
    return twins
