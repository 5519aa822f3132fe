"""What a matching method hands to the phrase stage. Ranges count tokens, and `last` is exclusive."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from reibun.results import Match
from reibun.tokens import Words


@dataclass(slots=True)
class Mention:
    """A run of tokens that was aligned with a label."""

    first: int
    last: int
    label: str
    confidence: float
    negated: bool = False
    replaces: "Mention | None" = None
    """The mention that the speaker took back in favour of this one."""
    meant: Sequence[int] | None = None
    """Its tokens, where some in between were passed over: "seven, um, thirty"."""

    def words_among(self, words: Words) -> Words:
        return tuple([words[at] for at in self.meant]) if self.meant else words[self.first : self.last]


@dataclass(slots=True)
class Part:
    """A run of tokens that makes one request, with the confidence of each of its intents."""

    first: int
    last: int
    intents: dict[str, float]
    mentions: list[Mention]


@dataclass(slots=True)
class Alignment:
    """An utterance as a method reads it. It has no parts where the method declines."""

    parts: list[Part]
    withdrawn: list[Mention] = field(default_factory=list)
    matches: list[Match] | None = None
    surprise: float = 0.0
    """How unlikely the utterance is in the light of the examples, in nats, where the method can say."""
    refuses: bool = False
    """Whether a request was declined that holds a negator."""
