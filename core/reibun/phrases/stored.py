"""The phrases that the examples have for one label."""

from reibun.phrases.senses import PLAIN, Sense
from reibun.phrases.tally import tally_under
from reibun.tokens import Words


class StoredPhrases:
    """Each phrase with its senses."""

    def __init__(self, label: str, language: str) -> None:
        self._senses: dict[Words, dict[Sense, int]] = {}

    def __bool__(self) -> bool:
        return bool(self._senses)

    def count(self, words: Words, sense: Sense, change: int) -> None:
        tally_under(self._senses, words, sense, change)

    def sense(self, words: Words) -> Sense | None:
        """What most examples that say anything say that a phrase means, or None if it isn't stored."""
        senses = self._senses.get(words)
        return max(senses, key=lambda sense: (sense != PLAIN, senses[sense], sense)) if senses else None
