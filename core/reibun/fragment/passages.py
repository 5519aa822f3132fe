"""A passage: some of an utterance's tokens, in the order in which they are to be read."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from reibun.fragment.bonds import spoken_bonds, written_bond
from reibun.fragment.memory import (
    ALL_CAPITALS,
    BOUND,
    CAPITAL,
    CASE_BITS,
    CASELESS,
    MUTED,
    NEGATED,
    NO_PHRASE,
    REVERSED,
    SPOKEN,
    START,
)
from reibun.fragment.table import symbol_of
from reibun.lexicon import lexicon_for
from reibun.speech import Cue, CueFinder, Cues
from reibun.tokens import Tokens, Words, is_unspaced
from reibun.values.classes import NUMBER, word_class

_HEAD_FREQUENCY = 2e-3
_NEGATION_REACH = 4
_LATE_NEGATION_REACH = 6
_ENDS_NEGATION = int(Cue.JOIN | Cue.CONTRAST)
_FILLER, _IDIOM, _LIST = int(Cue.FILLER), int(Cue.IDIOM), int(Cue.LIST)
_NO_PHRASE = int(Cue.ASIDE | Cue.PREFERENCE | Cue.EXCLUSION | Cue.LATE_EXCLUSION)
NEGATES_REQUEST = int(Cue.NEGATOR | Cue.LATE_NEGATOR)
_FLAGGED = _LIST | int(Cue.NUMBER_LINK) | NEGATES_REQUEST | _IDIOM | _NO_PHRASE


class Passage(NamedTuple):
    tokens: Tokens
    written: list[int]
    """For each of the tokens: its case, and whether it is glued to the one before."""
    finder: CueFinder
    places: Sequence[int]
    """Where each of the passage's words is among the tokens."""
    words: Words
    cues: Cues
    roles: int
    """The bits of all its cues."""

    def subset(self, positions: Iterable[int]) -> "Passage":
        places = [self.places[at] for at in positions]
        words = tuple([self.tokens.words[at] for at in places])
        return Passage(self.tokens, self.written, self.finder, places, words, *self.finder.find(words))

    def without(self, ranges: Iterable[tuple[int, int]]) -> "Passage":
        """The passage without some ranges of it, unless nothing would be left."""
        dropped = {at for first, last in ranges for at in range(first, last)}
        if not dropped or len(dropped) == len(self.places):
            return self
        return self.subset(at for at in range(len(self.places)) if at not in dropped)

    def place(self, first: int, last: int) -> tuple[int, int]:
        """The range of tokens of a range of the passage. Where a repair moved words, the first stretch."""
        places = self.places
        if type(places) is range:
            return first, last
        for at in range(first + 1, last):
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

    def is_title(self, first: int, last: int) -> bool:
        """Whether a range is one word with a capital in mid-clause, as in "play Hello"."""
        is_capital = last - first == 1 and self.written[self.places[first]] & CASE_BITS == CAPITAL
        return is_capital and self.tokens.words[self.places[first] - 1].isalnum()

    def head_after(self, position: int) -> int | None:
        """The word that a negator bears on, past any "want to" or article, unless it says little."""
        wishes, articles = self.finder.words[Cue.WISH], self.finder.words[Cue.ARTICLE]
        for at, word in enumerate(self.words[position:], position):
            if word not in wishes and word not in articles:
                is_telling = lexicon_for(self.finder.language).frequency(word) < _HEAD_FREQUENCY
                return at if word.isalpha() and (is_telling or at == len(self.words) - 1) else None
        return None

    def flags(self) -> list[int]:
        """Each word's case, whether it is glued to the one before, and what the cues make of it."""
        flags = (
            self.written.copy() if type(self.places) is range else [self.written[at] for at in self.places]
        )
        for index, (first, last, roles) in enumerate(self.cues if self.roles & _FLAGGED else ()):
            # "No" and "don't" are often part of a name, and a lone "not" rarely.
            is_no_phrase = roles & _NO_PHRASE or (roles & Cue.NEGATOR and last - first == 1)
            is_no_phrase = is_no_phrase or (roles & _LIST and self._lists_items(first, last, roles))
            is_no_phrase = is_no_phrase and not self.is_title(first, last)
            for at in range(first, last):
                flags[at] |= MUTED if roles & _IDIOM else 0
                flags[at] |= NO_PHRASE if is_no_phrase and not roles & Cue.WEAK_CORRECTION else 0
            for at in self._negated_by(index) if roles & NEGATES_REQUEST else ():
                flags[at] |= NEGATED | REVERSED * (at == last and self.head_after(last) == last)
            for at in (
                spoken_bonds(self.words, first, self.finder.language) if roles & Cue.NUMBER_LINK else ()
            ):
                flags[at] |= BOUND | SPOKEN
        return flags

    def _lists_items(self, first: int, last: int, roles: int) -> bool:
        """ "Or" seldom stands inside a phrase. "And" often does, but not in "Saturday and Sunday"."""
        if not roles & Cue.JOIN:
            return not is_unspaced(self.words[first])
        sides = {
            word_class(word, self.finder.language)
            for word in self.words[max(first - 1, 0) : last + 1 : last + 1 - first]
        }
        return len(sides) == 1 and sides.isdisjoint((0, NUMBER))

    def _negated_by(self, index: int) -> range:
        first, last, roles = self.cues[index]
        near = [cue for cue in self.cues[max(index - 4, 0) : index + 4] if cue[2] & _ENDS_NEGATION]
        if roles & Cue.NEGATOR:
            return range(
                last,
                min(last + _NEGATION_REACH, len(self.words), *(cue[0] for cue in near if cue[0] >= last)),
            )
        return range(
            max(first - _LATE_NEGATION_REACH, 0, *(cue[1] for cue in near if cue[1] <= first)), first
        )


def passage_of(tokens: Tokens, finder: CueFinder) -> Passage:
    """The whole utterance."""
    text, places = tokens.text, range(len(tokens.words))
    # Case tells nothing where a recogniser wrote everything alike.
    is_cased = text != text.lower() and not text.isupper()
    written = [_case(tokens, at) for at in places] if is_cased else [CASELESS] * len(places)
    if len(text.split()) != len(places):
        written = [flags | written_bond(tokens, at) for at, flags in enumerate(written)]
    return Passage(tokens, written, finder, places, tokens.words, *finder.find(tokens.words))


def fillers_in(passage: Passage) -> list[tuple[int, int]]:
    """The ranges of the fillers, each with the comma that sets it off."""
    if not passage.roles & _FILLER:
        return []
    found = [(first, last) for first, last, roles in passage.cues if roles & _FILLER]
    return [(first, last + (passage.words[last : last + 1] in ((",",), ("、",)))) for first, last in found]


def question_symbol(expected: Collection[str]) -> int:
    return symbol_of("\0".join(["", *sorted(set(expected))])) if expected else START


def _case(tokens: Tokens, at: int) -> int:
    written = tokens.text[tokens.starts[at] : tokens.ends[at]]
    if written.isupper() and len(written) > 1:
        return ALL_CAPITALS
    if at == 0 or tokens.words[at - 1] in ".?!":
        return CASELESS
    return CAPITAL if written[0].isupper() else 0 if written[0].islower() else CASELESS
