"""Times of day."""

import functools
from datetime import time
from typing import NamedTuple

from reibun.tokens import Words
from reibun.values.durations import moment_after, read_step
from reibun.values.language import HOUR, Language, Role
from reibun.values.numerals import Term
from reibun.values.readings import Context, Reading, direction_of
from reibun.values.terms import lexer_for, roles_of, terms_of, without

_MIDDLE_OF_DAY = 12.9
"""Where nothing else says, 7 to 11 are in the morning and 12 to 6 after it."""


class _Dial(NamedTuple):
    """An hour, and the seconds after or before it."""

    hour: float
    seconds: float = 0
    is_definite: bool = False


def read_time(words: Words, context: Context) -> Reading | None:
    if times := times_on_clock(words, context):
        return Reading([*times])
    if is_now(words, context.language):
        return Reading([context.now().time()], is_relative=True)
    step = read_step(words, context.language)
    if step is None or step.days or step.months:
        return None
    return Reading([moment_after(context.now(), step).time()], True, direction_of(step.seconds))


def is_now(words: Words, language: Language) -> bool:
    may_be = lexer_for(language, "clock").may_have(Role.NOW, words)
    return may_be and roles_of(terms_of(words, language, "clock")) == [Role.NOW]


def times_on_clock(words: Words, context: Context) -> list[time]:
    """One time, or both where the half of the day isn't said."""
    language = context.language
    if not lexer_for(language, "clock").may_know(words):
        return []
    terms = terms_of(words, language, "clock")
    day_part, numerals = None, 0
    for term in reversed(terms):
        numerals += term.text.isdecimal()
        day_part = term.number if term.role is Role.DAY_PART else day_part
    marks = (
        (":", ".", ",") if numerals > 1 else (":", ".", ",", "-")
    )  # "9-11" is a range, unlike "half-past 6"
    terms = tuple([term for term in terms if term.role is not Role.DAY_PART and term.text not in marks])
    dial = _counted_from_hour(terms, language) if terms else None
    if dial is None or not 0 <= dial.hour <= 24 or dial.hour % 1 or _is_length(words, language):
        return []
    if day_part is not None and dial.hour <= 12:
        early, late = dial.hour % 12, dial.hour % 12 + 12
        hours = [late if _hours_apart(late, day_part) < _hours_apart(early, day_part) else early]
    elif dial.is_definite or not 0 < dial.hour <= 12:
        hours = [dial.hour]
    else:
        hours = _likelier_first(dial.hour % 12, context.usual_hours or (_MIDDLE_OF_DAY,))
    return [_time_at(round(hour * 3600 + dial.seconds) % 86_400) for hour in hours]


def _time_at(second: int) -> time:
    return time(second // 3600, second // 60 % 60, second % 60)


@functools.lru_cache(maxsize=1024)
def _likelier_first(hour: float, usual: tuple[float, ...]) -> list[float]:
    """An hour of the morning and the same after noon."""
    return sorted(
        [hour, hour + 12], key=lambda h: -sum(1 / (1 + _hours_apart(h, other) ** 2) for other in usual)
    )


def _is_length(words: Words, language: Language) -> bool:
    """Whether the "hours" are those of "two hours", and not of "fourteen hundred hours"."""
    if not lexer_for(language, "durations").may_have(Role.UNIT, words):
        return False
    terms = without(terms_of(words, language, "durations"), Role.LATER, Role.AGO)
    return (
        roles_of(terms)[:2] == [Role.NUMBER, Role.UNIT] and terms[1].number == HOUR and terms[0].number < 100
    )


def _hours_apart(one: float, other: float) -> float:
    return min((one - other) % 24, (other - one) % 24)


def _counted_from_hour(terms: tuple[Term, ...], language: Language) -> _Dial | None:
    """ "Ten to three" and 三時十分前, or a plain time."""
    links = [at for at, term in enumerate(terms) if term.role is Role.PAST or term.role is Role.TO]
    if not links:
        return _plain(terms, language)
    link = links[-1]
    if link == 0:
        return _plain(terms[1:], language)
    if links[0] == 0:
        return _counted_from_hour(terms[1:], language)
    if link == len(terms) - 1:
        dial, minutes = _plain(terms[:2], language), _minutes(terms[2:-1])
    else:
        dial, minutes = _plain(terms[link + 1 :], language), _minutes(terms[:link])
    if dial is None or minutes is None:
        return None
    return dial._replace(seconds=dial.seconds + minutes * (60 if terms[link].role is Role.PAST else -60))


def _minutes(terms: tuple[Term, ...]) -> float | None:
    match roles_of(terms):
        case [Role.FRACTION]:
            return terms[0].number * 60
        case [Role.NUMBER, Role.UNIT] if terms[0].number < 60:
            return terms[0].number
        case [Role.NUMBER] if terms[0].number in range(5, 30, 5):  # "Two to four" is two times.
            return terms[0].number
    return None


def _plain(terms: tuple[Term, ...], language: Language) -> _Dial | None:
    numbers = [term for term in terms if term.role is Role.NUMBER]
    if numbers and (len(terms) == len(numbers) or roles_of(terms[len(numbers) :]) == [Role.OCLOCK]):
        groups = [number.digits for number in numbers if number.number % 1 == 0]
        return _digital(groups) if len(groups) == len(numbers) else None
    match roles_of(terms):
        case [Role.NAMED_HOUR]:
            return _Dial(terms[0].number, is_definite=True)
        case [Role.NUMBER, Role.NAMED_HOUR] | [Role.NUMBER, Role.OCLOCK, Role.NAMED_HOUR]:  # twelve noon
            return _Dial(terms[-1].number, is_definite=True) if terms[0].number == 12 else None
        case [Role.NUMBER, Role.OCLOCK, Role.FRACTION]:
            return _Dial(terms[0].number, terms[2].number * 3600)
        case [Role.FRACTION, Role.NUMBER] | [Role.FRACTION, Role.NUMBER, Role.OCLOCK]:
            return _Dial(terms[1].number, (terms[0].number - language.half_counts_to) * 3600)
        case [Role.NUMBER, Role.OCLOCK, Role.NUMBER] | [Role.NUMBER, Role.OCLOCK, Role.NUMBER, Role.UNIT]:
            return _digital([numbers[0].digits, numbers[1].digits.zfill(2)])
    return None


def _digital(groups: list[str]) -> _Dial | None:
    """Hours, minutes and seconds as a digital clock shows them, from "9:05", "nine oh five" or "0905"."""
    fields: list[str] = []
    for group in groups:
        if fields and fields[-1] == "0" and len(group) != 2:
            fields[-1] += group
        else:
            fields.append(group)
    is_military = len(fields) == 1 and len(fields[0]) in (3, 4)
    hour, *rest = (fields[0][:-2], fields[0][-2:]) if is_military else fields
    if len(hour) > 2 or len(rest) > 2:
        return None
    seconds, unit = 0, 60
    for field in rest:
        if len(field) != 2 or int(field) > 59:
            return None
        seconds, unit = seconds + int(field) * unit, 1
    return _Dial(int(hour), seconds, hour.startswith("0"))
