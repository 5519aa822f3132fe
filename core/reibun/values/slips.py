"""Misspelt words in a value, such as "tommorow" and "Fri Friday"."""

import functools
from itertools import pairwise

from reibun.spelling import Spellings
from reibun.tokens import Words
from reibun.values.classes import NUMBER, word_class
from reibun.values.language import Language
from reibun.values.terms import vocabulary


def corrected(words: Words, language: Language) -> Words:
    """The phrase without false starts or with safe misspellings corrected, or no words if it has neither."""
    whole = tuple(
        [word for word, after in pairwise((*words, "")) if not _is_false_start(word, after, language)]
    )
    return whole if whole != words else next(iter(_spellings(language).respellings(words)), ())


def _is_false_start(word: str, after: str, language: Language) -> bool:
    """Not a number: "seven seventy" is two."""
    is_start = 2 < len(word) < len(after) and after.startswith(word) and word.isalpha()
    return is_start and word_class(word, language.code) != NUMBER


@functools.cache
def _spellings(language: Language) -> Spellings:
    return Spellings(language.code, vocabulary(language))
