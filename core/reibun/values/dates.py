"""Dates, alone and with a time of day."""

import calendar
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from reibun.tokens import Words
from reibun.values.calendar_fields import Fields, fields_of
from reibun.values.clock import is_now, times_on_clock
from reibun.values.durations import day_after, moment_after, nominal_seconds, read_duration, read_step
from reibun.values.language import WEEK, Role
from reibun.values.readings import Context, Direction, Duration, Period, Reading, direction_of
from reibun.values.terms import lexer_for, roles_of, terms_of

_SATURDAY = 5
_YEARS_TO_LEAP = 8
_FARTHEST_SHIFT = 2
"""Years, as in "the June after next"."""
_RECENT = timedelta(30)
"""Where nothing says which, a date that went by this lately is likelier than next year's."""
_NAMED_DAYS = ([Role.DAY], [Role.WEEKDAY], [Role.SHIFT, Role.WEEKDAY], [Role.COMING, Role.WEEKDAY])
_POINTERS = ("days_ahead", "weeks_ahead", "months_ahead", "years_ahead", "shift")


def read_date(words: Words, context: Context) -> Reading | None:
    step = read_step(words, context.language)
    return _day_by_step(step, context) if step else _named_date(words, context)


def read_datetime(words: Words, context: Context) -> Reading | None:
    """A moment, or only a date where no time is said."""
    step = read_step(words, context.language)
    if step and step.seconds:
        return Reading([moment_after(context.now(), step)], True, direction_of(step.seconds))
    is_year = len(words) == 1 and words[0].startswith(("19", "20")) and len(words[0]) == 4
    if not is_year and (times := times_on_clock(words, context)):
        return _nearest_moments(times, context)
    if step:
        return _day_by_step(step, context) if any(step) else Reading([context.now()], True)
    if is_now(words, context.language):
        return Reading([context.now()], True)
    return _named_date(words, context) or next(_dates_with_times(words, context), None)


def _day_by_step(step: Duration, context: Context) -> Reading:
    day = moment_after(context.now(), step).date()
    return Reading([Period(day, day)], True, direction_of(nominal_seconds(step)))


def _named_date(words: Words, context: Context) -> Reading | None:
    reading = _on_calendar(words, context)
    if reading or not lexer_for(context.language, "durations").may_have(Role.UNIT, words):
        return reading
    return next(_stepped_from_date(words, context), None) or _weeks_on(words, context)


def _dates_with_times(words: Words, context: Context) -> Iterator[Reading]:
    clock = lexer_for(context.language, "clock")
    may_have_hour = clock.may_have_number(words) or clock.may_have(Role.NAMED_HOUR, words)
    if not may_have_hour or read_duration(words, context):
        return
    for day_words, time_words in _divisions(words):
        if times_on_clock(time_words, context) and (reading := read_date(day_words, context)):
            # The evening of "at eight on Friday evening" belongs to the time.
            terms = terms_of(day_words, context.language, "clock")
            parts = [word for t in terms if t.role is Role.DAY_PART for word in day_words[t.first : t.last]]
            times = times_on_clock((*time_words, *parts), context)
            days = [period.first for period in _periods(reading) if period.first == period.last]
            if moments := [datetime.combine(day, at, context.zone) for day in days for at in times]:
                yield reading._replace(values=[*moments])


def _divisions(words: Words) -> Iterator[tuple[Words, Words]]:
    """Each way to cut a phrase in two, in either order, those with a long first part first."""
    for length in range(len(words) - 1, 0, -1):
        yield words[:length], words[length:]
        yield words[-length:], words[:-length]


def _nearest_moments(times: list[time], context: Context) -> Reading:
    now, way = context.now(), -1 if context.direction == "past" else 1
    today = [datetime.combine(now.date(), at, now.tzinfo) for at in times]
    return Reading([at + timedelta(way) if (at - now) * way < timedelta(0) else at for at in today], True)


def _stepped_from_date(words: Words, context: Context) -> Iterator[Reading]:
    """ "A week from Monday" and "Monday in a week"."""
    lexer = lexer_for(context.language, "durations")
    if not any(lexer.may_have(role, words) for role in (Role.LATER, Role.AGO, Role.RANGE)):
        return
    if Role.UNIT not in roles_of(terms_of(words, context.language, "durations")):
        return
    for start, rest in _divisions(words):
        step = read_step(rest, context.language)
        if step and not step.seconds and (reading := _on_calendar(start, context)):
            period = _periods(reading)[0]
            if period.first == period.last:
                day = day_after(period.first, step)
                yield Reading([Period(day, day)], reading.is_relative, direction_of(nominal_seconds(step)))


def _weeks_on(words: Words, context: Context) -> Reading | None:
    """ "A week on Friday" and "Friday week". "A week last Friday" counts back."""
    language = context.language
    unit = next((term for term in terms_of(words, language, "durations") if term.role is Role.UNIT), None)
    if not language.weeks_link or unit is None or unit.number % WEEK:
        return None
    trails = unit.last == len(words)
    if trails:
        start, weeks = words[: unit.first], ("1", *words[unit.first :])
    else:
        start, weeks = words[unit.last + (words[unit.last] == language.weeks_link) :], words[: unit.last]
    terms = terms_of(start, language, "calendar")
    # No word may be passed over between the two: "two weeks starting Friday" start on Friday.
    if roles_of(terms) not in _NAMED_DAYS or (terms[-1].last < len(start) if trails else terms[0].first):
        return None
    length, reading = read_duration(weeks, context), _on_calendar(start, context)
    if not (reading and length and isinstance(step := length.values[0], Duration)):
        return None
    days = -step.days if reading.direction == "past" else step.days
    day = _periods(reading)[0].first + timedelta(days)
    return Reading([Period(day, day)], reading.is_relative, direction_of(days))


