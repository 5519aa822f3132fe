"""Digit strings and spelled words, which stay text so that no zero is lost."""

from dataclasses import replace

from reibun.tokens import Words
from reibun.values.language import Role
from reibun.values.numerals import Term
from reibun.values.readings import Context, Reading
from reibun.values.terms import terms_of

_PAUSES = ("-", ",", ".")


def read_digits(words: Words, context: Context) -> Reading | None:
    """ "Oh seven double two" is "0722"."""
    plus = "+" if words[0] in ("+", "plus") else ""
    terms = terms_of(words[len(plus) :], context.language, "digits")
    if [term.text for term in terms[:-1]].count(".") == 1:
        return None  # A decimal.
    digits = _written_out([term for term in terms if term.text not in _PAUSES])
    return Reading([plus + digits]) if digits else None


def read_spelled(words: Words, context: Context) -> Reading | None:
    """ "S as in sugar, m, i, double t" is "smitt"."""
    language = context.language
    repeats = {term.first: term for term in terms_of(words, language, "digits") if term.role is Role.REPEAT}
    terms: list[Term] = []
    for term in terms_of(words, language, "letters"):
        if terms and terms[-1].role is Role.AS_IN:
            del terms[-1]
        elif term.role is Role.ARTICLE or (term.role is Role.UNKNOWN and len(term.text) == 1):
            terms.append(_as_letter(term, words[term.first]))
        elif term.text not in _PAUSES:
            terms.append(repeats.get(term.first, term) if term.role is Role.UNKNOWN else term)
    # People say a name and then spell it.
    said = terms.pop(0).text if terms and terms[0].role is Role.UNKNOWN else None
    letters = _written_out(terms)
    return Reading([letters]) if letters and (said is None or said[0] == letters[0]) else None


def _as_letter(term: Term, word: str) -> Term:
    is_letter = len(word) == 1 and word.isalpha() and word != word.upper()
    return replace(term, role=Role.LETTER, number=ord(word)) if is_letter else term


def _written_out(terms: list[Term]) -> str | None:
    text, times = "", 1
    for term in terms:
        if term.role is Role.REPEAT:
            times = int(term.number)
            continue
        if term.role is Role.LETTER:
            written = chr(int(term.number))
        elif term.role is Role.NUMBER and term.number % 1 == 0:
            written = term.digits
        else:
            return None
        text, times = text + written[0] * times + written[1:], 1
    return text if times == 1 else None
