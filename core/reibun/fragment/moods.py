"""How a sentence is put: as a question, a report, a supposition or a request.

"Is the door locked" has the words of "lock the door", in a mood that the examples of that intent lack.
"""

import numpy as np

from reibun.fragment.memory import MOOD, USES
from reibun.fragment.table import add, get, mix
from reibun.jit import Floats, Longs, inline

# The bits of a word's moods, and then those that a sentence has by its first word.
QUESTION, PRYING, PAST, SUPPOSING, REQUESTING, THIRD_PERSON, QUESTION_EDGE = (1 << bit for bit in range(7))
_OPENS_QUESTION, _OPENS_YES_OR_NO, _ANY_QUESTION = (1 << bit for bit in range(7, 10))
_ANY_QUESTION_AT, _INQUIRY_AT, MOODS = range(9, 12)
_HABITUATION = 6.0


@inline
def moods_at(of_word: int, at: int, length: int) -> int:
    """What a word outside phrases adds to the moods of its sentence."""
    moods = of_word if at == length - 1 else of_word & ~QUESTION_EDGE
    if at == 0:
        moods |= _OPENS_QUESTION * (of_word & QUESTION != 0)
        moods |= _OPENS_YES_OR_NO * (of_word & QUESTION_EDGE != 0)
    return moods | _ANY_QUESTION * (moods & (_OPENS_QUESTION | _OPENS_YES_OR_NO | QUESTION_EDGE) != 0)


@inline
def count_moods(counts: Longs, group: int, moods: int, change: int) -> None:
    for mood in range(_INQUIRY_AT):
        if moods >> mood & 1:
            add(counts, mix(mix(MOOD, group), mood), change)


@inline
def rate_moods(counts: Longs, group: int, moods: int, strangeness: Floats) -> None:
    """From 1 for a mood that none of a group's examples have, to 0 for one that is common or absent."""
    for mood in range(_INQUIRY_AT):
        if moods >> mood & 1:
            share = get(counts, mix(mix(MOOD, group), mood)) / max(get(counts, mix(USES, group)), 1)
            strangeness[mood] = np.exp(-_HABITUATION * share)
    # Unlike "how do I lock it" and "is it possible to lock it", such a question hardly ever is a request.
    inquires = moods & _OPENS_YES_OR_NO or (moods & _OPENS_QUESTION and moods & PRYING)
    if inquires and not moods & REQUESTING:
        strangeness[_INQUIRY_AT] = strangeness[_ANY_QUESTION_AT] ** 2
