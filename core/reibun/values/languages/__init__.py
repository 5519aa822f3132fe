"""The languages whose values can be read. To add one, write its tables and name it here."""

import functools

from reibun.values.language import Language
from reibun.values.languages import de, en, ja

_LANGUAGES = {"de": de.LANGUAGE, "en": en.LANGUAGE, "ja": ja.LANGUAGE}
_NUMERALS_ONLY = Language({}, {}, {}, {}, {}, {}, {}, {})


@functools.cache
def language_for(tag: str) -> Language:
    """The tables for a BCP 47 tag. In a language without any, only numerals and symbols are read."""
    return _LANGUAGES.get(tag.replace("_", "-").partition("-")[0].lower(), _NUMERALS_ONLY)
