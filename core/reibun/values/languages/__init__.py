"""The languages whose values can be read. To add one, write its tables and name it here."""

import dataclasses
import functools

from reibun.values.language import Language
from reibun.values.languages import de, en, ja

_LANGUAGES = {"de": de.LANGUAGE, "en": en.LANGUAGE, "ja": ja.LANGUAGE}
_NUMERALS_ONLY = Language("und", {}, {}, {}, {}, {}, {}, {}, {}, decimal_mark=None)
_DAY_FIRST_REGIONS = {"au", "gb", "hk", "ie", "in", "ng", "nz", "sg", "uk", "za"}


@functools.cache
def language_for(tag: str) -> Language:
    """The tables for a BCP 47 tag. In a language without any, only numerals and symbols are read."""
    code, *subtags = tag.replace("_", "-").lower().split("-")
    language = _LANGUAGES.get(code, _NUMERALS_ONLY)
    if code == "en" and _DAY_FIRST_REGIONS.intersection(subtags):
        return dataclasses.replace(language, month_first=False)
    if code == "de" and "ch" in subtags:
        return dataclasses.replace(language, decimal_mark=".")
    return language
