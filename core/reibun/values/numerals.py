"""Numerals, and the rules by which number words add up, which are the same in every language."""

import re
from dataclasses import dataclass, replace

from reibun.tokens import Words
from reibun.values.language import Role

_LONGEST_NUMERAL = 40
_NUMERALS = {
    ".": re.compile(r"(?P<whole>\d+|\d{1,3}(?:,\d{3})+)(?:\.(?P<part>\d+))?"),
    ",": re.compile(r"(?P<whole>[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:[,.](?P<part>\d+))?"),
    None: re.compile(r"(?P<whole>\d+)(?:[,.](?P<part>\d\d?|\d{4,}))?"),
}
_SCALES = (Role.SCALE, Role.ORDINAL_SCALE)
_ORDINALS = (Role.ORDINAL, Role.ORDINAL_SCALE)
_ADDENDS = (Role.NUMBER, Role.ORDINAL)
_PARTS = (*_ADDENDS, *_SCALES)
_LINKS = (Role.ARTICLE, Role.AND, Role.SEPARATOR)
_JOINING = frozenset((*_SCALES, Role.POINT, Role.FRACTION, Role.ORDINAL_SUFFIX, Role.ORDINAL_PREFIX))
_BEFORE_AMOUNT = (Role.IGNORED, Role.RANGE, Role.LATER, Role.MINUS)
_CONTINUATIONS = frozenset((*_PARTS, Role.POINT, Role.AND, Role.FRACTION))


@dataclass(slots=True)
class Term:
    """A word or a number, and the range of tokens that it covers. Terms are shared, and never changed."""

    role: Role
    number: float
    text: str
    """The digits of a numeral, a separator, or an unknown word."""
    first: int
    last: int

    @property
    def digits(self) -> str:
        return self.text or str(int(self.number))


def numeral_terms(words: Words, at: int, decimal_mark: str | None, has_decimals: bool) -> list[Term]:
    """The numeral that starts at a token. In dates, times and digit strings a point only separates."""
    if len(words[at]) > _LONGEST_NUMERAL:
        return []
    last = at + 1
    is_whole = not has_decimals or last == len(words) or words[last] not in (".", ",")
    if is_whole and words[at].isdecimal() and words[at].isascii():
        return [Term(Role.NUMBER, float(words[at]), words[at], at, last)]
    while has_decimals and words[last : last + 1] in ((".",), (",",)) and _is_numeral(words, last + 1):
        last += 2
    if has_decimals and (match := _NUMERALS[decimal_mark].fullmatch("".join(words[at:last]))):
        whole = re.sub("[.,]", "", match["whole"])
        return [Term(Role.NUMBER, float(f"{whole}.{match['part'] or 0}"), whole, at, last)]
    pieces = re.findall(r"\d+|\D", words[at])
    return [
        Term(Role.NUMBER, float(piece), "".join(str(int(digit)) for digit in piece), at, at + 1)
        if piece.isdecimal()
        else Term(Role.SEPARATOR, 0, piece, at, at + 1)
        for piece in pieces
    ]


def _is_numeral(words: Words, at: int) -> bool:
    return at < len(words) and words[at][0].isdecimal()


def with_implied_zero(terms: list[Term], words: Words, decimal_mark: str | None) -> list[Term]:
    """Make "zero point five" of ".5" and "point five". After most words, a dot ends an abbreviation."""
    for at, term in enumerate(terms[:-1]):
        is_written = term.text == "." == decimal_mark and words[term.last].isdecimal()
        if (is_written or term.role is Role.POINT) and terms[at + 1].role is Role.NUMBER:
            zero, point = Term(Role.NUMBER, 0, "", term.first, term.first), replace(term, role=Role.POINT)
            return [*terms[:at], zero, point, *terms[at + 1 :]]
        is_symbol = term.text == "-" or (term.role is Role.CURRENCY and not words[term.first].isalpha())
        if not is_symbol and term.role not in _BEFORE_AMOUNT:
            break
    return terms


