"""The one tokeniser for examples, lists, the thesaurus and input.

Scripts that are written without spaces are cut into characters, so that a span may start anywhere
and no dictionary is needed. Other scripts are cut into runs of letters, numbers and single symbols.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable
from typing import NamedTuple

import regex

Words = tuple[str, ...]

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_KATAKANA = r"\p{Katakana}ーｰﾞﾟ"
_LETTER = rf"[\p{{L}}--[{_UNSPACED}{_KATAKANA}ʼ]]"
_TOKEN = regex.compile(
    rf"""
      {_LETTER}[{_LETTER}\p{{M}}\u00ad\u200c\u200d]*
    | \d{{1,3}}(?:[,，]\d{{3}})+(?:\.\d+)?(?!\d) | \d+(?:[.．]\d+)?(?![\ufe0f\u20e3])
    | (?<={_LETTER})['’ʼ](?i:s|d|t|m|ll|re|ve)(?!{_LETTER})
    | [{_KATAKANA}][{_KATAKANA}\p{{M}}]*
    | (?![\s\p{{Cf}}\p{{Cc}}])\X
    """,
    regex.V1 | regex.VERBOSE,
)
_SAME_MEANING = str.maketrans("‘’ʼ“”„‐‑–—−", "'''\"\"\"-----", "\u00ad\u200c\u200d\ufe0e\ufe0f")
_SHORT_TEXT = 300
_MOST_CACHED = 1 << 15
_STARTS_UNSPACED = regex.compile(rf"[{_UNSPACED}{_KATAKANA}]")


class Tokens(NamedTuple):
    """A text's words in normal form, with their offsets in code points into the untouched text."""

    text: str
    words: Words
    starts: list[int]
    ends: list[int]

    def between(self, start: int, end: int) -> tuple[int, int]:
        """The range of tokens, last exclusive, that overlap a range of characters."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def quote(self, first: int, last: int) -> str:
        """The untouched text of a range of tokens, last exclusive."""
        return self.text[self.starts[first] : self.ends[last - 1]]

    def joined(self, places: Iterable[int]) -> str:
        """Some tokens as they were written, with a space wherever anything stood between them."""
        written, end = "", -1
        for at in places:
            written += " " * (self.starts[at] != end) + self.quote(at, at + 1)
            end = self.ends[at]
        return written[1:]


def tokenize(text: str, cuts: Collection[int] = ()) -> Tokens:
    """Cut a text into tokens. No token runs across any of the offsets in `cuts`."""
    if not cuts and len(text) <= _SHORT_TEXT and " " in text:
        return _between_spaces(text)
    bounds = [match.span() for match in _TOKEN.finditer(text)]
    for cut in cuts:
        at = bisect_left(bounds, (cut, 0)) - 1
        if at >= 0 and cut < bounds[at][1]:
            bounds[at : at + 1] = (bounds[at][0], cut), (cut, bounds[at][1])
    starts, ends = [start for start, _ in bounds], [end for _, end in bounds]
    return Tokens(text, _normal_forms([text[start:end] for start, end in bounds]), starts, ends)


def _between_spaces(text: str) -> Tokens:
    """Most of what stands between two spaces is one token that has been met, and needs no search."""
    words, starts, ends, start = [], [], [], 0
    for part in text.split(" "):
        end = start + len(part)
        if word := _only_word(part):
            words.append(word)
            starts.append(start)
            ends.append(end)
        else:
            for match in _TOKEN.finditer(text, start, end):
                words.append(normal_form(match[0]))
                starts.append(match.start())
                ends.append(match.end())
        start = end + 1
    return Tokens(text, tuple(words), starts, ends)


def words_of(text: str) -> Words:
    """The words of a text in normal form: what two phrases must share to be the same phrase."""
    return _normal_forms(_TOKEN.findall(text))


def _normal_forms(tokens: list[str]) -> Words:
    words = tuple(map(_only_word, tokens))
    # A token such as "'s" is none without its neighbour.
    return words if all(words) else tuple(map(normal_form, tokens))


def normal_form(token: str) -> str:
    """A token without differences of case, width, composition or typography."""
    if token.isascii():
        return token.lower()
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", token).casefold())
    return folded.translate(_SAME_MEANING).replace(" ", "") or token


class _WholeWords(dict[str, str]):
    """The normal form of a text that is one whole token, or else nothing. Quicker than `lru_cache`."""

    def __missing__(self, text: str) -> str:
        if len(self) >= _MOST_CACHED:
            self.clear()
        is_whole = (text.isascii() and text.isalpha()) or (
            (match := _TOKEN.match(text)) and match.end() == len(text)
        )
        word = normal_form(text) if is_whole else ""
        if len(text) <= _SHORT_TEXT:
            self[text] = word
        return word


_only_word = _WholeWords().__getitem__


def is_unspaced(word: str) -> bool:
    """Whether a token is of a script in which a word may be several tokens with nothing between."""
    return not word.isascii() and _STARTS_UNSPACED.match(word) is not None
