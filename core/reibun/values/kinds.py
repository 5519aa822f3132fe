"""Which kind of value a label has, where its examples give phrases and no values."""

from collections.abc import Sequence

from reibun.entities import Kind
from reibun.tokens import Words
from reibun.values.language import Language, Role
from reibun.values.readers import read
from reibun.values.readings import Context
from reibun.values.terms import roles_of, terms_of, vocabulary

KINDS: tuple[Kind, ...] = ("number", "money", "duration", "time", "date", "datetime", "digits", "spelled")
"""The kinds that are inferred. Of two that fit as well, the earlier wins."""

_READABLE_SHARE = 0.6
_TELLING_SHARE = 0.15
"""A bare "7" could be nearly anything, so some of the phrases must say what they are."""
_CODE_LENGTH = 4
_SPELLED_LENGTH = 3
_NAMES: dict[Kind, str] = {
    "digits": "account card code digits extension flight id isbn order phone pin plz postcode ref reference"
    " serial tel telephone ticket tracking zip zipcode",
    "time": "time uhrzeit 時刻",
    "date": "date datum 日付",
    "number": "age amount count price quantity size total year",
}
_TEXT_NAMES = frozenset(("album", "movie", "song", "title", "track", "version"))


def kind_of(phrases: Sequence[Words], name: frozenset[str], context: Context) -> Kind | None:
    """The kind that reads most of the phrases, if one reads enough of them."""
    needed = max(_READABLE_SHARE * len(phrases), 1)
    phrases = [words for words in phrases if _may_be_value(words, context.language)]
    if len(phrases) < needed or name & _TEXT_NAMES:
        return None
    named = [kind for kind, words in _NAMES.items() if not name.isdisjoint(words.split())][-1:]
    if named == ["digits"] and all(len("".join(words)) < 3 or not words[0].isdecimal() for words in phrases):
        named = []  # Two tickets, and not ticket 204.
    counts: dict[Kind, int] = {}
    for kind in (*named, *KINDS):
        readable = [words for words in phrases if _is_evidence(words, kind, context)]
        telling = sum(not _is_bare(words, context.language) for words in readable)
        if kind in ("number", "digits", *named) or telling >= _TELLING_SHARE * len(phrases):
            counts[kind] = len(readable)
    best = max(counts, key=counts.__getitem__)
    if counts[best] < needed:
        return None
    if best in ("number", "digits") and best not in named:
        return "digits" if _are_codes(phrases, context) else "number" if counts["number"] >= needed else None
    return best


def unknown_words(words: Words, language: Language) -> frozenset[str]:
    """The words that no reader knows."""
    known = vocabulary(language)
    return frozenset(word for word in words if word not in known and word.isalpha())


def _may_be_value(words: Words, language: Language) -> bool:
    known = vocabulary(language)
    unknown = [word for word in words if word not in known and len(word) > 1 and not word[0].isdecimal()]
    if unknown and language.compounds:
        return Role.UNKNOWN not in roles_of(terms_of(tuple(unknown), language, "counts"))
    return not unknown


def _is_evidence(words: Words, kind: Kind, context: Context) -> bool:
    """Not a lone month, which may be a person's name, nor a letter or two."""
    if kind in ("date", "datetime") and roles_of(terms_of(words, context.language, "calendar")) == [
        Role.MONTH
    ]:
        return False
    reading = read(words, kind, context)
    if reading and kind == "spelled":
        return sum(map(str.isalpha, str(reading.values[0]))) >= _SPELLED_LENGTH
    return reading is not None


def _is_bare(words: Words, language: Language) -> bool:
    terms = terms_of(words, language, "counts")
    return roles_of(terms) in ([Role.NUMBER], [Role.ORDINAL]) or all(word[0].isdecimal() for word in words)


def _are_codes(phrases: Sequence[Words], context: Context) -> bool:
    """Whether digits are names and not amounts: no numbers at all, or all long and none of them round."""
    readings = [(words, read(words, "digits", context)) for words in phrases]
    digits = {words: str(reading.values[0]) for words, reading in readings if reading}
    if len(digits) < _READABLE_SHARE * len(phrases):
        return False
    no_numbers = sum(len(text) > 2 and not read(words, "number", context) for words, text in digits.items())
    if no_numbers >= _TELLING_SHARE * len(phrases):
        return True
    are_written = all(word.isdecimal() for words in digits for word in words)
    return are_written and all(
        len(text) >= _CODE_LENGTH and not text.endswith("00") for text in digits.values()
    )
