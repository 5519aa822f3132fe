"""One input against one shelf: runs the kernels, and walks back through their tables."""

from typing import NamedTuple

import numpy as np

from reibun.jit import Longs
from reibun.results import Move
from reibun.settings import Settings
from reibun.whole.chain import find_chain
from reibun.whole.nearest import find_nearest
from reibun.whole.recurrence import LISTED, UNIT, Query, as_cost, fill_table
from reibun.whole.sentence import Phrase, Sentence, Wording
from reibun.whole.shelf import Shelf
from reibun.whole.vocabulary import Vocabulary

JOIN = 2.0
"""What each link of a chain costs, so that one example is preferred to its parts."""


class Pairing(NamedTuple):
    """One move: a range of the input's words with a range of the sentence's. One of them may be empty."""

    move: Move
    first: int
    last: int
    stored_first: int
    stored_last: int
    cost: float

    def is_in(self, phrase: Phrase) -> bool:
        """Whether the move takes words of a phrase of the sentence, or inserts a word between two."""
        return phrase.first < self.stored_last and self.stored_first < phrase.last


class Link(NamedTuple):
    """A range of the input's words, aligned with one sentence."""

    first: int
    last: int
    place: int
    sentence: Sentence
    pairings: list[Pairing]
    distance: float
    bias: float

    @property
    def per_word(self) -> float:
        """The paper's L."""
        return self.distance / len(self.sentence.wording.words)


class Search:
    """Holds the input as the kernels read it."""

    def __init__(
        self, shelf: Shelf, vocabulary: Vocabulary, said: Wording, listed: list[Phrase], settings: Settings
    ) -> None:
        self._shelf, self._sentences = shelf, shelf.arrays()
        self._said, self._label_numbers = said.words, shelf.label_numbers
        self._threshold = as_cost(settings.threshold)
        rows = {word: row for row, word in enumerate(dict.fromkeys(said.words))}
        shape = len(said.words), len(shelf.label_numbers) if listed else 0
        self._query = Query(
            levels=np.array([vocabulary.levels(word) for word in rows]),
            prices=vocabulary.prices,
            rows=np.array([rows[word] for word in said.words], np.int32),
            opens=np.zeros(shape, np.bool_),
            closes=np.zeros(shape, np.int32),
            insertion=as_cost(settings.insertion),
            deletion=as_cost(settings.deletion),
            unknown=as_cost(settings.unknown_distance),
        )
        for first, last, label in listed:
            self._query.opens[first, shelf.label_numbers[label]] = True
            self._query.closes[last - 1, shelf.label_numbers[label]] = last - first

    def best(self, biases: Longs, *, chained: bool) -> list[Link]:
        """The nearest sentence, or the nearest chain of them. Empty if none is within the threshold."""
        last = len(self._query.rows)
        if not chained:
            return self._nearest(self._query, 0, biases, self._threshold, 1, per_word=True)
        ends = np.empty((last + 1, 3), np.int64)
        lanes = self._shelf.lanes()
        find_chain(self._sentences, lanes, self._query, biases, self._threshold, as_cost(JOIN), ends)
        links = []
        while last:
            _, place, first = ends[last].tolist()
            if place >= 0:
                links.append(self._link(self._between(first, last), first, place, biases))
            last = first
        return links[::-1]

    def ranking(self, first: int, last: int, biases: Longs, count: int, *, per_word: bool) -> list[Link]:
        """The sentences nearest to a range of words, however far they are."""
        query = self._between(first, last)
        beyond_any = (last - first) * query.insertion + query.deletion
        return self._nearest(query, first, biases, beyond_any, count, per_word=per_word)

    def _nearest(
        self, query: Query, first: int, biases: Longs, threshold: int, count: int, *, per_word: bool
    ) -> list[Link]:
        found = np.empty((count, 3), np.int64)
        count = find_nearest(self._sentences, query, biases, threshold, per_word, found)
        return [self._link(query, first, place, biases) for place in found[:count, 0].tolist()]

    def _between(self, first: int, last: int) -> Query:
        query = self._query
        return query._replace(
            rows=query.rows[first:last], opens=query.opens[first:last], closes=query.closes[first:last]
        )

    def _link(self, query: Query, first: int, place: int, biases: Longs) -> Link:
        sentence = self._shelf.sentence(place)
        at, stored = len(query.rows), len(sentence.wording.words)
        table = np.empty((at + 1, stored + 1), np.int64)
        fill_table(self._sentences, place, query, table)
        pairings = []
        while at or stored:
            move, before, stored_before = self._last_move(query, place, sentence.phrases, table, at, stored)
            if move == "substitute" and self._said[first + before] == sentence.wording.words[stored_before]:
                move = "match"
            cost = (table.item(at, stored) - table.item(before, stored_before)) / UNIT
            pairings.append(Pairing(move, first + before, first + at, stored_before, stored, cost))
            at, stored = before, stored_before
        distance, bias = table.item(-1) / UNIT, biases.item(place) / UNIT
        return Link(first, first + len(query.rows), place, sentence, pairings[::-1], distance, bias)

    def _last_move(
        self, query: Query, place: int, phrases: list[Phrase], table: Longs, at: int, stored: int
    ) -> tuple[Move, int, int]:
        """The move into a cell, and the cell before. Ties: listed phrase, pair, deletion, insertion."""
        cost = table.item(at, stored)
        for first, last, label in phrases if at and query.closes.size else ():
            said = query.closes.item(at - 1, self._label_numbers[label])
            if last == stored and 0 < said <= at and table.item(at - said, first) + LISTED == cost:
                return "phrase", at - said, first
        if at and stored:
            word = self._sentences.words.item(self._sentences.word_starts.item(place) + stored - 1)
            distance = query.prices.item(query.levels.item(query.rows.item(at - 1), word))
            if table.item(at - 1, stored - 1) + distance == cost:
                return "substitute", at - 1, stored - 1
        if stored and table.item(at, stored - 1) + query.deletion == cost:
            return "delete", at, stored - 1
        return "insert", at - 1, stored
