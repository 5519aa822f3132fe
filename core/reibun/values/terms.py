"""A phrase as a row of terms: words looked up in a language's tables, with each number in one piece."""

import functools
import re
from collections.abc import Iterator
from typing import Literal, get_args

from reibun.tokens import Words, words_of
from reibun.values.language import CURRENCIES, EUR, GBP, INR, JPY, KRW, USD, Language, Role, Table
from reibun.values.numerals import Term, compose, numeral_terms, with_implied_zero

Section = Literal["counts", "digits", "letters", "durations", "clock", "calendar", "money"]

_PUNCTUATION: Table = {Role.SEPARATOR: ":|.|,|/|-", Role.IGNORED: '!|?|、|。|・|(|)|"|…'}
_SYMBOLS: dict[Section, Table] = {
    "counts": {Role.IGNORED: "%|#|°|+"},
    "money": {
        Role.CURRENCY: {"$": USD, "€": EUR, "£": GBP, "¥": JPY, "₹": INR, "₩": KRW}
        | {code: at for at, code in enumerate(CURRENCIES)}
    },
}
_WITH_DECIMALS = ("counts", "durations", "money")


class Lexer:
    """Looks words up in the tables that one reader needs."""

    def __init__(self, language: Language, section: Section) -> None:
        self._language = language
        self._has_decimals = section in _WITH_DECIMALS
        tables = (_PUNCTUATION, _SYMBOLS.get(section, {}), language.common, getattr(language, section))
        self.entries = {words: (role, number) for table in tables for words, role, number in _entries(table)}
        self._longest: dict[str, int] = {}
        for words in sorted(self.entries, key=len):
            self._longest[words[0]] = len(words)
        self._whole_entries = {
            word: (role, number, word if role is Role.SEPARATOR else "")
            for (word, *_), (role, number) in self.entries.items()
            if self._longest[word] == 1
        }
        """The words that start no longer entry, as most don't."""
        if language.compounds and section == "digits":
            # With digits of its own, "vierzig" takes no "zwo" after it.
            self._whole_entries |= {
                word: (role, number, str(int(number)))
                for word, (role, number, _) in self._whole_entries.items()
                if role is Role.NUMBER and number >= 20
            }
        self._tokens = frozenset(word for words in self.entries for word in words)
        self._first_tokens: dict[Role, set[str]] = {}
        for words, (role, _) in self.entries.items():
            self._first_tokens.setdefault(role, set()).add(words[0])
        self._points = {".", *self._first_tokens.get(Role.POINT, ())} if self._has_decimals else set()
        parts = [w[0] for w, (role, _) in self.entries.items() if len(w) == 1 and role in _COMPOUND_PARTS]
        self._compound_part = re.compile("|".join(sorted(parts, key=len, reverse=True)))

    def may_know(self, words: Words) -> bool:
        """False if some word is sure to be unknown, which is much quicker to tell than the terms."""
        compounds = self._language.compounds
        for word in words:
            if word not in self._tokens and not word[0].isdecimal() and not (compounds and self._parts(word)):
                return False
        return True

    def may_have_number(self, words: Words) -> bool:
        """False if no term is a number."""
        is_spelt = self._language.compounds or self.may_have(Role.NUMBER, words)
        return is_spelt or self.may_have(Role.SCALE, words) or any(word[0].isdecimal() for word in words)

    def may_have(self, role: Role, words: Words) -> bool:
        """False if no term has a role, of those that aren't parts of numbers."""
        return role in self._first_tokens and not self._first_tokens[role].isdisjoint(words)

    def terms(self, words: Words) -> list[Term]:
        """The terms that bear on the value."""
        terms = self.look_up(words)
        if not self._points.isdisjoint(words):
            terms = with_implied_zero(terms, words, self._language.decimal_mark)
        terms = [term for term in compose(terms) if term.role is not Role.IGNORED]
        while terms and terms[0].role is Role.RANGE:
            del terms[0]
        while terms and terms[-1].role is Role.RANGE:
            del terms[-1]
        return terms

    def look_up(self, words: Words) -> list[Term]:
        """The longest entry at each place."""
        terms: list[Term] = []
        at = 0
        while at < len(words):
            word = words[at]
            if word in self._whole_entries:
                terms.append(Term(*self._whole_entries[word], at, at + 1))
            elif word[0].isdecimal() and (
                found := numeral_terms(words, at, self._language.decimal_mark, self._has_decimals)
            ):
                terms += found
            else:
                found = self._entry_at(words, at) or self._compound_at(words, at)
                terms += found or [Term(Role.UNKNOWN, 0, word, at, at + 1)]
            at = terms[-1].last
        return terms

    def _entry_at(self, words: Words, at: int) -> list[Term]:
        last = at + self._longest.get(words[at], 0)
        while last > at:
            if last <= len(words) and (entry := self.entries.get(words[at:last])):
                role, number = entry
                return [Term(role, number, words[at] if role is Role.SEPARATOR else "", at, last)]
            last -= 1
        return []

    def _compound_at(self, words: Words, at: int) -> list[Term]:
        parts = self._parts(words[at]) if self._language.compounds else []
        return [Term(*self.entries[part,], "", at, at + 1) for part in parts]

    def _parts(self, word: str) -> list[str]:
        parts = self._compound_part.findall(word)
        return parts if "".join(parts) == word else []


_COMPOUND_PARTS = (Role.NUMBER, Role.ORDINAL, Role.SCALE, Role.ORDINAL_SCALE, Role.AND, Role.FRACTION)

lexer_for = functools.cache(Lexer)


@functools.lru_cache(maxsize=1 << 12)
def terms_of(words: Words, language: Language, section: Section) -> tuple[Term, ...]:
    return tuple(lexer_for(language, section).terms(words))


@functools.cache
def vocabulary(language: Language) -> frozenset[str]:
    """Every token that any reader knows."""
    lexers = [lexer_for(language, section) for section in get_args(Section)]
    return frozenset(word for lexer in lexers for words in lexer.entries for word in words)


def without(terms: tuple[Term, ...], *roles: Role) -> tuple[Term, ...]:
    return tuple([term for term in terms if term.role not in roles])


def roles_of(terms: tuple[Term, ...]) -> list[Role]:
    return [term.role for term in terms]


def _entries(table: Table) -> Iterator[tuple[Words, Role, float]]:
    for role, listed in table.items():
        for phrases, number in ({listed: 0} if isinstance(listed, str) else listed).items():
            for phrase in phrases.split("|"):
                # An ending such as 's is one token only after a word.
                yield words_of(f"x{phrase}")[1:] if phrase[0] == "'" else words_of(phrase), role, number
