"""What remains of a passage once the disfluencies that its best path found are passed over."""

from typing import NamedTuple

from reibun.fragment.findings import PathStep
from reibun.fragment.lattice import PHRASE, SKIP, WITHDRAW
from reibun.fragment.passages import Passage
from reibun.tokens import Words


class Repair(NamedTuple):
    order: list[int]
    """The positions of the passage that remain, as the speaker meant them."""
    withdrawn: list[tuple[PathStep, PathStep | None]]
    """The phrases that were taken back, each with the one that replaces it."""


def first_repair(passage: Passage, steps: list[PathStep]) -> Repair:
    """Pass over all skips and the first repair. A later repair may reach back over it, so it has to wait."""
    skipped = {at for step in steps if step.move == SKIP for at in range(step.first, step.last)}
    count = len(passage.words)
    index = next((index for index, step in enumerate(steps) if step.move == WITHDRAW), None)
    if index is None:
        return Repair([at for at in range(count) if at not in skipped], [])
    start, cue, resumed = steps[index].first, steps[index].what, steps[index].last
    said = [step for step in steps[:index] if step.move == PHRASE and step.first >= start]
    pairs = _restatements(said, steps[index + 1 :])
    order = [*range(start), *range(resumed, count)]
    restated = [(old, new) for old, new in pairs if new]
    if restated:
        # "To Oslo on Monday, no, Rome": what followed the corrected phrase stands, unless it is said again.
        old, new = restated[-1]
        kept = [pair for pair in pairs if pair[0].first > old.first]
        again = _shared_length(
            passage.words[old.last : kept[0][0].first if kept else cue], passage.words[new.last :]
        )
        if kept or not again:
            end = new.last + again
            order = [*range(start), *range(resumed, end), *range(old.last + again, cue), *range(end, count)]
            pairs = pairs[: len(pairs) - len(kept)]
    return Repair([at for at in order if at not in skipped], pairs)


def _restatements(said: list[PathStep], after: list[PathStep]) -> list[tuple[PathStep, PathStep | None]]:
    """Pair each phrase with the next one of its label among the first phrases after the cue."""
    again = [step for step in after if step.move == PHRASE][: len(said)]
    pairs = []
    for old in said:
        new = next((step for step in again if step.what == old.what), None)
        again = again[again.index(new) + 1 :] if new else again
        pairs.append((old, new))
    return pairs


def _shared_length(one: Words, other: Words) -> int:
    return next(
        (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]),
        min(len(one), len(other)),
    )
