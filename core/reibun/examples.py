"""An example: an utterance with its intents and its phrase alignments."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    StrictInt,
    ValidationError,
    model_validator,
)

from reibun.errors import InvalidDataError, faults_of
from reibun.fields import Name, Text, storable
from reibun.limits import MAX_SPANS
from reibun.tokens import Tokens, Words, tokenize, words_of

_Offset = Annotated[StrictInt, Field(ge=0)]
# Lists stop at their first fault, since a fault takes far more memory than the bytes that cause it.
_Names = Annotated[
    tuple[Name, ...], Field(fail_fast=True), AfterValidator(lambda names: tuple(dict.fromkeys(names)))
]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class ExampleFeature(_Record):
    """A semantic feature that a phrase carries besides its own label and value."""

    label: Name
    value: JsonValue


class ExampleSpan(_Record):
    """A phrase of an example, and the semantic features that it carries."""

    start: _Offset = Field(description="In code points of the untouched text.")
    end: _Offset = Field(description="Exclusive.")
    label: Name
    entity: Name | None = Field(None, description="The label's entity type. Defaults to the label.")
    value: JsonValue = None
    features: Annotated[tuple[ExampleFeature, ...], Field(fail_fast=True)] = ()
    group: Name | StrictInt | None = Field(None, description="Ties spans together.")


class Example(_Record):
    """An utterance with its annotation. What is left out is not annotated, and teaches nothing."""

    text: Annotated[Text, AfterValidator(storable)]
    intents: _Names | None = None
    spans: Annotated[tuple[ExampleSpan, ...], Field(max_length=MAX_SPANS, fail_fast=True)] | None = None
    annotated: _Names | None = Field(None, description="The only labels that were looked for.")
    expected: _Names = Field((), description="The labels or intents that had just been asked for.")
    segments: Annotated[tuple[_Offset, ...], Field(fail_fast=True)] | None = Field(
        None, description="Where simple sentences start."
    )
    metadata: dict[str, JsonValue] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_offsets(self) -> Self:
        if not (self.text[:1].isalnum() or words_of(self.text)):
            raise ValueError("The text is empty. Give it words, or remove the example.")
        for span in self.spans or ():
            if not (span.start < span.end <= len(self.text) and self.text[span.start].isalnum()):
                _check_span(span, self.text)
        if self.segments and max(self.segments) >= len(self.text):
            raise ValueError(f"A segment starts past the end of the text's {len(self.text)} characters.")
        return self

    @cached_property
    def id(self) -> str:
        """The same for all examples with the same normalised text and the same `expected`."""
        return example_id(words_of(self.text), self.expected)

    def tokens(self) -> Tokens:
        """The tokens of the text, none of which runs across the edge of a span."""
        return tokenize(self.text, [edge for span in self.spans or () for edge in (span.start, span.end)])

    def to_dict(self) -> dict[str, Any]:
        """The example as a line of a file holds it."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def changed(self, **fields: Any) -> "Example":
        """A checked copy with other values for some fields. `model_copy` would keep a stale `id`."""
        return as_example({**self.to_dict(), **fields})


ExampleLike = Example | Mapping[str, Any]


def as_example(example: ExampleLike) -> Example:
    try:
        return example if isinstance(example, Example) else Example.model_validate(example)
    except ValidationError as error:
        raise InvalidDataError(faults_of(error)) from None


def example_id(words: Words, expected: Collection[str] = ()) -> str:
    identity = "\0".join([" ".join(words), *sorted(expected)]) if expected else " ".join(words)
    return hashlib.blake2b(identity.encode(errors="surrogatepass"), digest_size=10).hexdigest()


def settle(examples: Iterable[Example]) -> dict[str, Example]:
    """One example per id, by id. Rivals are settled by majority and then by content, never by order."""
    rivals: dict[str, list[Example]] = {}
    for example in examples:
        rivals.setdefault(example.id, []).append(example)
    return {key: same[0] if len(same) == 1 else majority(same) for key, same in sorted(rivals.items())}


def annotation_of(example: Example) -> str:
    """What an example teaches, in a form that is equal for rivals that agree."""
    tokens = tokenize(example.text)
    spans = example.spans and sorted(
        _as_json([tokens.between(span.start, span.end), span.model_dump(exclude={"start", "end"})])
        for span in example.spans
    )
    return _as_json([example.intents and sorted(example.intents), spans, example.annotated])


def majority(rivals: list[Example]) -> Example:
    """The one to keep of examples with the same id."""
    camps: dict[str, list[Example]] = {}
    for example in rivals:
        camps.setdefault(annotation_of(example), []).append(example)
    # A longer annotation says more, so it wins a tie.
    winner = max(camps, key=lambda annotation: (len(camps[annotation]), len(annotation), annotation))
    return max(camps[winner], key=lambda example: _as_json(example.to_dict()))


def _as_json(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def _check_span(span: ExampleSpan, text: str) -> None:
    where = f"The span {span.label!r} at {span.start}-{span.end}"
    if span.end > len(text):
        raise ValueError(
            f"{where} runs past the text's {len(text)} characters. Offsets count characters, not bytes."
        )
    if span.start >= span.end:
        raise ValueError(f"{where} is empty. Its end is exclusive, and must be greater than its start.")
    if not words_of(text[span.start : span.end]):
        raise ValueError(f"{where} holds only white space. Move it onto its phrase.")
