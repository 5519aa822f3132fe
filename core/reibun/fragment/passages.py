"""A passage: some of an utterance's tokens, in the order in which they are to be read."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from reibun.fragment.memory import ALL_CAPITALS, CAPITAL, CASELESS, GLUED, MUTED, NEGATED, NO_PHRASE, START
from reibun.fragment.table import symbol_of
from reibun.speech import Cue, CueFinder, Cues
from reibun.tokens import Tokens, Words, is_unspaced

_NEGATION_REACH = 4
_ENDS_NEGATION = int(Cue.JOIN | Cue.CONTRAST)
_FILLER, _NEGATOR, _IDIOM = int(Cue.FILLER), int(Cue.NEGATOR), int(Cue.IDIOM)
_NO_PHRASE = int(Cue.ASIDE | Cue.PREFERENCE)
_EXCLUSION = int(Cue.EXCLUSION)
_FLAGGED = _EXCLUSION | _NEGATOR | _IDIOM | _NO_PHRASE


class Passage(NamedTuple):
    tokens: Tokens
    places: Sequence[int]
    """Where each of the passage's words is among the tokens."""
    words: Words
    cues: Cues
    roles: int
    """The bits of all its cues."""

    def place(self, first: int, last: int) -> tuple[int, int]:
        """The range of tokens of a range of the passage. Where a repair moved words, the first stretch."""
        places = self.places
        for at in range(first + 1, last if not isinstance(places, range) else 0):
            if places[at] < places[at - 1]:
                return places[first], places[at - 1] + 1
        return places[first], places[last - 1] + 1

    def locate(self, first: int, last: int) -> int | None:
        """Where a range of tokens starts in the passage, if it is there whole."""
        if first not in self.places:
            return None
        at = self.places.index(first)
        end = at + last - first
        return at if end <= len(self.places) and self.places[end - 1] == last - 1 else None

    def text(self) -> str:
        """The words as they were written, with a space wherever anything stood between them."""
        tokens, written, end = self.tokens, "", -1
        for at in self.places:
            written += " " * (tokens.starts[at] != end) + tokens.quote(at, at + 1)
            end = tokens.ends[at]
        return written[1:]

    def flags(self) -> list[int]:
        """Each word's case, whether it is glued to the one before, and what the cues make of it."""
        tokens = self.tokens
        # Case tells nothing where a recogniser wrote everything alike.
        is_cased = not (tokens.text.islower() or tokens.text.isupper()) and tokens.text != tokens.text.lower()
        flags = [_case(tokens, at) for at in self.places] if is_cased else [CASELESS] * len(self.places)
        if len(tokens.text.split()) != len(tokens.words):
            flags = [
                flag | GLUED * _is_glued(tokens, at) for flag, at in zip(flags, self.places, strict=True)
            ]
        if self.roles & _FLAGGED:
            self._flag_cues(flags)
        return flags

    def _flag_cues(self, flags: list[int]) -> None:
        for first, last, roles in self.cues:
            # "No" excludes too, but is often part of a name.
            is_no_phrase = bool(
                roles & _NO_PHRASE or (roles & _EXCLUSION and not roles & Cue.WEAK_CORRECTION)
            )
            for at in range(first, last):
                flags[at] |= MUTED * bool(roles & _IDIOM) | NO_PHRASE * is_no_phrase
            if roles & _NEGATOR:
                ends = [start for start, _, other in self.cues if start >= last and other & _ENDS_NEGATION]
                for at in range(last, min(last + _NEGATION_REACH, len(flags), *ends)):
                    flags[at] |= NEGATED


def passage_of(tokens: Tokens, places: Sequence[int], finder: CueFinder) -> Passage:
    is_whole = isinstance(places, range) and len(places) == len(tokens.words)
    words = tokens.words if is_whole else tuple([tokens.words[at] for at in places])
    cues, roles = finder.find(words), 0
    for cue in cues:
        roles |= cue[2]
    return Passage(tokens, places, words, cues, roles)


def fillers_in(passage: Passage) -> list[tuple[int, int]]:
    """The ranges of the fillers, each with the comma that sets it off."""
    if not passage.roles & _FILLER:
        return []
    found = [(first, last) for first, last, roles in passage.cues if roles & _FILLER]
    return [(first, last + (passage.words[last : last + 1] in ((",",), ("、",)))) for first, last in found]


def without(passage: Passage, ranges: Iterable[tuple[int, int]], finder: CueFinder) -> Passage:
    """The passage without some ranges of it, unless nothing would be left."""
    dropped = {at for first, last in ranges for at in range(first, last)}
    if not dropped or len(dropped) == len(passage.places):
        return passage
    return passage_of(
        passage.tokens, [place for at, place in enumerate(passage.places) if at not in dropped], finder
    )


def question_symbol(expected: Collection[str]) -> int:
    return symbol_of("\0".join(["", *sorted(set(expected))])) if expected else START


def _case(tokens: Tokens, at: int) -> int:
    written = tokens.text[tokens.starts[at] : tokens.ends[at]]
    if written.isupper() and len(written) > 1:
        return ALL_CAPITALS
    if at == 0 or tokens.words[at - 1] in ".?!":
        return CASELESS
    return CAPITAL if written[0].isupper() else 0 if written[0].islower() else CASELESS


def _is_glued(tokens: Tokens, at: int) -> bool:
    if at == 0 or tokens.ends[at - 1] != tokens.starts[at] or tokens.words[at] >= "\u0e00":
        return False
    before, word = tokens.words[at - 1 : at + 1]
    return before.isalnum() and word.isalnum() and not is_unspaced(before)
