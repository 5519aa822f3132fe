"""What readers are given and what they find."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Literal, NamedTuple

from reibun.values.language import Language

Direction = Literal["past", "future"]

ANY_TIME = datetime(2024, 5, 15, 10, tzinfo=UTC)
"""What stored phrases are read against, so that what they teach doesn't depend on the day."""


class Period(NamedTuple):
    """A day, or the days of a weekend, a week, a month or a year."""

    first: date
    last: date


class Duration(NamedTuple):
    """Months and days are kept apart from seconds, since their lengths vary."""

    months: int
    days: int
    seconds: float


class Money(NamedTuple):
    amount: float
    currency: str | None


Value = float | str | time | datetime | Period | Duration | Money


class Reading(NamedTuple):
    """The ways to read a phrase, the likeliest first."""

    values: list[Value]
    is_relative: bool = False
    """Whether the values depend on when the phrase is said."""
    direction: Direction | None = None
    """Where the phrase itself points, as "yesterday" does."""


@dataclass(frozen=True, slots=True)
class Context:
    """What a phrase is read against."""

    language: Language
    now: datetime
    """In the speaker's time zone."""
    direction: Direction | None = None
    usual_hours: tuple[float, ...] = ()
    """The times of day that the label's examples name. They say which seven "at seven" is likelier to be."""


def direction_of(offset: float) -> Direction | None:
    return "past" if offset < 0 else "future" if offset > 0 else None
