"""A phrase with its value left blank: "from four o'clock" and "from half past two" are both "from #"."""

from reibun.entities import Kind
from reibun.tokens import Words
from reibun.values.language import Language, Role
from reibun.values.readers import read
from reibun.values.readings import ANY_TIME, Context
from reibun.values.terms import Section, lexer_for, terms_of

NUMBER, _DURATION, _DATE = BLANKS = ("<number>", "<duration>", "<date>")

_READINGS: tuple[tuple[Kind, Section, str], ...] = (
    ("duration", "durations", _DURATION),
    ("time", "clock", NUMBER),
    ("date", "calendar", _DATE),
)
_NUMBERS = (Role.NUMBER, Role.ORDINAL)
_CORE = (
    *(*_NUMBERS, Role.ARTICLE, Role.FRACTION, Role.UNIT, Role.OCLOCK, Role.NAMED_HOUR),
    *(Role.MONTH, Role.WEEKDAY, Role.WEEKEND, Role.DAY, Role.FIELD),
)


def outline(words: Words, language: Language) -> Words:
    for kind, section, blank in _READINGS:
        core = [term for term in terms_of(words, language, section) if term.role in _CORE]
        if core and read(words, kind, Context(language, ANY_TIME)):
            return (*words[: core[0].first], blank, *words[core[-1].last :])
    for term in reversed(terms_of(words, language, "counts")):
        if term.role in _NUMBERS:
            words = (*words[: term.first], NUMBER, *words[term.last :])
    return words


def is_light(word: str, language: Language) -> bool:
    """Whether a token is an article, a preposition, a particle or a filler."""
    role, _ = lexer_for(language, "digits").entries.get((word,), (None, 0))
    return role in (Role.IGNORED, Role.RANGE, Role.ARTICLE, Role.SEPARATOR) or "ぁ" <= word <= "ん"
