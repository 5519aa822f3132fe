"""How far a value reaches on both sides of a linking word, in running text."""

import functools
from typing import NamedTuple

from reibun.entities import Kind
from reibun.tokens import Words
from reibun.values.language import Language, Role
from reibun.values.languages import language_for
from reibun.values.readers import read
from reibun.values.readings import ANY_TIME, Context
from reibun.values.terms import Section, lexer_for, terms_of, vocabulary

_REACH = 6


class _Shape(NamedTuple):
    """The roles of the terms just before the link, and those that may end the value after it."""

    kind: Kind
    marks: tuple[Role, ...]
    """The link or one of the two words before it has one of these roles."""
    before: Section
    leads: tuple[tuple[Role, ...], ...]
    after: Section
    ends: tuple[Role, ...]


_LENGTHS = ((Role.NUMBER, Role.UNIT), (Role.ARTICLE, Role.UNIT))
_SUMS = ((Role.NUMBER, Role.CURRENCY), (Role.ARTICLE, Role.CURRENCY), (Role.CURRENCY, Role.NUMBER))
_MINUTES = ((Role.NUMBER, Role.UNIT), (Role.FRACTION,), (Role.NUMBER,))
_DAYS = (Role.WEEKDAY, Role.DAY, Role.MONTH, Role.ORDINAL)
_SHAPES = (
    _Shape("duration", (Role.UNIT,), "durations", _LENGTHS, "durations", (Role.UNIT, Role.FRACTION)),
    _Shape("money", (Role.CURRENCY,), "money", _SUMS, "money", (Role.CENT,)),
    _Shape("date", (Role.UNIT,), "durations", _LENGTHS, "calendar", _DAYS),
    _Shape("time", (Role.PAST, Role.TO), "clock", _MINUTES, "clock", (Role.NUMBER, Role.NAMED_HOUR)),
)
_LAST_BEFORE_LINK = (Role.NUMBER, Role.SCALE, Role.FRACTION, Role.UNIT, Role.CURRENCY)


def value_across(words: Words, link: int, language: str) -> range:
    """The tokens of one value that has the word at `link` inside it, or none.

    "Two hours and ten minutes" and "a week from Friday" are one value each. "Ten to six" may be two.
    """
    if not 0 < link < len(words) - 1:
        return range(0)
    if not words[link - 1].isdecimal() and words[link - 1] not in _last_words(language):
        return range(0)
    tables = language_for(language)
    start, end = (
        link - _known_run(words[max(link - _REACH, 0) : link][::-1], tables),
        link + 1 + _known_run(words[link + 1 : link + 1 + _REACH], tables),
    )
    near, link = words[start:end], link - start
    first, last = _number_across(near, link, tables) or _shape_across(near, link, tables) or (0, 0)
    return range(start + first, start + last)


def _known_run(words: Words, language: Language) -> int:
    """How many of the first words may be part of a value."""
    known = vocabulary(language)
    if language.compounds:
        return len(words)
    return next(
        (at for at, word in enumerate(words) if word not in known and not word[0].isdecimal()), len(words)
    )


def _number_across(words: Words, link: int, language: Language) -> tuple[int, int] | None:
    lexer, word = lexer_for(language, "counts"), words[link : link + 1]
    if not (lexer.may_have(Role.AND, word) or lexer.may_have(Role.POINT, word)):
        return None
    for term in terms_of(words, language, "counts"):
        if term.role in (Role.NUMBER, Role.ORDINAL) and term.first < link < term.last - 1:
            return term.first, term.last
    return None


def _shape_across(words: Words, link: int, language: Language) -> tuple[int, int] | None:
    """The shortest that can be read, so that it takes nothing from what follows."""
    role = _role(words[link : link + 1], language)
    for shape in _SHAPES:
        lexer = lexer_for(language, shape.before)
        if not any(lexer.may_have(mark, words[max(link - 2, 0) : link + 1]) for mark in shape.marks):
            continue
        before = terms_of(words[:link], language, shape.before)
        roles = tuple([term.role for term in before[-2:]])
        lead = next((lead for lead in shape.leads if roles[-len(lead) :] == lead), None)
        if lead is None or (lead == (Role.NUMBER,) and role is not Role.PAST):
            continue
        first = before[-len(lead)].first
        if shape.kind == "date" and _role(words[first - 1 : first], language) is Role.RANGE:
            continue  # "For a week from Friday" may be a length and its start.
        # Any count of days or hours reads alike, so one answer serves for all.
        is_counted = lead == (Role.NUMBER, Role.UNIT) and shape.kind != "time"
        count, rest = (("2",), before[-1].first) if is_counted else ((), first)
        for term in terms_of(words[link + 1 :], language, shape.after):
            if term.role is Role.UNKNOWN:
                break
            last = link + 1 + term.last
            if term.role in shape.ends and _can_read((*count, *words[rest:last]), shape.kind, language):
                return first, last
    return None


@functools.lru_cache(maxsize=1 << 10)
def _can_read(words: Words, kind: Kind, language: Language) -> bool:
    return read(words, kind, Context(language, ANY_TIME)) is not None


def _role(words: Words, language: Language) -> Role | None:
    return lexer_for(language, "clock").entries.get(words, (None, 0))[0]


@functools.cache
def _last_words(language: str) -> frozenset[str]:
    sections: tuple[Section, ...] = ("durations", "money")
    return frozenset(
        words[-1]
        for section in sections
        for words, (role, _) in lexer_for(language_for(language), section).entries.items()
        if role in _LAST_BEFORE_LINK
    )
