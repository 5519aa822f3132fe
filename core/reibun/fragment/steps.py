"""What the kernel says of a passage, as Python sees it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from reibun.alignment import Mention
from reibun.fragment.hints import Hint
from reibun.fragment.lattice import PHRASE
from reibun.fragment.passages import Passage


class PathStep(NamedTuple):
    """One move of a path. Positions count the words of the passage."""

    reading: int
    move: int
    first: int
    last: int
    what: int
    source: int
    cost: float
    deleted: bool
    confidence: float
    correction: float

    @classmethod
    def from_row(cls, row: list[float]) -> "PathStep":
        reading, move, first, last, what, source, cost, deleted, confidence, correction = row
        whole_numbers = int(reading), int(move), int(first), int(last), int(what), int(source)
        return cls(*whole_numbers, cost, bool(deleted), confidence, correction)


class Candidate(NamedTuple):
    """An intent that was searched."""

    group: int
    vote: float
    cost: float
    score: float
    background: float
    """What the passage would cost as unrelated words."""
    followed: float
    unseen: float
    new_phrases: float
    """Shares of what the words say: that the intent's examples have, that they lack, and in new phrases."""
    meaning_vote: float


@dataclass(slots=True)
class Verdict:
    """How one passage reads as one request."""

    passage: Passage
    """What was left to read once the disfluencies were passed over."""
    hints: list[Hint]
    candidates: list[Candidate]
    """The best first."""
    votes: list[float]
    steps: list[PathStep]
    mentions: list[Mention] = field(default_factory=list)
    withdrawn: list[Mention] = field(default_factory=list)
    first_votes: list[float] = field(default_factory=list)
    """The votes with hedges such as "thank you" still there, which may be an intent beside the main one."""
    cost: float = 0.0
    """Of the best path, with its disfluencies."""

    def phrases(self) -> list[PathStep]:
        """Of the chosen reading."""
        return [step for step in self.steps if step.move == PHRASE and step.reading == 0]
