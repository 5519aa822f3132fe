"""What a phrase says of a date, before it is placed on the calendar."""

from dataclasses import replace

from reibun.values import language as units
from reibun.values.language import Role
from reibun.values.numerals import Term

_SPOKEN_YEARS = range(1900, 2200)
_FIELD_NAMES = {units.YEAR: "year", units.MONTH: "month", units.DAY: "day"}
_TERM_NAMES = {
    Role.MONTH: "month",
    Role.ORDINAL: "day",
    Role.WEEKDAY: "weekday",
    Role.WEEKEND: "weekend",
    Role.DAY: "days_ahead",
    Role.SHIFT: "shift",
    Role.COMING: "coming",
    Role.EDGE: "edge",
}
_LEADING = (Role.ERA, Role.NUMBER, Role.SHIFT, Role.COMING, Role.EDGE, Role.FIELD)
"""The roles that may start a field of several terms."""
_SHIFT_NAMES = {units.WEEK: "weeks_ahead", units.MONTH: "months_ahead", units.YEAR: "years_ahead"}

Fields = dict[str, int]
"""By the names above. A `shift` is a "last", "this" or "next" that has no unit of its own."""


def fields_of(terms: tuple[Term, ...], month_first: bool) -> list[Fields]:
    """Each way to read the terms: two for 3/4, and none for what is no date."""
    row = _with_spoken_year(list(terms))
    fields: Fields = {}
    loose: list[Term] = []
    while row:
        if row[0].role in (Role.NUMBER, Role.SEPARATOR) and not _is_counted(row):
            loose.append(row.pop(0))
            continue
        name, number, length = _named(row)
        if name is None or name in fields:
            return []
        fields[name] = int(number)
        del row[:length]
    if not loose:
        return [fields] if fields else []
    is_cardinal = all(term.role is Role.NUMBER or term.text == "," for term in loose)
    if is_cardinal and "month" not in fields and not fields.keys().isdisjoint(("weekday", "days_ahead")):
        return []  # The ten of "ten on Friday" is an hour.
    options = _loose_numbers(loose, month_first, has_month="month" in fields)
    return [fields | option for option in options if fields.keys().isdisjoint(option) and fields | option]


def _is_counted(row: list[Term]) -> bool:
    return row[0].role is Role.NUMBER and len(row) > 1 and row[1].role is Role.FIELD


def _named(row: list[Term]) -> tuple[str | None, float, int]:
    """The field that the row starts with, its number and how many terms it takes."""
    term = row[0]
    if len(row) == 1 or term.role not in _LEADING:
        return _TERM_NAMES.get(term.role), term.number, 1
    match [term.role for term in row[:3]]:
        case [Role.ERA, Role.NUMBER, Role.FIELD]:
            return "year", term.number + row[1].number, 3
        case [Role.NUMBER, Role.FIELD, *_]:
            return _FIELD_NAMES[int(row[1].number)], term.number, 2
        case [Role.SHIFT | Role.COMING, Role.UNIT | Role.FIELD, *_]:
            return _SHIFT_NAMES.get(int(row[1].number)), term.number + (term.role is Role.COMING), 2
        case [Role.EDGE, Role.UNIT, *_]:
            row[1:2] = [replace(term, role=Role.SHIFT, number=0), row[1]]
        case [Role.FIELD, Role.EDGE, *_]:
            return _SHIFT_NAMES.get(int(term.number)), 0, 1
    return _TERM_NAMES.get(term.role), term.number, 1


def _with_spoken_year(row: list[Term]) -> list[Term]:
    """Make one number of "nineteen oh five" or 二〇二五."""
    if len([term for term in row if term.role is Role.NUMBER and not term.text]) < 2:
        return row
    for last in range(len(row), 1, -1):
        for first in range(last - 2, max(last - 5, -1), -1):
            run = row[first:last]
            if all(term.role is Role.NUMBER and not term.text for term in run):
                digits = "".join(term.digits for term in run)
                if int(digits) in _SPOKEN_YEARS:
                    return [*row[:first], replace(run[0], number=int(digits), text=digits), *row[last:]]
    return row


def _loose_numbers(loose: list[Term], month_first: bool, has_month: bool) -> list[Fields]:
    if len(loose) == 1 and loose[0].role is Role.NUMBER and len(loose[0].digits) <= 2:
        return [{"day": int(loose[0].number)}]
    numbers = [term for term in loose if term.role is Role.NUMBER]
    years = [int(term.number) for term in numbers if len(term.digits) == 4]
    small = [int(term.number) for term in numbers if len(term.digits) <= 2]
    if len(years) > 1 or len(years) + len(small) < len(numbers) or any(term.text == ":" for term in loose):
        return []
    year = {"year": years[0]} if years else {}
    if len(small) < 2:
        name = "month" if years and not has_month else "day"
        return [year | {name: small[0]} if small else year]
    if len(small) == 3 and not years:
        year = {"year": small.pop()}
    if len(small) > 2 or not any(term.text in ("/", ".", "-") for term in loose):
        return []
    orders = [{"month": small[0], "day": small[1]}, {"month": small[1], "day": small[0]}]
    if len(numbers[0].digits) == 4:
        return [year | orders[0]]
    if not month_first:
        # Nobody writes the month first with points between.
        orders = orders[:0:-1] if any(term.text == "." for term in loose) else orders[::-1]
    return [year | order for order in orders]
