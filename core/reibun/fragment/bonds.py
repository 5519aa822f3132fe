"""Tokens that belong with the one before, so that a span is reluctant to start or end between them."""

import re
from collections.abc import Sequence

from reibun.fragment.memory import BOUND, GLUED
from reibun.tokens import Tokens, Words, is_unspaced
from reibun.values.classes import CURRENCY, NUMBER, UNIT, word_class
from reibun.values.extents import value_across

_IN_NAMES = re.compile("on|upon|under|in|super|en|sur|sous|le|la|de|du|am|an|im")


def written_bond(tokens: Tokens, at: int) -> int:
    """GLUED within "A12" and "Anne-Marie", and BOUND within "-5", ".5", "1/2", "O'Neill", "don't" and "C#".

    The token touches the one before.
    """
    if tokens.words[at] >= "\u0e00":
        return 0
    before, word = tokens.words[at - 1 : at + 1]
    if before.isalnum() and word.isalnum():
        return 0 if is_unspaced(before) else GLUED
    is_signed = before in "-." and word[0].isdecimal() and not _touches(tokens, at - 1)
    if is_signed or (before.isalpha() and word in ("#", "+", "'t")):
        return BOUND
    return _link(tokens, at) or _link(tokens, at - 1)


def spoken_bonds(words: Words, cue: int, language: str) -> Sequence[int]:
    """The tokens after the first of a value that runs across a link such as "and" or "past".

    A link as common as "to" is a cue only together with the word before it.
    """
    found = value_across(words, cue, language)
    if found and word_class(words[cue - 1], language) in (UNIT, CURRENCY):
        # Examples may mark only the counts of "two hours and ten minutes".
        counts = {at for at in found if words[at][0].isdecimal() or word_class(words[at], language) == NUMBER}
        return [at for at in found[1:] if counts.isdisjoint((at - 1, at))]
    return (found or value_across(words, cue + 1, language))[1:]


def _touches(tokens: Tokens, at: int) -> bool:
    return 0 < at < len(tokens.words) and tokens.ends[at - 1] == tokens.starts[at]


def _link(tokens: Tokens, at: int) -> int:
    """The bond on both sides of a mark."""
    if not (_touches(tokens, at) and _touches(tokens, at + 1)):
        return 0
    before, mark, after = tokens.words[at - 1 : at + 2]
    if mark == "-":
        if _links_names(tokens, at) or _links_names(tokens, at - 2):
            return BOUND
        # Not in "5-star", whose number may be a phrase of its own.
        is_code = before.isdecimal() and tokens.quote(at + 1, at + 2).isupper()
        return GLUED if (before.isalpha() and after.isalnum()) or is_code else 0
    if mark == "/":
        return BOUND if before.isdecimal() and after.isdecimal() else 0
    # In French and Italian, other letters before an apostrophe are words of their own: "d'Orléans".
    return BOUND if mark == "'" and after.isalpha() and tokens.quote(at - 1, at) in ("O", "D") else 0


def _links_names(tokens: Tokens, at: int) -> bool:
    """Whether this is the first hyphen of a name like "Stoke-on-Trent". "Rome-to-Oslo" is two."""
    if not (at > 0 and all(_touches(tokens, each) for each in range(at, at + 4))):
        return False
    one, mark, link, second_mark, other = (tokens.quote(each, each + 1) for each in range(at - 1, at + 4))
    return (
        mark == second_mark == "-" and one.istitle() and other.istitle() and bool(_IN_NAMES.fullmatch(link))
    )
