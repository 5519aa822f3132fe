"""How likely a meaning is before anything is heard, by what the examples have and what they have together."""

import math
from collections.abc import Collection, Iterator, Mapping

from reibun.fragment.inventory import Outline
from reibun.phrases.tally import tally

_NO_QUESTION = ("",)
_SMOOTHING = 3
"""Examples added to both sides of each ratio, so that small counts say little."""
_FREQUENCY_WEIGHT, _QUESTION_WEIGHT, _COMPANY_WEIGHT = 0.2, 1.7, 1.3
_CLOSEST_COMPANY = 1.0
"""Without a cap, a label would count for more the more intents a project has."""


class Priors:
    """Counts of examples. A name is that of an intent or of a label."""

    def __init__(self, outlines: Mapping[Outline, int]) -> None:
        self._examples = self._mentions = 0
        self._names: dict[str, int] = {}
        self._pairs: dict[tuple[str, str], int] = {}
        self._questions: dict[str, int] = {}
        self._answers: dict[tuple[str, str], int] = {}
        for outline, times in outlines.items():
            self.count(outline, times)

    @property
    def coverage(self) -> float:
        """The log of the examples for each name: how much of what callers say the examples may cover."""
        return math.log1p(self._examples / max(len(self._names), 1))

    def count(self, outline: Outline, change: int) -> None:
        intents = outline.intents or ()
        names = {*intents, *(outline.labels or ())}
        self._examples += change
        self._mentions += change * len(names)
        for name in names:
            tally(self._names, name, change)
        for pair in _pairs(intents, names):
            tally(self._pairs, pair, change)
        for question in outline.expected or _NO_QUESTION:
            tally(self._questions, question, change)
            for name in names:
                tally(self._answers, (question, name), change)

    def log_odds(self, intents: Collection[str], names: Collection[str], expected: Collection[str]) -> float:
        """Above 0 for names that are common, that follow the question and that go with the intents."""
        if not self._names:
            return 0.0
        counts = {name: self._names.get(name, 0) for name in names}
        shares = {name: count / self._examples for name, count in counts.items()}
        frequency = [_lift(count, self._mentions / len(self._names)) for count in counts.values()]
        questions = expected or _NO_QUESTION
        answering = [
            _lift(self._answers.get((question, name), 0), self._questions[question] * shares[name])
            for question in questions
            if question in self._questions
            for name in names
        ]
        company = [
            min(_lift(self._pairs.get((intent, name), 0), counts[intent] * shares[name]), _CLOSEST_COMPANY)
            for intent, name in _pairs(intents, names)
        ]
        return (
            _FREQUENCY_WEIGHT * math.fsum(frequency)
            + _QUESTION_WEIGHT * math.fsum(answering) / len(questions)
            + _COMPANY_WEIGHT * math.fsum(company)
        )


def _pairs(intents: Collection[str], names: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each intent with each other name, and two intents once."""
    return ((intent, name) for intent in intents for name in names if name not in intents or intent < name)


def _lift(count: int, by_chance: float) -> float:
    return math.log((count + _SMOOTHING) / (by_chance + _SMOOTHING))