def _periods(reading: Reading) -> list[Period]:
    return [value for value in reading.values if isinstance(value, Period)]


def _on_calendar(words: Words, context: Context) -> Reading | None:
    if not lexer_for(context.language, "calendar").may_know(words):
        return None
    options = fields_of(terms_of(words, context.language, "calendar"), context.language.month_first)
    ranked = [periods for fields in options if (periods := _place(fields, context))]
    if not ranked:
        return None
    fields = options[0]
    periods = [periods[0] for periods in ranked] + ranked[0][1:]
    if "edge" in fields:
        periods = [Period(period[fields["edge"]], period[fields["edge"]]) for period in periods]
    pointer = next((fields[name] for name in _POINTERS if name in fields), "coming" in fields)
    return Reading([*dict.fromkeys(periods)], "year" not in fields, direction_of(pointer))


def _place(fields: Fields, context: Context) -> list[Period]:
    today, said = context.today, fields.keys()
    if "days_ahead" in fields:
        day = today + timedelta(fields["days_ahead"])
        agrees = (
            fields.get("day", day.day) == day.day and fields.get("weekday", day.weekday()) == day.weekday()
        )
        return [Period(day, day)] if agrees and said <= {"days_ahead", "day", "month", "weekday"} else []
    if not said.isdisjoint(("year", "month", "day", "months_ahead", "years_ahead")):
        is_too_vague = "weekend" in said or "weeks_ahead" in said or ("weekday" in said and "day" not in said)
        return [] if is_too_vague else _by_number(fields, today, context.direction)
    monday = today - timedelta(today.weekday()) + timedelta(weeks=fields.get("weeks_ahead", 0))
    if "weekday" not in fields and "weekend" not in fields:
        return [Period(monday, monday + timedelta(6))] if "weeks_ahead" in fields else []
    first = monday + timedelta(fields.get("weekday", _SATURDAY))
    weeks = [0] if "weeks_ahead" in fields else _weeks_meant(fields, (first - today).days, context.direction)
    length = timedelta("weekday" not in fields)
    return [Period(first + timedelta(weeks=week), first + timedelta(weeks=week) + length) for week in weeks]


def _weeks_meant(fields: Fields, ahead: int, direction: Direction | None) -> list[int]:
    """The weeks, counted from this one, in which a weekday may be meant that is `ahead` days from today."""
    coming, past = int(ahead <= 0), -int(ahead >= 0)
    is_today = ahead == 0 or (ahead == -1 and "weekday" not in fields)
    match fields.get("shift"):
        case None if "coming" in fields:
            return [coming]
        case None if is_today:
            other = -1 if direction == "past" else 1
            return [other, 0] if "weekday" in fields else [0, other]
        case None:
            return {"future": [coming], "past": [past], None: [coming, past]}[direction]
        case 0:
            return [0] if is_today else [past, 0] if direction == "past" else [coming, 0]
        case -1:
            return [past, -1]
        case 1:
            return [1, coming]
    return [fields["shift"]]


def _by_number(fields: Fields, today: date, direction: Direction | None) -> list[Period]:
    year, month, day = fields.get("year"), fields.get("month"), fields.get("day")
    if year is not None and year < 100:
        year += 2000 if 2000 + year <= today.year + (0 if direction == "past" else 20) else 1900
    if "years_ahead" in fields:
        year = today.year + fields["years_ahead"]
    if "months_ahead" in fields:
        shifted = day_after(today, Duration(fields["months_ahead"], 0, 0))
        return [] if year or month else _existing([(shifted.year, shifted.month)], day)
    if year is not None:
        if month is None:
            return [Period(date(year, 1, 1), date(year, 12, 31))] if day is None else []
        return _existing([(year, month)], day)
    return _nearest(_recurring(today, month, day), fields, today, direction)


def _recurring(today: date, month: int | None, day: int | None) -> list[Period]:
    """A date without a year in the years around this one, or without a month in the months around."""
    if month is None:
        near = [day_after(today, Duration(step, 0, 0)) for step in range(-2, 3)]
        return _existing([(other.year, other.month) for other in near], day)
    reach = _YEARS_TO_LEAP if (month, day) == (2, 29) else _FARTHEST_SHIFT
    return _existing([(today.year + step, month) for step in range(-reach, reach + 1)], day)


def _nearest(periods: list[Period], fields: Fields, today: date, direction: Direction | None) -> list[Period]:
    """The next or the last of a recurring date, or both if nothing says which."""
    shift = fields.get("shift", int("coming" in fields))
    if shift > 0:
        return [period for period in periods if period.first > today][shift - 1 : shift]
    if shift < 0:
        return [period for period in periods[::-1] if period.last < today][-shift - 1 : -shift]
    coming = [period for period in periods if period.last >= today][:1]
    past = [period for period in periods if period.first <= today][-1:]
    on_weekday = [period for period in coming + past if period.first.weekday() == fields.get("weekday")]
    is_recent = "month" in fields and past and today - past[0].last <= _RECENT
    either = past + coming if is_recent else coming + past
    return on_weekday or {"future": coming, "past": past, None: either}[direction]


def _existing(months: list[tuple[int, int]], day: int | None) -> list[Period]:
    """That day of each month that has it, or the whole months."""
    periods = []
    for year, month in months:
        try:
            first, last = (1, calendar.monthrange(year, month)[1]) if day is None else (day, day)
            periods.append(Period(date(year, month, first), date(year, month, last)))
        except ValueError:
            continue
    return periods
