"""What readers are given and what they find."""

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


class Context:
    """What a phrase is read against.

    `now` is in the speaker's time zone. `usual_hours` are the times of day that the label's examples name:
    they say which seven "at seven" is likelier to be.
    """

    __slots__ = ("_now", "direction", "language", "today", "told_time", "usual_hours", "zone")

    def __init__(
        self,
        language: Language,
        now: datetime,
        direction: Direction | None = None,
        usual_hours: tuple[float, ...] = (),
    ) -> None:
        self.language, self.direction, self.usual_hours = language, direction, usual_hours
        self._now, self.today, self.zone = now, now.date(), now.tzinfo
        self.told_time = False
        """Whether a reader asked for more than the day. Otherwise what it found holds all day."""

    def now(self) -> datetime:
        self.told_time = True
        return self._now


def direction_of(offset: float) -> Direction | None:
    return "past" if offset < 0 else "future" if offset > 0 else None
