"""Classes of words that can stand in for each other in a value."""

import functools
from collections.abc import Iterator

from reibun.tokens import words_of
from reibun.values.language import Language, Role, Table
from reibun.values.languages import language_for

NUMBER, ORDINAL, MONTH, WEEKDAY, DAY, UNIT, DAY_PART, CURRENCY = range(1, 9)
WORD_CLASSES = 9

# Words of the tables that are far more often something else.
_ORDINARY = {"en": "am sat sun wed mar now h won buck couple pair", "de": "h jetzt"}


def word_class(word: str, language: str) -> int:
    """The class of one token in normal form, or 0. Numerals such as "12" have none."""
    return word_classes(language).get(word, 0)


@functools.cache
def word_classes(tag: str) -> dict[str, int]:
    language = language_for(tag)
    classes = {word: number for number, table, role in _sources(language) for word in _words(table, role)}
    if language.code == "ja":
        # Its words are several tokens long, so the characters that tell them apart stand for them.
        classes |= dict.fromkeys("火水木金土", WEEKDAY) | dict.fromkeys("時分秒日週月年", UNIT)
        classes |= dict.fromkeys("今明昨来", DAY)
    for ordinary in _ORDINARY.get(language.code, "").split():
        classes.pop(ordinary, None)
    return classes


def _sources(language: Language) -> list[tuple[int, Table, Role]]:
    """Where a word is in several, the last one counts."""
    return [
        (CURRENCY, language.money, Role.CURRENCY),
        (UNIT, language.durations, Role.UNIT),
        (DAY_PART, language.clock, Role.DAY_PART),
        (DAY_PART, language.clock, Role.NAMED_HOUR),
        (DAY, language.calendar, Role.DAY),
        (WEEKDAY, language.calendar, Role.WEEKDAY),
        (MONTH, language.calendar, Role.MONTH),
        (ORDINAL, language.common, Role.ORDINAL),
        (NUMBER, language.common, Role.SCALE),
        (NUMBER, language.common, Role.NUMBER),
    ]


def _words(table: Table, role: Role) -> Iterator[str]:
    for phrases in table.get(role, ()):
        for words in map(words_of, phrases.split("|")):
            if len(words) == 1:
                yield words[0]
