"""What the readers need to know of a language: its words, by the part that they play in a value."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, eq=False)
class Role:
    """The part that a word plays. A comment gives the meaning of the number that goes with it.

    Not an `Enum`, whose members take several times as long to look up in Python 3.11.
    """

    name: str

    NUMBER: ClassVar["Role"]
    ORDINAL: ClassVar["Role"]
    SCALE: ClassVar["Role"]  # 100 for "hundred"
    ORDINAL_SCALE: ClassVar["Role"]
    ORDINAL_SUFFIX: ClassVar["Role"]
    ORDINAL_PREFIX: ClassVar["Role"]
    ARTICLE: ClassVar["Role"]  # "a", which may mean one
    FRACTION: ClassVar["Role"]  # 0.5 for "half"
    AND: ClassVar["Role"]
    POINT: ClassVar["Role"]
    MINUS: ClassVar["Role"]
    SEPARATOR: ClassVar["Role"]

    REPEAT: ClassVar["Role"]  # 2 for "double"
    LETTER: ClassVar["Role"]  # a code point
    AS_IN: ClassVar["Role"]

    UNIT: ClassVar["Role"]  # its length in seconds
    AGO: ClassVar["Role"]
    LATER: ClassVar["Role"]
    NOW: ClassVar["Role"]

    OCLOCK: ClassVar["Role"]
    PAST: ClassVar["Role"]
    TO: ClassVar["Role"]
    DAY_PART: ClassVar["Role"]  # the hour at its middle
    NAMED_HOUR: ClassVar["Role"]  # 12 for "noon"

    MONTH: ClassVar["Role"]  # 1 for January
    WEEKDAY: ClassVar["Role"]  # 0 for Monday
    WEEKEND: ClassVar["Role"]
    DAY: ClassVar["Role"]  # days from today
    SHIFT: ClassVar["Role"]  # -1 for "last", 0 for "this", 1 for "next"
    COMING: ClassVar["Role"]
    EDGE: ClassVar["Role"]  # 0 for "start", 1 for "end"
    FIELD: ClassVar["Role"]  # the unit that the number before it counts on the calendar, as 月 does in 6月
    ERA: ClassVar["Role"]  # the year before its first

    CURRENCY: ClassVar["Role"]  # an index into CURRENCIES
    CENT: ClassVar["Role"]  # the same, or -1 where several currencies have it

    RANGE: ClassVar[
        "Role"
    ]  # 1 for "from"; at the edge of a phrase it is ignored, and inside it parts two values
    IGNORED: ClassVar["Role"]
    UNKNOWN: ClassVar["Role"]


for _name in Role.__annotations__.keys() - {"name"}:
    setattr(Role, _name, Role(_name))

SECOND, MINUTE, HOUR, DAY, WEEK = 1, 60, 3_600, 86_400, 604_800
# Nominal lengths, which only name these units: the calendar says how long one is.
MONTH = 30 * DAY
YEAR = 12 * MONTH

# The middle of each part of the day. Of an hour's two readings, the nearer one is meant.
AM, NOON, AFTERNOON, PM, EVENING, NIGHT = 5.99, 12.5, 16.0, 17.99, 19.0, 23.9

CURRENCIES = ("USD", "EUR", "GBP", "JPY", "CHF", "INR", "CNY", "KRW", "CAD", "AUD")
USD, EUR, GBP, JPY, CHF, INR, CNY, KRW, CAD, AUD = range(len(CURRENCIES))

Table = Mapping[Role, str | Mapping[str, float]]
"""Phrases, with `|` between those that mean the same, and their numbers if the role has any."""


def counted(phrases: str, start: int = 0, step: int = 1) -> dict[str, float]:
    """Number the phrases of a comma-separated list."""
    return {phrase.strip(): start + step * at for at, phrase in enumerate(phrases.split(","))}


@dataclass(frozen=True, eq=False)
class Language:
    """One table for each reader, since a word such as "second" means different things to them."""

    code: str
    common: Table
    """Numbers, and words that change no value. Every reader knows these."""
    counts: Table
    digits: Table
    letters: Table
    durations: Table
    clock: Table
    calendar: Table
    money: Table
    decimal_mark: str | None = "."
    """None where it isn't known, so that "1.000" can't be read."""
    compounds: bool = False
    """Whether a long number is written as one word."""
    half_counts_to: bool = False
    """Whether "half eight" is 7:30."""
    weeks_link: str | None = None
    """The "on" of "a week on Friday". A language that has one also says "a week Friday" and "Friday week"."""
    month_first: bool = False
    """Whether 3/4 is in March."""
