"""The ways in which a value can be written as JSON. The first of each kind is the default."""

import re
from collections.abc import Callable, Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

from pydantic import JsonValue

from reibun.entities import Kind
from reibun.values import language as units
from reibun.values.readings import Duration, Money, Period, Value

_Writer = Callable[[Any], JsonValue]

_NUMERAL = re.compile(r"-?\d+(?:\.\d+)?")
_DATE_FORMATS = (
    "%Y-%m-%d",
    "%Y%m%d",
    "%Y/%m/%d",
    "%m/%d/%Y",
    "%d/%m/%Y",
    "%d.%m.%Y",
    "%m%d",
    "%m-%d",
    "%m/%d",
)
_TIME_FORMATS = ("%H%M", "%H:%M:%S", "T%H:%M", "%H.%M")
_DATETIME_FORMATS = ("%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M")
_COUNTED_UNITS = {
    "seconds": units.SECOND,
    "minutes": units.MINUTE,
    "hours": units.HOUR,
    "days": units.DAY,
    "weeks": units.WEEK,
    "months": units.MONTH,
    "years": units.YEAR,
}


def _number(amount: float) -> int | float:
    rounded = float(f"{amount:.16g}" if amount % 1 == 0 else f"{amount:.13g}")
    return int(rounded) if rounded % 1 == 0 else rounded


def _iso_period(period: Period) -> str:
    first, last = period
    days, is_whole_months = (last - first).days + 1, first.day == 1 and last.day >= 28
    if days == 1:
        return first.isoformat()
    if days == 7:
        return f"{first:%G-W%V}"
    if is_whole_months:
        return first.isoformat()[: 7 if first.month == last.month else 4]
    return f"{first}/{last}"


def _iso_duration(length: Duration) -> str:
    minutes, seconds = divmod(length.seconds, 60)
    parts = [*divmod(length.months, 12), length.days, *divmod(minutes, 60), seconds]
    written = [f"{_number(part)}{unit}" if part else "" for part, unit in zip(parts, "YMDHMS", strict=True)]
    days, clock = "".join(written[:3]), "".join(written[3:])
    return f"P{days}" if days and not clock else f"P{days}T{clock or '0S'}"


def _counter(unit: int) -> _Writer:
    def count(length: Duration) -> JsonValue:
        rest = length.days * units.DAY + length.seconds
        if unit >= units.MONTH:
            return None if rest else _number(length.months * units.MONTH / unit)
        return None if length.months else _number(rest / unit)

    return count


def _day_writers(end: bool) -> dict[str, _Writer]:
    """Forms that can only name a day, and so give the first or the last of a month."""

    def fields(day: date) -> JsonValue:
        return {"year": day.year, "month": day.month, "day": day.day}

    def formatted(pattern: str) -> _Writer:
        return lambda period: period[end].strftime(pattern)

    edge = "last" if end else "first"
    writers = {f"{edge} {pattern}": formatted(pattern) for pattern in _DATE_FORMATS}
    return writers | {f"{edge} fields": lambda period: fields(period[end])}


def _moment_writer(pattern: str | None) -> _Writer:
    def write(value: datetime | Period) -> JsonValue:
        if isinstance(value, Period):
            return _iso_period(value)
        return value.strftime(pattern) if pattern else value.isoformat(timespec="seconds")

    return write


def _time_writer(pattern: str) -> _Writer:
    return lambda at: at.strftime(pattern)


def _money(money: Money) -> JsonValue:
    return {"amount": _number(money.amount), "currency": money.currency}


STYLES: dict[Kind, dict[str, _Writer]] = {
    "number": {"number": _number},
    "ordinal": {"number": _number},
    "digits": {"digits": str},
    "money": {
        "fields": _money,
        "amount": lambda money: _number(money.amount),
        "cents": lambda money: _number(money.amount * 100),
    },
    "duration": {"iso": _iso_duration, **{name: _counter(unit) for name, unit in _COUNTED_UNITS.items()}},
    "time": {
        "iso": lambda at: at.isoformat("seconds" if at.second else "minutes"),
        **{pattern: _time_writer(pattern) for pattern in _TIME_FORMATS},
        "unpadded": lambda at: f"{at.hour}:{at.minute:02}",
        "fields": lambda at: {"hour": at.hour, "minute": at.minute},
        "hundreds": lambda at: at.hour * 100 + at.minute,
        "hours": lambda at: _number(at.hour + at.minute / 60),
    },
    "date": {"iso": _iso_period, **_day_writers(end=False), **_day_writers(end=True)},
    "datetime": {"iso": _moment_writer(None)}
    | {pattern: _moment_writer(pattern) for pattern in _DATETIME_FORMATS},
    "spelled": {"upper": str.upper, "lower": str.lower, "capitalised": str.capitalize},
}


class Form(NamedTuple):
    """A kind of value and a way to write it. A number may be written into a text, such as "9F"."""

    kind: Kind
    style: str
    around: tuple[str, int, str] | None = None
    """The text before the number, the width that zeros pad it to, and the text after it."""

    def write(self, value: Value) -> JsonValue:
        """None where the form can't hold the value, as a count of hours can't hold a month."""
        written = STYLES[self.kind][self.style](value)
        if self.around is None or written is None:
            return written
        before, width, after = self.around
        return f"{before}{str(written).zfill(width)}{after}"


def default_form(kind: Kind) -> Form:
    return Form(kind, next(iter(STYLES[kind])))


def forms_giving(stored: JsonValue, kind: Kind, value: Value) -> Iterator[Form]:
    """The forms in which a value is written just as an example has it."""
    numerals = list(_NUMERAL.finditer(stored)) if isinstance(stored, str) else []
    for style, write in STYLES[kind].items():
        written = write(value)
        if written == stored and not isinstance(stored, bool):
            yield Form(kind, style)
        elif len(numerals) == 1 and isinstance(written, int | float) and float(numerals[0][0]) == written:
            numeral, text = numerals[0], str(stored)
            for width in {len(numeral[0]), len(numeral[0]) if numeral[0].startswith("0") else 0}:
                yield Form(kind, style, (text[: numeral.start()], width, text[numeral.end() :]))


def look_alike(written: JsonValue, stored: JsonValue) -> bool:
    """Whether two values are dates or times in one form. Four digits, or a number, could be anything."""
    if isinstance(written, dict) and isinstance(stored, dict):
        return written.keys() == stored.keys()
    if not isinstance(written, str) or not isinstance(stored, str) or len(stored) <= 4:
        return False
    shapes = {
        re.sub(r"\d", "0", re.sub(r"(?<=:\d\d)(Z|[+-]\d\d:\d\d)$", "Z", text)) for text in (written, stored)
    }
    return len(shapes) == 1
