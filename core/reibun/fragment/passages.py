"""A passage: some of an utterance's tokens, in the order in which they are to be read."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from reibun.fragment.bonds import written_bond
from reibun.fragment.cue_flags import FLAGGING, with_cue_flags
from reibun.fragment.memory import ALL_CAPITALS, CAPITAL, CASELESS, START
from reibun.fragment.table import symbol_of
from reibun.speech import Cue, CueFinder, Cues, words_in
from reibun.tokens import Tokens, Words

_FILLER = int(Cue.FILLER)


@dataclass(slots=True)
class Passage:
    tokens: Tokens
    written: list[int]
    """For each of the tokens: its case, and whether it is glued to the one before."""
    finder: CueFinder
    places: Sequence[int]
    """Where each of the passage's words is among the tokens."""
    words: Words
    flags: list[int]
    """For each of the words: how it is written, and what the cues make of it."""
    cues: Cues
    roles: int
    """The bits of all its cues."""

    def is_all_cues(self) -> bool:
        return words_in(self.cues) == len(self.words)

    def says_only(self, roles: int) -> bool:
        """Whether it has nothing but marks and cues with those roles."""
        return words_in(self.cues, roles) >= sum(map(str.isalnum, self.words))

    def part(self, first: int, last: int) -> "Passage":
        """A stretch, whose words keep the flags that they have here."""
        cues, roles = [], 0
        for start, end, own in self.cues[bisect_left(self.cues, (first,)) : bisect_left(self.cues, (last,))]:
            if end <= last:
                cues.append((start - first, end - first, own))
                roles |= own
        places, words, flags = self.places[first:last], self.words[first:last], self.flags[first:last]
        return Passage(self.tokens, self.written, self.finder, places, words, flags, cues, roles)

    def subset(self, positions: Iterable[int]) -> "Passage":
        places = [self.places[at] for at in positions]
        words, flags = tuple([self.tokens.words[at] for at in places]), [self.written[at] for at in places]
        cues, roles = self.finder.find(words)
        flags = with_cue_flags(flags, words, cues, self.finder)
        return Passage(self.tokens, self.written, self.finder, places, words, flags, cues, roles)

    def without(self, ranges: Iterable[tuple[int, int]]) -> "Passage":
        """The passage without some ranges of it, unless nothing would be left."""
        dropped = {at for first, last in ranges for at in range(first, last)}
        if not dropped or len(dropped) == len(self.places):
            return self
        return self.subset(at for at in range(len(self.places)) if at not in dropped)

    def place(self, first: int, last: int) -> tuple[int, int]:
        """The range of tokens of a range of the passage. Where a repair moved words, the first stretch."""
        places = self.places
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


def passage_of(tokens: Tokens, finder: CueFinder) -> Passage:
    """The whole utterance."""
    text, words, starts, ends = tokens
    places = range(len(words))
    # Case tells nothing where a recogniser wrote everything alike.
    is_cased = text != text.lower() and not text.isupper()
    written = _cases(tokens) if is_cased else [CASELESS] * len(words)
    for at in places[1:] if len(text.split()) != len(words) else ():
        if starts[at] == ends[at - 1]:
            written[at] |= written_bond(tokens, at)
    cues, roles = finder.find(words)
    flags = with_cue_flags(written, words, cues, finder) if roles & FLAGGING else written
    return Passage(tokens, written, finder, places, words, flags, cues, roles)


def fillers_in(passage: Passage) -> list[tuple[int, int]]:
    """The ranges of the fillers, each with the comma that sets it off."""
    if not passage.roles & _FILLER:
        return []
    found = [(first, last) for first, last, roles in passage.cues if roles & _FILLER]
    return [(first, last + (passage.words[last : last + 1] in ((",",), ("、",)))) for first, last in found]


def question_symbol(expected: Collection[str]) -> int:
    return symbol_of("\0".join(["", *sorted(set(expected))])) if expected else START


def _cases(tokens: Tokens) -> list[int]:
    text, cases, previous = tokens.text, [], "."
    for word, start, end in zip(*tokens[1:], strict=True):
        if text[start].islower():
            cases.append(CASELESS if previous in ".?!" else 0)
        elif end - start > 1 and text[start:end].isupper():
            cases.append(ALL_CAPITALS)
        else:
            cases.append(CAPITAL if text[start].isupper() and previous not in ".?!" else CASELESS)
        previous = word
    return cases
