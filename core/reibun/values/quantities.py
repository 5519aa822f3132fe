"""Numbers, ordinals and sums of money."""

from dataclasses import replace

from reibun.tokens import Words
from reibun.values.language import CURRENCIES, Role
from reibun.values.numerals import Term
from reibun.values.readings import Context, Money, Reading
from reibun.values.terms import roles_of, terms_of, without

_LARGEST = 2**53
"""Past this, JSON readers lose digits."""


def read_number(words: Words, context: Context) -> Reading | None:
    sign, terms = _signed(terms_of(words, context.language, "counts"))
    match roles_of(terms):
        case [Role.NUMBER | Role.ORDINAL | Role.FRACTION] if not _has_leading_zero(terms[0]):
            amount = terms[0].number
        case [Role.ARTICLE]:
            amount = 1
        case [Role.FRACTION, Role.NUMBER] if terms[1].number >= 12:  # half a million
            amount = terms[0].number * terms[1].number
        case [Role.NUMBER, Role.NUMBER] if _is_spoken_pair(*terms):  # one twenty
            amount = terms[0].number * 100 + terms[1].number
        case _:
            return None
    return Reading([sign * amount]) if amount < _LARGEST else None


def read_money(words: Words, context: Context) -> Reading | None:
    sign, terms = _signed(terms_of(words, context.language, "money"))
    named = {term.number for term in terms if term.role in (Role.CURRENCY, Role.CENT) and term.number >= 0}
    if len(named) > 1:
        return None
    currency = CURRENCIES[int(named.pop())] if named else None
    amounts = [amount for amount in _amounts(terms) if amount < _LARGEST]
    return Reading([Money(sign * amount, currency) for amount in amounts]) if amounts else None


def _amounts(terms: tuple[Term, ...]) -> list[float]:
    terms = tuple([replace(t, role=Role.NUMBER, number=1) if t.role is Role.ARTICLE else t for t in terms])
    numbers = [term for term in terms if term.role is Role.NUMBER]
    roles = roles_of(without(terms, Role.AND))
    match roles[1:] if roles[:1] == [Role.CURRENCY] else roles:
        case [Role.NUMBER] | [Role.NUMBER, Role.CURRENCY]:
            return [numbers[0].number]
        case [Role.NUMBER, Role.CENT]:
            return [numbers[0].number / 100]
        case [Role.NUMBER, Role.CURRENCY, Role.NUMBER] | [Role.NUMBER, Role.CURRENCY, Role.NUMBER, Role.CENT]:
            return _with_cents(*numbers)
        case [Role.NUMBER, Role.NUMBER, Role.CENT] if roles[0] is Role.CURRENCY:  # £5 and 20p
            return _with_cents(*numbers)
        case [Role.NUMBER, Role.NUMBER] | [Role.NUMBER, Role.NUMBER, Role.CURRENCY]:
            if Role.AND not in roles_of(terms) and _is_spoken_pair(*numbers):  # nine ninety-nine
                cents = numbers[0].number * 100 + numbers[1].number
                return [cents / 100, cents]
    return []


def _with_cents(whole: Term, cents: Term) -> list[float]:
    return [whole.number + cents.number / 100] if cents.number < 100 else []


def _signed(terms: tuple[Term, ...]) -> tuple[int, tuple[Term, ...]]:
    if terms and terms[-1].text in (".", ","):
        terms = terms[:-1]
    is_negative = bool(terms) and (terms[0].role is Role.MINUS or terms[0].text == "-")
    return (-1, terms[1:]) if is_negative else (1, terms)


def _has_leading_zero(term: Term) -> bool:
    """A number would lose it, and whoever says "007" means it."""
    return len(term.text) > 1 and term.text.startswith("0")


def _is_spoken_pair(high: Term, low: Term) -> bool:
    return not high.text and not low.text and high.number in range(1, 100) and low.number in range(10, 100)
