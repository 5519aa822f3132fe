"""One way in to the readers of all kinds of value."""

from collections.abc import Callable

from reibun.entities import Kind
from reibun.tokens import Words
from reibun.values.clock import read_time
from reibun.values.dates import read_date, read_datetime
from reibun.values.durations import read_duration
from reibun.values.quantities import read_money, read_number
from reibun.values.readings import Context, Reading
from reibun.values.strings import read_digits, read_spelled

LONGEST_PHRASE = 30
"""Tokens. Dates are sought in every way of cutting a phrase, and none is this long."""
_LONGEST_STRING = 200

_READERS: dict[Kind, Callable[[Words, Context], Reading | None]] = {
    "number": read_number,
    "ordinal": read_number,
    "money": read_money,
    "duration": read_duration,
    "time": read_time,
    "date": read_date,
    "datetime": read_datetime,
    "digits": read_digits,
    "spelled": read_spelled,
}


def read(words: Words, kind: Kind, context: Context) -> Reading | None:
    """None unless every word is accounted for: "the day before Christmas" is not Christmas."""
    longest = _LONGEST_STRING if kind in ("digits", "spelled") else LONGEST_PHRASE
    if kind == "text" or not 0 < len(words) <= longest:
        return None
    try:
        return _READERS[kind](words, context)
    except (OverflowError, ValueError):  # Off the calendar, as "in a million years" is.
        return None
