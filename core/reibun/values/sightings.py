"""The stretches of running text that can be read as a value of some kind."""

import functools
import string
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from reibun.entities import Kind
from reibun.tokens import Words, is_unspaced
from reibun.values.language import Language, Role
from reibun.values.numerals import Term
from reibun.values.readers import read
from reibun.values.readings import ANY_TIME, Context
from reibun.values.terms import Section, lexer_for, roles_of, terms_of, vocabulary

STRINGS = ("digits", "spelled")
_SECTIONS: dict[Kind, tuple[Section, ...]] = {
    "number": ("counts",),
    "money": ("money",),
    "duration": ("durations",),
    "time": ("clock",),
    "date": ("calendar", "durations"),
    "digits": ("digits",),
    "spelled": ("letters",),
}
_LINKING = (Role.IGNORED, Role.RANGE, Role.ARTICLE, Role.AND, Role.LATER, Role.TO, Role.PAST, Role.AS_IN)
_LONGEST_VALUE = 12
_TRIED_STRINGS = 3
_INNER_WORDS = frozenset(("of", "the", "in", "a", "and", "-", "'s", "der", "und", "の", "("))
"""Readers pass over more than these, but "two at ten" is no time."""
_IN_STRINGS = frozenset((",", "、", "・", "ー", "(", ")", "dash"))


class Sighting(NamedTuple):
    first: int
    last: int
    kind: Kind
    length: int
    """Of a string of digits or letters."""


def can_be_sighted(kind: Kind) -> bool:
    return kind in _SECTIONS


def sightings_in(
    words: Words, kinds: tuple[Kind, ...], language: Language, longest: int
) -> Iterator[Sighting]:
    """For each kind, the longest stretches, within runs of at most `longest` words that values may have."""
    if _core_words(kinds, language).isdisjoint(words) and "".join(words).isalpha() and not language.compounds:
        return
    known, start = vocabulary(language), 0
    are_parts = [word in known or _may_be_part(word, language) for word in words]
    for at in _spelling_words(words, language) if "spelled" in kinds else ():
        are_parts[at] = True
    for is_known, group in groupby(are_parts):
        run = words[start : start + len(list(group))]
        if is_known and len(run) <= longest:
            for first, last, kind, length in _sightings_in_run(run, kinds, language):
                yield Sighting(start + first, start + last, kind, length)
        start += len(run)


@functools.cache
def _core_words(kinds: tuple[Kind, ...], language: Language) -> frozenset[str]:
    """A value without numerals or marks has one of these."""
    lexers = [lexer_for(language, section) for kind in kinds for section in _SECTIONS[kind]]
    letters = string.ascii_lowercase if "spelled" in kinds else ""
    cores = (words for lexer in lexers for words, (role, _) in lexer.entries.items() if role not in _LINKING)
    return frozenset((*letters, *(max(words, key=len) for words in cores)))


def _spelling_words(words: Words, language: Language) -> Iterator[int]:
    """The places of the likes of "freddie" in "f for freddie"."""
    entries = lexer_for(language, "letters").entries
    for at in (at for at, word in enumerate(words) if len(word) == 1):
        for after in (at + 2, at + 3):
            role, _ = entries.get(words[at + 1 : after], (None, 0))
            if role is Role.AS_IN and after < len(words) and words[after][0] == words[at]:
                yield after


def _may_be_part(word: str, language: Language) -> bool:
    if word[0].isdecimal() or (len(word) == 1 and word.isascii()):
        return True
    return language.compounds and lexer_for(language, "counts").may_know((word,))


@functools.lru_cache(maxsize=1 << 12)
def _sightings_in_run(run: Words, kinds: tuple[Kind, ...], language: Language) -> list[Sighting]:
    found = []
    for kind in kinds:
        first = 0
        while first < len(run):
            sighting = _longest_from(run, first, kind, language)
            found += [sighting] if sighting else []
            first = sighting.last if sighting else first + 1
    return found


def _longest_from(run: Words, first: int, kind: Kind, language: Language) -> Sighting | None:
    rest = run[first:] if kind in STRINGS else run[first : first + _LONGEST_VALUE]
    if kind == "spelled" and not any(map(str.isalpha, rest)):
        return None
    context = Context(language, ANY_TIME)
    ends = {end for section in _SECTIONS[kind] for end in _ends(rest, kind, section, language)}
    for end in sorted(ends, reverse=True)[: _TRIED_STRINGS if kind in STRINGS else None]:
        if (reading := read(rest[:end], kind, context)) and _is_distinct(rest[:end], kind, language):
            start = first - (kind == "digits" and run[first - 1 : first] == ("+",))
            return Sighting(start, first + end, kind, len(str(reading.values[0])) if kind in STRINGS else 0)
    return None


def _ends(words: Words, kind: Kind, section: Section, language: Language) -> Iterator[int]:
    """Where a value that starts with the first word may end: after each term, up to a word that parts two."""
    lexer = lexer_for(language, section)
    for at, term in enumerate(lexer.look_up(words) if kind == "spelled" or lexer.may_know(words[:1]) else ()):
        word = words[term.first]
        if term.role in (Role.IGNORED, Role.SEPARATOR):
            if not at or not _may_stand_inside(term, word, kind, language):
                return
        elif _parts_values(term, word, kind):
            return
        elif term.role is not Role.AND:
            yield term.last


def _parts_values(term: Term, word: str, kind: Kind) -> bool:
    """ "Ten to six" may be two times. A spelling may have any word, after "as in"."""
    return term.role is Role.RANGE or word == "to" or (term.role is Role.UNKNOWN and kind != "spelled")


def _may_stand_inside(term: Term, word: str, kind: Kind, language: Language) -> bool:
    if word in _INNER_WORDS or (kind in STRINGS and word in _IN_STRINGS):
        return True
    return term.role is Role.SEPARATOR and word in (":", ".", "/", language.decimal_mark)


def _is_distinct(words: Words, kind: Kind, language: Language) -> bool:
    """Not the "two twelve" of "two twelve inch pizzas", nor "are you" as two letters."""
    roles = roles_of(terms_of(words, language, _SECTIONS[kind][0]))
    if kind == "number":
        return roles in ([Role.NUMBER], [Role.ORDINAL])
    if kind == "money":
        return Role.CURRENCY in roles or Role.CENT in roles
    if kind == "spelled":
        letters = sum(len(word) == 1 and word.isalpha() for word in words)
        is_kana = Role.LETTER in roles and is_unspaced(words[0])
        return Role.AS_IN in roles or is_kana or 2 * letters >= len(words) - words.count(",")
    return True