def compose(terms: list[Term]) -> list[Term]:
    """Make one term of each number: "two hundred and five" is one, and "seven thirty" two."""
    roles = {term.role for term in terms}
    if not roles.isdisjoint(_LINKS):
        terms = [
            term for at, term in enumerate(terms) if term.role not in _LINKS or not _only_links(terms, at)
        ]
    tens = [term for term in terms[:-1] if term.role is Role.NUMBER and term.number >= 20 and not term.text]
    if not tens and roles.isdisjoint(_JOINING):  # Then every number is a term already.
        return terms
    composed: list[Term] = []
    at = 0
    while at < len(terms):
        term = terms[at]
        if term.role not in _PARTS:
            composed.append(term)
            at += 1
            continue
        if term.role in _SCALES or _role_at(terms, at + 1) in _CONTINUATIONS:
            term, at = _number_at(terms, at)
        else:
            at += 1
        if _role_at(terms, at) is Role.ORDINAL_SUFFIX:
            term, at = Term(Role.ORDINAL, term.number, term.text, term.first, terms[at].last), at + 1
        if composed and composed[-1].role is Role.ORDINAL_PREFIX:
            term = Term(Role.ORDINAL, term.number, term.text, composed.pop().first, term.last)
        composed.append(term)
    return composed


def _only_links(terms: list[Term], at: int) -> bool:
    """Whether a term is the "a" of "a hundred", its "and", or the hyphen of "twenty-one"."""
    term, following = terms[at], _role_at(terms, at + 1)
    if term.role is Role.ARTICLE:
        return following in (Role.SCALE, Role.FRACTION)
    if at == 0 or following not in _PARTS:
        return False
    if term.role is Role.AND:
        return terms[at - 1].role is Role.SCALE
    return term.text == "-" and not terms[at - 1].text and not terms[at + 1].text


def _number_at(terms: list[Term], start: int) -> tuple[Term, int]:
    """The longest number from `start`, and where it ends.

    Each addend is stacked with its room: what follows "twenty" or "two hundred" must be under 10 or 100.
    """
    stack: list[tuple[float, float]] = []
    at, is_ordinal = start, False
    while at < len(terms) and not is_ordinal:
        term = terms[at]
        if term.role in _SCALES:
            if not _scale(stack, term.number):
                break
            at += 1
        elif term.role in _ADDENDS and (not stack or _fits(terms, at, stack[-1][1])):
            amount, at = _with_fraction(terms, at)
            stack.append((amount, 10 if amount >= 20 and amount % 10 == 0 and not term.text else 0))
        else:
            break
        is_ordinal = term.role in _ORDINALS
    text = terms[start].text if at == start + 1 else ""
    role = Role.ORDINAL if is_ordinal else Role.NUMBER
    return Term(role, sum([amount for amount, _ in stack]), text, terms[start].first, terms[at - 1].last), at


def _fits(terms: list[Term], at: int, room: float) -> bool:
    """In "one hundred two hundred", the two starts a new number."""
    scale = terms[at + 1].number if _role_at(terms, at + 1) in _SCALES else 0
    return 0 < terms[at].number < room and scale != room


def _scale(stack: list[tuple[float, float]], scale: float) -> bool:
    kept = [(amount, room) for amount, room in stack if room >= scale]
    scaled = (sum(amount for amount, _ in stack[len(kept) :]) if len(kept) < len(stack) else 1) * scale
    if kept and scaled >= kept[-1][1]:
        return False
    stack[:] = [*kept, (scaled, scale)]
    return True


def _with_fraction(terms: list[Term], at: int) -> tuple[float, int]:
    """A number with its "point five" or its "and a half", and where that ends."""
    amount, end = terms[at].number, at + 1
    following = _role_at(terms, end)
    if following is Role.POINT and _role_at(terms, end + 1) is Role.NUMBER:
        decimals, end = "", end + 1
        while _role_at(terms, end) is Role.NUMBER:
            is_tens = terms[end].number in range(20, 100, 10) and _role_at(terms, end + 1) is Role.NUMBER
            decimals, end = decimals + terms[end].digits[: 1 if is_tens else None], end + 1
        return amount + float(f"0.{decimals}"), end
    if following is Role.AND and _role_at(terms, end + 1) is Role.FRACTION:
        return amount + terms[end + 1].number, end + 2
    if following is Role.FRACTION:
        # "One half" is a product, and "zwei einhalb" a sum.
        return terms[end].number + (0 if amount == 1 else amount), end + 1
    return amount, end


def _role_at(terms: list[Term], at: int) -> Role | None:
    return terms[at].role if at < len(terms) else None
