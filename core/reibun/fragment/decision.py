"""Which intents a verdict gives and how sure they are, or that the input is to be declined."""

from reibun.fragment.inventory import FIRST_INTENT
from reibun.fragment.reader import Reader
from reibun.fragment.steps import Verdict


def decide(reader: Reader, verdict: Verdict) -> dict[str, float] | None:
    best = verdict.candidates[0]
    if best.group < FIRST_INTENT:
        return {}
    if best.vote < 0.1 and best.background - best.cost < 0:
        return None
    return {reader.model.inventory.group_names[best.group]: min(best.vote, 1.0)}
