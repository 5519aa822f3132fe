"""An extraction request, as HTTP, the command line and `Extractor.extract` take it."""

from datetime import datetime
from typing import Self, TypeGuard

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from reibun.entities import EntityType
from reibun.fields import Method, Name, Text, Timezone
from reibun.limits import (
    MAX_HYPOTHESES,
    MAX_HYPOTHESES_LENGTH,
    MAX_REQUEST_NAMES,
    MAX_REQUEST_PHRASES,
    MAX_TEXT_LENGTH,
)


class Hypothesis(BaseModel):
    """One of a recogniser's guesses."""

    model_config = ConfigDict(allow_inf_nan=False)

    text: Text
    score: float | None = Field(None, description="A log score or a probability.")


class Request(BaseModel):
    """An utterance and its context."""

    model_config = ConfigDict(extra="forbid")

    text: Text | None = Field(None, description="The utterance.")
    nbest: list[Hypothesis] | None = Field(
        None, max_length=MAX_HYPOTHESES, description="A recogniser's guesses, best first, instead of `text`."
    )
    expected: list[Name] | None = Field(
        None,
        max_length=MAX_REQUEST_NAMES,
        description="Labels or intents that were just asked for: a preference, never a filter.",
    )
    allowed_intents: list[Name] | None = Field(None, description="The others count as not stored.")
    entities: dict[Name, EntityType] | None = Field(
        None, max_length=MAX_REQUEST_NAMES, description="Entity lists for this request only."
    )
    now: datetime | None = Field(None, description="What relative dates and times refer to.")
    timezone: Timezone | None = None
    method: Method | None = None
    explain: bool = Field(False, description="Add `matches`: the examples used, and the alignment.")

    @field_validator("entities")
    @classmethod
    def _check_size(cls, entities: dict[str, EntityType] | None) -> dict[str, EntityType] | None:
        count = sum(entity.phrase_count for entity in (entities or {}).values())
        if count > MAX_REQUEST_PHRASES:
            raise ValueError(
                f"A request may bring {MAX_REQUEST_PHRASES:,} phrases, not {count:,}. "
                "Store long lists in the project."
            )
        return entities

    @model_validator(mode="after")
    def _check_utterance(self) -> Self:
        if self.text is None and not self.nbest:
            raise ValueError("Give the utterance as `text`, or a recogniser's hypotheses as `nbest`.")
        length = sum(len(hypothesis.text) for hypothesis in self.nbest) if self.nbest else 0
        if length > MAX_HYPOTHESES_LENGTH:
            limit = f"Hypotheses may have {MAX_HYPOTHESES_LENGTH:,} characters in all"
            raise ValueError(f"{limit}, not {length:,}. Send fewer.")
        return self


WITHOUT_CONTEXT = Request.model_validate({"text": ""})


def is_plain_text(text: object) -> TypeGuard[str]:
    """Whether a text is sure to be valid, so that the commonest call needs no `Request` of its own."""
    return type(text) is str and len(text) <= MAX_TEXT_LENGTH and text.isascii()
