"""How much off-topic input a project has to expect, and when that is reason to decline."""

from typing import NamedTuple

from reibun.fragment.inventory import NO_INTENT, Inventory

# Off-topic utterances for each one that is in scope.
_USUAL, _WHERE_CLEAR = 0.035, 0.017
_WITH_NEGATIVES = 0.15
"""A project that stores off-topic examples expects to meet more of them."""
_IN_SKETCH, _SKETCH, _FADING = 0.25, 20, 1.45
"""A project of so few examples covers little of what people say to it."""
_UNCLEAR_VOTE, _CLEAR_VOTE = 0.45, 0.65
_STRICTNESS_WITH_VOTE, _STRICTNESS_WITHOUT = 0.4, 2.0


class Suspicion(NamedTuple):
    share: float
    typical_vote: float

    def declines(self, off_topic: float, right: float, vote: float) -> bool:
        """Only the odds of a right intent count, since declining a wrong one loses nothing.

        Input with a good vote is at least close to its intent, and is rather given a low confidence.
        """
        odds = self.share * off_topic / right
        if odds * _STRICTNESS_WITHOUT <= 1:
            return False
        shortfall = min(max(1 - vote / self.typical_vote, 0.0), 1.0)
        return odds * (_STRICTNESS_WITH_VOTE + shortfall * (_STRICTNESS_WITHOUT - _STRICTNESS_WITH_VOTE)) > 1


def suspicion_of(inventory: Inventory, examples: int, typical_vote: float) -> Suspicion:
    """Where votes are typically high, off-topic input stands out, and less suspicion catches as much."""
    if inventory.examples[NO_INTENT] and not inventory.marks_bare_answers:
        return Suspicion(_WITH_NEGATIVES, typical_vote)
    clearness = min(max((typical_vote - _UNCLEAR_VOTE) / (_CLEAR_VOTE - _UNCLEAR_VOTE), 0.0), 1.0)
    usual = _USUAL + clearness * (_WHERE_CLEAR - _USUAL)
    as_sketch = _IN_SKETCH * (_SKETCH / max(examples, _SKETCH)) ** _FADING
    return Suspicion(max(usual, as_sketch), typical_vote)
