"""An example, or a simple sentence of one, as a row of words."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from reibun.distance import WordDistance
from reibun.examples import Example
from reibun.speech import cue_finder_for
from reibun.tokens import Tokens, Words, tokenize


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


class Sentence(NamedTuple):
    example: Example
    wording: Wording
    phrases: list[Phrase]
    first: int = 0
    """The word of the example that it starts at."""

    @classmethod
    def of(cls, example: Example, distance: WordDistance) -> "Sentence":
        tokens, phrases = _marked(example, tokenize(example.text))
        wording = Wording.of(
            tokens, distance.word_edges(tokens.words, (at for each in phrases for at in each[:2]))
        )
        if len(wording.words) < len(tokens.words):
            phrases = [
                Phrase(wording.word_at(first), wording.word_at(last), name) for first, last, name in phrases
            ]
        return cls(example, wording, sorted(set(phrases)) if len(phrases) > 1 else phrases)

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


def marks_all_spans(example: Example) -> bool:
    return example.spans is not None and example.annotated is None


def _marked(example: Example, tokens: Tokens) -> tuple[Tokens, list[Phrase]]:
    """The spans as ranges of tokens. Few spans cut a token, and a text without cuts is quicker to read."""
    phrases = []
    for span in example.spans or ():
        first, last = tokens.between(span.start, span.end)
        if first < last:
            if tokens.starts[first] < span.start or tokens.ends[last - 1] > span.end:
                return _marked(example, example.tokens())
            phrases.append(Phrase(first, last, span.label))
    return tokens, phrases
