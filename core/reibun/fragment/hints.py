"""Turns what is known about an utterance besides its words into rows for the kernels."""

import math
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from reibun.entities import EntityType
from reibun.fragment.cue_flags import is_title
from reibun.fragment.inventory import SPARE_LABELS, Inventory
from reibun.fragment.passages import Passage
from reibun.fragment.utterance import (
    ASKED,
    CORRECTION,
    GIVEN,
    HEDGE,
    HINT_WIDTH,
    LISTING,
    NEGATOR,
    WEAK_CORRECTION,
)
from reibun.jit import Ints
from reibun.speech import CORRECTING, Cue
from reibun.tokens import Words

_NO_HINTS = np.zeros((0, HINT_WIDTH), np.int32)
_LIST_SHARE = 0.5
_LIST_SIZE_POWER = 0.6
_NEGATING = int(Cue.NEGATOR | Cue.EXCLUSION)
_HINTED = int(Cue.LIST | Cue.HEDGE | Cue.NEGATOR | Cue.EXCLUSION | CORRECTING)


class Hint(NamedTuple):
    kind: int
    first: int
    last: int
    value: int = 0
    cost: float = 0.0
    stand_in: tuple[int, ...] = ()


def as_array(hints: list[Hint]) -> Ints:
    if not hints:
        return _NO_HINTS
    rows = [(*hint[:4], round(100 * hint.cost), *hint.stand_in) for hint in hints]
    return np.array([row + (0,) * (HINT_WIDTH - len(row)) for row in rows], np.int32)


def within(passage: Passage, hints: list[Hint]) -> list[Hint]:
    """Hints about ranges of tokens, as hints about the passage."""
    if not hints:
        return []
    moved, lowest, highest = [], min(passage.places), max(passage.places)
    for hint in hints:
        if hint.kind == ASKED:
            moved.append(hint)
        elif lowest <= hint.first <= highest and (first := passage.locate(hint.first, hint.last)) is not None:
            moved.append(hint._replace(first=first, last=first + hint.last - hint.first))
    return moved


def label_hints(
    inventory: Inventory,
    expected: Collection[str],
    listed: Iterable[tuple[int, int, str]],
    entities: Mapping[str, EntityType],
) -> tuple[list[Hint], list[str]]:
    """Hints for the expected labels and the listed phrases, and the names that spare labels were given."""
    hints: list[Hint] = []
    spares: list[str] = []

    def labels_of(name: str) -> list[int]:
        return inventory.labels_of_entity.get(name) or ([spares.index(name)] if name in spares else [])

    for first, last, name in listed:
        if not labels_of(name) and len(spares) < SPARE_LABELS:
            spares.append(name)
        size = len(entities[name].values) if name in entities else 0
        cost = _LIST_SIZE_POWER * math.log(size + 2) - math.log(_LIST_SHARE)
        hints += [Hint(GIVEN, first, last, label, cost) for label in labels_of(name)]
    for name in expected:
        labels, own = labels_of(name), inventory.label_numbers.get(name)
        hints += [Hint(ASKED, 0, 0, label) for label in ([own] if own in labels else labels)]
    return hints, spares


def cue_hints(passage: Passage) -> list[Hint]:
    if not passage.roles & _HINTED:
        return []
    hints, negated = [], -1
    for first, last, roles in passage.cues:
        # The "well" of "not well" is no hedge.
        negated = last if roles & Cue.NEGATOR else negated
        if roles & Cue.HEDGE and first != negated and not is_title(passage.words, passage.flags, first, last):
            hints.append(Hint(HEDGE, *_with_comma(passage.words, first, last)))
        if roles & _NEGATING:
            hints.append(Hint(NEGATOR, first, last))
        # "Monday, not Tuesday" is as much a list as "Monday or Tuesday".
        if roles & Cue.LIST or (roles & Cue.NEGATOR and last - first == 1):
            hints.append(Hint(LISTING, first - (passage.words[first - 1 : first] == (",",)), last))
    return hints + _corrections(passage) if passage.roles & CORRECTING else hints


def _with_comma(words: Words, first: int, last: int) -> tuple[int, int]:
    """A hedge takes with it the comma that sets it off, which would else end up in a phrase."""
    if words[last : last + 1] == (",",):
        return first, last + 1
    is_closing = not any(map(str.isalnum, words[last:]))
    return first - (is_closing and words[first - 1 : first] == (",",)), last


def _corrections(passage: Passage) -> list[Hint]:
    """Runs of correcting phrases, with the hedges and punctuation among them: ", oh no, sorry,"."""
    runs: list[list[tuple[int, int, int]]] = []
    for cue in passage.cues:
        if cue[2] & (CORRECTING | Cue.HEDGE) or not passage.words[cue[0]].isalnum():
            if not runs or runs[-1][-1][1] != cue[0]:
                runs.append([])
            runs[-1].append(cue)
    # "No, don't lock the gate" puts nothing in the place of what was said.
    hints, forbidding = (
        [],
        {first for first, _, roles in passage.cues if roles & Cue.COMMANDING and roles & Cue.NEGATOR},
    )
    for run in runs:
        correcting = [cue for cue in run if cue[2] & CORRECTING]
        if correcting and run[0][0] > 0 and run[-1][1] < len(passage.words) and run[-1][1] not in forbidding:
            is_set_off = not passage.words[run[-1][0]].isalnum()
            is_sure = is_set_off or len(correcting) > 1 or correcting[0][2] & Cue.CORRECTION
            # A hedge at either end may be a word of the request after all.
            for first in {run[0][0], correcting[0][0]}:
                for last in {cue[1] for cue in run if cue[1] >= correcting[0][1]}:
                    hints.append(Hint(CORRECTION if is_sure else WEAK_CORRECTION, first, last))
                    if (
                        is_sure
                        and last + 1 < len(passage.words)
                        and passage.words[last] in passage.finder.words[Cue.ARTICLE]
                    ):
                        hints.append(Hint(CORRECTION, first, last + 1))
    return sorted(hints)
