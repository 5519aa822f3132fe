"""What passes between the steps of a run, and what a run reports."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from reibun.tokens import Words

Method = Literal["guarded", "classic"]

Finding = tuple[int, int, int]
"""A phrase, as a position in the corpus and a length, and its points: whole, so that sums ignore order."""

Findings = dict[str, list[Finding]]
"""What one shard of a round found, by type."""


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Entry(_Record):
    """A phrase on a list. Seeds are of round 0."""

    words: Words
    score: float = 1.0
    round: int = 0


class TypeState(_Record):
    """The list of one type, as far as it has grown."""

    seeds: tuple[str, ...] = Field(description="As they were given, whether they occur or not.")
    entries: tuple[Entry, ...] = Field(description="The seeds that occur, and the candidates.")
    rejected: tuple[Words, ...] = ()
    dropped: tuple[Words, ...] = Field(default=(), description="`guarded`: former entries, now barred.")
    totals: tuple[Finding, ...] = Field(default=(), description="`classic`: the sums of equation 6 so far.")


class State(_Record):
    """All that a run remembers between rounds."""

    method: Method
    threshold: float | None = Field(default=None, description="`classic`: the score to pass.")
    types: dict[str, TypeState]
    round: int = Field(default=0, description="The rounds that are over.")
    done: bool = False
    notes: tuple[str, ...] = ()

    @property
    def sizes(self) -> dict[str, int]:
        """The number of candidates of each type."""
        return {name: sum(entry.round > 0 for entry in kind.entries) for name, kind in self.types.items()}


class Candidate(_Record):
    """A phrase that a run added to a list."""

    entity: str
    phrase: str = Field(description="As the corpus most often spells it.")
    score: float = Field(description="From 0 to 1. Scores of different methods can't be compared.")
    round: int
    count: int = Field(description="Its labelled mentions.")
    patterns: tuple[str, ...] = Field(description="The patterns that speak for it most.")
    samples: tuple[str, ...] = Field(description="Utterances that mention it.")


class Pattern(_Record):
    """A context of a type's phrases, with `<type>` in their place."""

    entity: str
    pattern: str
    count: int = Field(description="The mentions of listed phrases in this context.")
    phrases: int = Field(description="How many different phrases those are.")


class Report(_Record):
    """The outcome of a run, apart from the labelled corpus."""

    entities: dict[str, list[str]] = Field(description="The seeds of each type, then its candidates.")
    candidates: list[Candidate] = Field(description="By type, the best first.")
    patterns: list[Pattern] = Field(description="By type, those with the most phrases first.")
    rounds: int
    notes: tuple[str, ...]
