"""Says which examples a reading follows, piece by piece, and what each of its moves costs."""

import itertools
from collections.abc import Iterator, Mapping

from reibun.examples import Example
from reibun.fragment.findings import PathStep
from reibun.fragment.inventory import FIRST_INTENT
from reibun.fragment.lattice import FINISH, INSERT, MATCH, PHRASE, SUBSTITUTE
from reibun.fragment.pieces import PieceIndex, Symbol
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.results import Mark, Match, Move, Piece, Step

_MOVES: dict[int, Move] = {MATCH: "match", SUBSTITUTE: "substitute", INSERT: "insert", PHRASE: "phrase"}


class Explainer:
    def __init__(self, reader: Reader, index: PieceIndex, examples: Mapping[str, Example]) -> None:
        self._reader, self._index, self._examples = reader, index, examples
        self._prices = reader.model.arrays().memory.prices

    def matches(self, verdict: Verdict, covered: range, chosen: bool) -> list[Match]:
        """The readings of a verdict, and then the other intents that were searched.

        `covered` holds the tokens that the verdict stands for, those that it passed over included.
        """
        readings = itertools.groupby(verdict.steps, key=lambda step: step.reading)
        matches = [
            self._match(verdict, list(steps), covered, chosen and rank == 0) for rank, steps in readings
        ]
        for rival in verdict.rivals():
            costs = {"alignment": round(rival.cost, 3), "vote": self._vote_cost(rival.vote)}
            costs["correction"] = matches[0].other_costs["correction"]
            matches.append(
                Match(False, self._names(rival.group), [], round(sum(costs.values()), 3), [], costs)
            )
        return matches

    def _names(self, group: int) -> list[str]:
        return [self._reader.model.inventory.group_names[group]] if group >= FIRST_INTENT else []

    def _vote_cost(self, vote: float) -> float:
        return (
            round(float(self._prices["vote_weight"]) * (1 - vote), 3)
            if self._reader.model.inventory.has_intents
            else 0.0
        )

    def _match(self, verdict: Verdict, path: list[PathStep], covered: range, chosen: bool) -> Match:
        best, ending = verdict.best, path[-1]
        moves = [step for step in path if step.move != FINISH]
        pieces = list(self._pieces(verdict, moves))
        _add_passed_over(pieces, verdict, covered)
        path_cost = sum(step.cost for step in path)
        other_costs = {
            "ending": round(ending.cost, 3),
            "vote": self._vote_cost(best.vote),
            "correction": round(best.cost + ending.correction - path_cost, 3),
        }
        steps = [step for piece in pieces for step in piece.steps]
        marks = [
            Mark(step.start, step.end, step.label) for step in steps if step.label and step.move == "phrase"
        ]
        cost = round(sum(step.cost for step in steps) + sum(other_costs.values()), 3)
        return Match(chosen, self._names(best.group), marks, cost, pieces, other_costs)

    def _pieces(self, verdict: Verdict, moves: list[PathStep]) -> Iterator[Piece]:
        """Cover the path with the longest runs that examples have, from left to right."""
        symbols = [self._symbols(verdict, step) for step in moves]
        at = 0
        while at < len(moves):
            length, key, quotes = self._index.longest(
                symbols[at:], [step.deleted for step in moves[at:]], verdict.best.group
            )
            steps = [
                each
                for step, quote in zip(moves[at:], quotes, strict=False)
                for each in self._steps(verdict, step, *quote)
            ]
            yield Piece(key, self._examples[key].text if key else None, steps[0].start, steps[-1].end, steps)
            at += length

    def _symbols(self, verdict: Verdict, step: PathStep) -> tuple[Symbol, ...]:
        words = self._reader.model.vocabulary.words
        if step.move == SUBSTITUTE:
            rows = verdict.hints[-1 - step.what].stand_in if step.what < 0 else (step.what,)
            return tuple(words[row] for row in rows)
        return (
            (step.what,)
            if step.move == PHRASE
            else ()
            if step.move == INSERT
            else (verdict.passage.words[step.first],)
        )

    def _steps(self, verdict: Verdict, step: PathStep, deleted: str, quote: str) -> Iterator[Step]:
        tokens = verdict.passage.tokens
        first, last = verdict.passage.place(step.first, step.last)
        start, end, cost = tokens.starts[first], tokens.ends[last - 1], step.cost
        if step.deleted:
            cost -= float(self._prices["deletion"])
            yield Step("delete", start, start, "", deleted, float(self._prices["deletion"]))
        label = self._reader.label_names[step.what] if step.move == PHRASE else None
        yield Step(_MOVES[step.move], start, end, tokens.quote(first, last), quote, round(cost, 3), label)


def _add_passed_over(pieces: list[Piece], verdict: Verdict, covered: range) -> None:
    """Add a free step for each disfluency to the piece that it follows."""
    tokens, read = verdict.passage.tokens, set(verdict.passage.places)
    for was_read, group in itertools.groupby(covered, key=read.__contains__):
        if not was_read:
            run = list(group)
            start, end = tokens.starts[run[0]], tokens.ends[run[-1]]
            move: Move = "withdraw" if any(each.first in run for each in verdict.withdrawn) else "insert"
            piece = max(pieces, key=lambda piece: piece.start if piece.start <= start else -piece.start - 1)
            piece.steps.append(Step(move, start, end, tokens.text[start:end], "", 0.0))
            piece.steps.sort(key=lambda step: step.start)
            piece.start, piece.end = min(piece.start, start), max(piece.end, end)
