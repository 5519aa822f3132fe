"""An example, or a simple sentence of one, as a row of words."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from reibun.distance import WordDistance
from reibun.examples import Example
from reibun.speech import cue_finder_for
from reibun.tokens import Tokens, Words


class Wording(NamedTuple):
    """A text as words, of which one that the thesaurus lists may be several tokens."""

    tokens: Tokens
    edges: list[int]
    """The token at which each word starts, and the one after the last word."""
    words: list[Words]

    @classmethod
    def of(cls, tokens: Tokens, edges: list[int]) -> "Wording":
        if len(edges) > len(tokens.words):
            return cls(tokens, edges, list(zip(tokens.words)))
        return cls(tokens, edges, [tokens.words[first:last] for first, last in pairwise(edges)])

    def word_at(self, token: int) -> int:
        return bisect_left(self.edges, token)

    def cues(self, language: str, kinds: int) -> list[tuple[int, int]]:
        """The ranges of tokens that may be one of these kinds of `Cue`."""
        found, _ = cue_finder_for(language).find(self.tokens.words)
        return [(first, last) for first, last, roles in found if roles & kinds]

    def offsets(self, first: int, last: int) -> tuple[int, int]:
        """Where a range of words starts and ends in the text. An empty one sits after the word before."""
        end = self.tokens.ends[self.edges[last] - 1] if last else self.tokens.starts[self.edges[0]]
        return self.tokens.starts[self.edges[first]] if first < last else end, end

    def quote(self, first: int, last: int) -> str:
        return self.tokens.text[slice(*self.offsets(first, last))]


class Phrase(NamedTuple):
    """A range of words, last exclusive, with a label."""

    first: int
    last: int
    label: str


@dataclass(slots=True, frozen=True)
class Sentence:
    example: Example
    wording: Wording
    phrases: list[Phrase]
    first: int = 0
    """The word of the example that it starts at."""

    @classmethod
    def of(cls, example: Example, distance: WordDistance) -> "Sentence":
        tokens = example.tokens()
        ranges = {(*tokens.between(span.start, span.end), span.label) for span in example.spans or ()}
        cuts = [edge for first, last, _ in ranges for edge in (first, last)]
        wording = Wording.of(tokens, distance.word_edges(tokens.words, cuts))
        phrases = [
            Phrase(wording.word_at(first), wording.word_at(last), name) for first, last, name in ranges
        ]
        return cls(example, wording, sorted(phrase for phrase in phrases if phrase.first < phrase.last))

    def cut(self, cuts: list[int]) -> list["Sentence"]:
        """The parts that start at word 0 and at each of `cuts`, which no phrase runs across."""
        if not cuts:
            return [self]
        return [self.part(first, last) for first, last in pairwise([0, *cuts, len(self.wording.words)])]

    def part(self, first: int, last: int) -> "Sentence":
        tokens, edges, words = self.wording
        phrases = [
            Phrase(phrase.first - first, phrase.last - first, phrase.label)
            for phrase in self.phrases
            if first <= phrase.first < last
        ]
        return Sentence(
            self.example, Wording(tokens, edges[first : last + 1], words[first:last]), phrases, first
        )
