"""Chooses among a recogniser's hypotheses."""

from collections.abc import Callable, Sequence

from reibun.requests import Hypothesis
from reibun.results import Result


def best_of(hypotheses: Sequence[Hypothesis], answer: Callable[[str], tuple[Result, float]]) -> Result:
    return answer(hypotheses[0].text)[0]
