"""Misspelt words in a value, such as "tommorow"."""

import functools

from reibun.spelling import Spellings
from reibun.tokens import Words
from reibun.values.language import Language
from reibun.values.terms import vocabulary


def corrected(words: Words, language: Language) -> Words:
    """The phrase with its safe misspellings corrected, or no words if it has none."""
    return next(iter(_spellings(language).respellings(words)), ())


@functools.cache
def _spellings(language: Language) -> Spellings:
    return Spellings(language.code, vocabulary(language))
