"""Codes as they are spoken, or written in pieces: "b m four double two" is BM422."""

from collections.abc import Iterator
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

from reibun.lexicon import lexicon_for
from reibun.tokens import Words
from reibun.values.language import Language, Role
from reibun.values.numerals import Term
from reibun.values.terms import lexer_for

_LONGEST_PREFIX, _LONG_NUMBER, _MOST_PIECES = 4, 5, 24
_ORDINARY_NAME, _ORDINARY_PREFIX = 2e-4, 2e-5
"""Frequencies from which a word is itself, and not the name of a letter ("you") or some letters ("is")."""
_PAUSES = frozenset(("-", ",", "、", "dash", "の"))


class _Piece(NamedTuple):
    """Some letters in capitals or some digits, and their range of tokens."""

    written: str
    first: int
    last: int

    @property
    def is_digits(self) -> bool:
        return self.written.isdecimal()


class Code(NamedTuple):
    first: int
    last: int
    spellings: tuple[str, str]
    """In one piece, and with a hyphen between letters and digits."""


def codes_in(words: Words, language: Language) -> Iterator[Code]:
    """Each stretch of several tokens that may be one. It takes a row of digits whole or not at all."""
    for run in _runs(words, language):
        pairs = enumerate(pairwise(run), 1)
        edges = [0, *(at for at, pair in pairs if not all(each.is_digits for each in pair)), len(run)]
        for start, end in combinations(edges, 2) if len(run) <= _MOST_PIECES else ():
            if _may_be_code(pieces := run[start:end]):
                yield Code(pieces[0].first, pieces[-1].last, _spellings(pieces))


def _runs(words: Words, language: Language) -> list[list[_Piece]]:
    lexer = lexer_for(language, "digits")
    runs: list[list[_Piece]] = []
    for piece in _pieces(lexer.terms(words), words, language) if lexer.may_have_number(words) else ():
        if not runs or not _PAUSES.issuperset(words[runs[-1][-1].last : piece.first]):
            runs.append([])
        runs[-1].append(piece)
    return runs


def _may_be_code(pieces: list[_Piece]) -> bool:
    """Not the likes of "two thirty" and "a 2000"."""
    letters = [piece.written for piece in pieces if not piece.is_digits]
    if letters in ([], ["A"], ["I"]):
        is_long = not letters and sum(len(piece.written) for piece in pieces) >= _LONG_NUMBER
        return len(pieces) > 2 + len(letters) or (is_long and len(pieces) > 1)
    return len(letters) < len(pieces)


def _spellings(pieces: list[_Piece]) -> tuple[str, str]:
    groups = groupby(pieces, lambda piece: piece.is_digits)
    parts = ["".join(piece.written for piece in group) for _, group in groups]
    return "".join(parts), "-".join(parts)


def _pieces(terms: list[Term], words: Words, language: Language) -> Iterator[_Piece]:
    repeat = None
    for term in terms:
        if written := _written(term, words, language):
            more, first = (int(repeat.number) - 1, repeat.first) if repeat else (0, term.first)
            yield _Piece(written[0] * more + written, first, term.last)
        repeat = term if term.role is Role.REPEAT else None


def _written(term: Term, words: Words, language: Language) -> str:
    if term.role is Role.NUMBER:
        return term.digits if term.number % 1 == 0 else ""
    word = words[term.first]
    if term.role not in (Role.UNKNOWN, Role.ARTICLE) or not word.isalpha():
        return ""
    frequency = lexicon_for(language.code).frequency(word)
    role, letter = lexer_for(language, "letters").entries.get((word,), (None, 0))
    if role is Role.LETTER and frequency < _ORDINARY_NAME:
        return chr(int(letter)).upper()
    is_letters = len(word) == 1 or (len(word) <= _LONGEST_PREFIX and frequency < _ORDINARY_PREFIX)
    return word.upper() if is_letters and word.isascii() else ""
