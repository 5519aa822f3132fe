"""Lengths of time, and steps of such a length from another time."""

import calendar
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta

from reibun.tokens import Words
from reibun.values.language import DAY, MONTH, Language, Role
from reibun.values.numerals import Term
from reibun.values.readings import Context, Duration, Reading
from reibun.values.terms import lexer_for, roles_of, terms_of, without

_SIGNS = {Role.LATER: 1, Role.AGO: -1}


def read_duration(words: Words, context: Context) -> Reading | None:
    if not lexer_for(context.language, "durations").may_have(Role.UNIT, words):
        return None
    length = _length(without(terms_of(words, context.language, "durations"), Role.LATER))
    return Reading([length]) if length else None


def read_step(words: Words, language: Language) -> Duration | None:
    """ "In an hour", "three days ago" or the "a week from" of "a week from Monday", with its sign."""
    lexer = lexer_for(language, "durations")
    if not lexer.may_have(Role.UNIT, words) or not lexer.may_know(words):
        return None
    signs = {1} if lexer.entries.get(words[-1:]) == (Role.RANGE, 1) else set()
    amounts = []
    for term in terms_of(words, language, "durations"):
        if term.role in _SIGNS:
            signs.add(_SIGNS[term.role])
        else:
            amounts.append(term)
    length = _length(amounts) if len(signs) == 1 else None
    if length is None or 1 in signs:
        return length
    return Duration(-length.months, -length.days, -length.seconds)


def nominal_seconds(length: Duration) -> float:
    return length.months * MONTH + length.days * DAY + length.seconds


def day_after(day: date, step: Duration) -> date:
    if not step.months:
        return day + timedelta(step.days)
    year, month = divmod(day.year * 12 + day.month - 1 + step.months, 12)
    day_of_month = min(day.day, calendar.monthrange(year, month + 1)[1])
    return date(year, month + 1, day_of_month) + timedelta(step.days)


def moment_after(moment: datetime, step: Duration) -> datetime:
    """Days keep the time on the clock, and hours really pass, even where the clocks change between."""
    moved = datetime.combine(day_after(moment.date(), step), moment.timetz())
    return (moved.astimezone(UTC) + timedelta(seconds=step.seconds)).astimezone(moment.tzinfo)


def _length(terms: Sequence[Term]) -> Duration | None:
    counts = _counts(
        [term for term in terms if term.role is not Role.AND and term.text not in ("-", ",", ".")]
    )
    if not counts:
        return None
    in_months = in_days = seconds = 0.0
    for unit, count in counts.items():
        if unit >= MONTH:
            in_months += count * unit
        elif unit >= DAY:
            in_days += count * unit
        else:
            seconds += count * unit
    months, part_of_month = divmod(in_months, MONTH)
    days, part_of_day = divmod(part_of_month + in_days, DAY)
    return Duration(int(months), int(days), round(part_of_day + seconds, 3))


def _counts(terms: list[Term]) -> dict[float, float] | None:
    """How many of each unit there are. Units must come from the largest down."""
    counts: dict[float, float] = {}
    pending: list[Term] = []
    for term in terms:
        if term.role is not Role.UNIT:
            pending.append(term)
            continue
        count = _count(tuple(pending))
        if count is None or (counts and term.number >= min(counts)):
            return None
        counts[term.number], pending = count, []
    if not pending:
        return counts
    match roles_of(tuple(pending)):
        case [Role.FRACTION] if counts:  # an hour and a half
            return counts | {min(counts): counts[min(counts)] + pending[0].number}
        case [Role.NUMBER] if list(counts) == [3600] and pending[0].number < 60:  # one hour thirty
            return counts | {60: pending[0].number}
    return None


def _count(terms: tuple[Term, ...]) -> float | None:
    match roles_of(terms):
        case [Role.ARTICLE]:
            return 1
        case [Role.NUMBER | Role.FRACTION] | [Role.FRACTION, Role.ARTICLE]:
            return terms[0].number
        case [Role.ARTICLE, Role.NUMBER]:  # a ten-minute break
            return terms[1].number
    return None
