"""Which kind of value a label has, where its examples give phrases and no values."""

from collections.abc import Sequence

from reibun.entities import Kind
from reibun.tokens import Words
from reibun.values.classes import DAY_PART, word_class
from reibun.values.language import Language, Role
from reibun.values.readers import read
from reibun.values.readings import Context
from reibun.values.terms import roles_of, terms_of, vocabulary

KINDS: tuple[Kind, ...] = ("number", "money", "duration", "time", "date", "datetime", "digits", "spelled")
"""The kinds that are inferred. Of two that fit as well, the earlier wins."""

TEMPORAL = ("time", "date", "datetime")
_FALLBACKS: tuple[Kind, ...] = ("datetime", "duration")
_READABLE_SHARE = 0.6
_LEAST_SHARE = 0.15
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


def kinds_of(phrases: Sequence[Words], name: frozenset[str], context: Context) -> list[Kind]:
    """The kind that reads most of the phrases, if one reads enough, and any that the rest of them need."""
    language = context.language
    candidates = [words for words in phrases if _may_be_value(words, language)]
    if not candidates or len(candidates) < _LEAST_SHARE * len(phrases) or name & _TEXT_NAMES:
        return []
    named = _named_kinds(name, candidates)
    readable = {kind: {w for w in candidates if _is_evidence(w, kind, context)} for kind in (*named, *KINDS)}
    telling = {kind: {w for w in found if _is_telling(w, kind, language)} for kind, found in readable.items()}
    shares = {
        kind: len(found) / len(phrases) - (_TELLING_SHARE if kind == "datetime" else 0)
        for kind, found in readable.items()
        if kind in ("number", "digits", *named) or len(telling[kind]) >= _TELLING_SHARE * len(candidates)
    }
    best = max(shares, key=shares.__getitem__)
    if best in ("number", "digits") and best not in named:
        best = "digits" if _are_codes(candidates, context) else "number"
    # Beside "four people", "two adults and a child" is no sign that the label holds something else.
    is_clear = best in named or (telling[best] and best not in ("digits", "spelled"))
    others = [
        w for w in phrases if w not in readable[best] and not (is_clear and _has_value_word(w, language))
    ]
    count = len(readable[best])
    if count < _LEAST_SHARE * len(phrases) or count < _READABLE_SHARE * (count + len(others)):
        return []
    if best not in TEMPORAL:
        return [best]
    return [best, *(kind for kind in _FALLBACKS if telling[kind] - readable[best])]


def _named_kinds(name: frozenset[str], phrases: list[Words]) -> list[Kind]:
    named = [kind for kind, words in _NAMES.items() if not name.isdisjoint(words.split())][-1:]
    if named == ["digits"] and all(len("".join(words)) < 3 or not words[0].isdecimal() for words in phrases):
        return []  # Two tickets, and not ticket 204.
    return named


def _has_value_word(words: Words, language: Language) -> bool:
    return any(word[0].isdecimal() or word_class(word, language.code) not in (0, DAY_PART) for word in words)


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
    """Not a lone month, which may be a person's name, nor "this evening", nor a letter or two."""
    if kind in ("date", "datetime"):
        if roles_of(terms_of(words, context.language, "calendar")) == [Role.MONTH]:
            return False
        if roles_of(terms_of(words, context.language, "clock")) == [Role.DAY_PART]:
            return False
    reading = read(words, kind, context)
    if reading and kind == "spelled":
        return sum(map(str.isalpha, str(reading.values[0]))) >= _SPELLED_LENGTH
    return reading is not None


def _is_telling(words: Words, kind: Kind, language: Language) -> bool:
    """Whether a phrase says what it is, as "7 pm" and "7 people" do."""
    terms = terms_of(words, language, "counts")
    if roles_of(terms) in ([Role.NUMBER], [Role.ORDINAL]):
        return kind == "number" and terms[0].last < len(words)
    return not all(word[0].isdecimal() for word in words)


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
