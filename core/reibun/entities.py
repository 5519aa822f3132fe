"""Entity types: lists of values with their synonyms, patterns and built-in kinds."""

import functools
from collections.abc import Iterator, Mapping
from itertools import repeat
from typing import Annotated, Any, Literal

import re2
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from reibun.bulk import in_bulk
from reibun.errors import InvalidDataError, faults_of
from reibun.fields import Name, storable
from reibun.limits import MAX_PHRASE_LENGTH

Kind = Literal[
    "text", "number", "ordinal", "date", "time", "datetime", "duration", "money", "digits", "spelled"
]
Phrase = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_PHRASE_LENGTH),
    AfterValidator(storable),
]
_Phrases = Annotated[tuple[Phrase, ...], Field(fail_fast=True)]

MAX_PATTERNS = 100
"""Patterns of one type."""
_PATTERN_MEMORY = 2 << 20


@functools.lru_cache(maxsize=256)
def compiled(pattern: str) -> Any:
    """A pattern in RE2, which takes linear time whatever the pattern. Case is ignored, as it is in lists."""
    options = re2.Options()
    options.case_sensitive = False
    options.longest_match = True
    options.never_capture = True
    options.log_errors = False
    options.max_mem = _PATTERN_MEMORY
    return re2.compile(pattern, options)


def _checked_pattern(pattern: str) -> str:
    try:
        compiled(pattern)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        raise ValueError(
            f"The pattern {pattern!r} can't be used ({reason}). "
            "Write it in RE2 syntax, which has no look-around and no back-references."
        ) from None
    return pattern


Pattern = Annotated[Phrase, AfterValidator(_checked_pattern)]


class EntityType(BaseModel):
    """What a type's phrases are. A plain `{value: [synonyms]}` or a list of values is short for `values`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    values: dict[Phrase, _Phrases] = Field(default={}, description="Canonical values and their synonyms.")
    closed: bool = Field(default=False, description="Whether only listed, stored and pattern phrases count.")
    patterns: tuple[Pattern, ...] = Field(
        default=(), max_length=MAX_PATTERNS, description="Regular expressions (RE2) for whole phrases."
    )
    kind: Kind | None = Field(
        default=None, description="How values are read. Inferred from examples by default."
    )
    direction: Literal["past", "future"] | None = Field(
        default=None, description="Which Monday 'Monday' is. Inferred from examples by default."
    )

    @model_validator(mode="before")
    @classmethod
    def _expand_short_forms(cls, given: Any) -> Any:
        if isinstance(given, list | tuple) and all(map(isinstance, given, repeat(str))):
            return {"values": dict.fromkeys(given, ())}
        if isinstance(given, Mapping) and given.keys() != {"patterns"}:
            only_lists = all(map(isinstance, given.values(), repeat((list, tuple))))
            if only_lists or given.keys().isdisjoint(cls.model_fields):
                return {"values": given}
        return given

    @property
    def phrase_count(self) -> int:
        return len(self.values) + sum(map(len, self.values.values()))

    def phrases(self) -> Iterator[tuple[str, str]]:
        """Each value and synonym, with its canonical value."""
        for value, synonyms in self.values.items():
            yield value, value
            for synonym in synonyms:
                yield synonym, value

    def to_dict(self) -> dict[str, Any]:
        """The shortest form that reads back as the same type."""
        full = self.model_dump(mode="json", exclude_defaults=True)
        is_plain = set(full) <= {"values"} and self.values.keys() != {"patterns"}
        return full.get("values", {}) if is_plain else full


EntityTypeLike = EntityType | Mapping[str, Any] | list[str]

_ENTITIES = TypeAdapter(dict[Name, EntityType])


@in_bulk()
def as_entities(entities: Mapping[str, EntityTypeLike]) -> dict[str, EntityType]:
    try:
        return _ENTITIES.validate_python(entities)
    except ValidationError as error:
        raise InvalidDataError(faults_of(error)) from None
