"""What extraction returns. Offsets count code points of the untouched text, and `end` is exclusive."""

import functools
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import JsonValue, TypeAdapter


@dataclass(slots=True)
class Intent:
    """A request that the speaker made, and the part of the text that makes it."""

    name: str
    confidence: float
    start: int
    end: int


@dataclass(slots=True)
class Span:
    """A phrase that was said, its label and what it resolves to."""

    start: int
    end: int
    text: str
    label: str
    entity: str
    value: JsonValue
    confidence: float
    intent: int | None = None
    """The index of the intent that the span belongs to."""
    group: int | None = None
    """The same for spans that belong together, such as a quantity and its item."""
    negated: bool | None = None
    alternatives: list[JsonValue] | None = None
    """The other readings of an ambiguous value."""


@dataclass(slots=True)
class Feature:
    """A semantic feature, and the index of the span that carries it."""

    label: str
    value: JsonValue
    span: int
    negated: bool | None = None


Move = Literal["match", "substitute", "insert", "delete", "phrase", "withdraw"]


@dataclass(slots=True)
class Step:
    """One move of an alignment. A deletion has no text, and an insertion no `example_text`."""

    move: Move
    start: int
    end: int
    text: str
    example_text: str
    cost: float
    label: str | None = None


@dataclass(slots=True)
class Piece:
    """A stretch of the input, aligned with (a part of) one example. Without one, no example has it."""

    example_id: str | None
    example: str | None
    start: int
    end: int
    steps: list[Step]


@dataclass(slots=True)
class Mark:
    """A span that a match proposes."""

    start: int
    end: int
    label: str


@dataclass(slots=True)
class Match:
    """One way to read a part of the input. The chosen ones make the result; the rest are runners-up."""

    chosen: bool
    intents: list[str]
    spans: list[Mark]
    cost: float
    pieces: list[Piece]
    other_costs: dict[str, float] = field(default_factory=dict)
    """What `cost` holds besides the costs of the steps."""


@dataclass(slots=True)
class Result:
    """What was understood. A declined input has empty lists."""

    text: str
    intents: list[Intent]
    spans: list[Span]
    features: list[Feature]
    withdrawn: list[Span] | None = None
    """What the speaker said and took back."""
    matches: list[Match] | None = None
    """With `explain`: the examples used, the alignment with its costs, and the runners-up."""
    revision: int = 0

    def to_json(self) -> bytes:
        """The result as HTTP and the command line give it: without the fields that don't apply."""
        return _adapter().dump_json(self, exclude_none=True)

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = _adapter().dump_python(self, exclude_none=True)
        return plain


def rounded(confidence: float) -> float:
    """To four places, in a fifth of the time that `round` takes."""
    return int(confidence * 10_000 + 0.5) / 10_000


@functools.cache
def _adapter() -> TypeAdapter[Result]:
    return TypeAdapter(Result)
