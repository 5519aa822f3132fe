"""What the speaker says before or after the clause of a denial."""

from collections.abc import Iterator
from typing import NamedTuple

from reibun.fragment.denials import Denial
from reibun.fragment.memory import POOL
from reibun.fragment.passages import Passage
from reibun.fragment.reader import Reader
from reibun.speech import Cue

_LONGEST_CLAUSE, _LONGEST_SUBJECT = 12, 4
_MARKS = frozenset(",.;:!?-、。")


class Remainder(NamedTuple):
    passage: Passage
    is_set_off: bool
    """By a mark, or a word such as "so"."""
    is_before: bool


def remainder_beside(reader: Reader, passage: Passage, denial: Denial) -> Remainder | None:
    """The one with the best vote, since speech seldom marks where a clause ends."""
    return max(
        (*_after(reader, passage, denial), *_before(passage, denial)),
        key=lambda each: (
            reader.votes(each.passage).max() * (1 + each.is_set_off) * len(each.passage.words) ** 0.3
        ),
        default=None,
    )


def _after(reader: Reader, passage: Passage, denial: Denial) -> Iterator[Remainder]:
    words, classes = passage.words, passage.finder.words
    for at in range(denial.last + (not denial.is_late), min(denial.last + _LONGEST_CLAUSE, len(words))):
        if words[at] in classes[Cue.SUBORDINATOR]:
            return
        if _is_joint(passage, words[at]):
            continue
        # The reading may have passed over "so" or "just" as a hedge.
        previous = passage.tokens.words[passage.places[at] - 1]
        if _is_joint(passage, previous) or _is_joint(passage, words[at - 1]):
            yield Remainder(passage.subset(range(at, len(words))), True, False)
            return
        if denial.is_wilful:
            may_open = not classes[Cue.OPENER].isdisjoint((previous, words[at]))
        else:
            is_object = at <= denial.head + 1 and words[at] in classes[Cue.ARTICLE] | classes[Cue.SUBJECT]
            may_open = words[at] in classes[Cue.OPENER] | classes[Cue.QUESTION] | classes[Cue.QUESTION_EDGE]
            may_open |= not is_object and reader.starts_with(POOL, words[at : at + 1])
        is_governed = any(previous in classes[cue] for cue in (Cue.WISH, Cue.ARTICLE, Cue.GOVERNING))
        if (
            may_open
            and at > denial.head
            and not is_governed
            and classes[Cue.SAYING].isdisjoint(words[denial.last : at])
        ):
            yield Remainder(passage.subset(range(at, len(words))), False, False)


def _before(passage: Passage, denial: Denial) -> Iterator[Remainder]:
    classes = passage.finder.words
    for at in range(denial.first - 1, max(denial.first - _LONGEST_CLAUSE, 0), -1):
        word = passage.words[at]
        joins_order = denial.is_wilful and at + 1 == denial.first and word in classes[Cue.GOVERNING]
        if _is_joint(passage, word) or joins_order or word in classes[Cue.SUPPOSING]:
            yield Remainder(passage.subset(range(at)), True, True)
            return
        if word in classes[Cue.SUBJECT] and at > 1 and denial.first - at <= _LONGEST_SUBJECT:
            yield Remainder(passage.subset(range(at)), False, True)


def _is_joint(passage: Passage, word: str) -> bool:
    return word in _MARKS or word in passage.finder.words[Cue.CONJUNCTION]
