"""A passage, and all that its reading found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from reibun.alignment import Mention
from reibun.fragment.findings import Candidate, Finding, PathStep, Workings
from reibun.fragment.hints import Hint
from reibun.fragment.lattice import PHRASE
from reibun.fragment.passages import Passage
from reibun.jit import Floats


@dataclass(slots=True)
class Verdict:
    """How one passage reads as one request."""

    passage: Passage
    """What was left to read once the disfluencies were passed over."""
    hints: list[Hint]
    best: Finding
    step_fields: list[tuple[Any, ...]]
    workings: Workings
    """Empty unless the reader asked for them."""
    first_votes: Floats
    """The votes with hedges such as "thank you" still there, which may be an intent beside the main one."""
    cost: float
    """Of the best path, with its disfluencies."""
    mentions: list[Mention]
    withdrawn: list[Mention]
    inherited: Sequence[Mention] = ()
    """From a request that this one replaces, or from a correction after it."""

    @property
    def steps(self) -> list[PathStep]:
        return list(map(PathStep._make, self.step_fields))

    def phrases(self) -> list[PathStep]:
        """Of the chosen reading."""
        return [step for step in self.steps if step.move == PHRASE and step.reading == 0]

    def carrier(self) -> list[str]:
        """The words outside those phrases."""
        inside = {at for step in self.phrases() for at in range(step.first, step.last)}
        return [word for at, word in enumerate(self.passage.words) if at not in inside]

    def rivals(self) -> list[Candidate]:
        """The other intents that were searched."""
        return list(map(Candidate._make, self.workings.candidates[1:].tolist()))
