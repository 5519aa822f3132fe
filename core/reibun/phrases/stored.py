"""The phrases that the examples have for one label."""

import json
import zlib

from reibun.distance import WordDistance
from reibun.entities import EntityType
from reibun.phrases.lists import PhraseList
from reibun.phrases.senses import OWN, PLAIN, Features, Sense
from reibun.phrases.tally import tally, tally_under
from reibun.phrases.wordings import Wordings
from reibun.spelling import Spellings
from reibun.tokens import Words, words_of
from reibun.values.languages import language_for
from reibun.values.outlines import outline

_SAMPLE_SIZE = 48
_ECHO = 3
"""Letters. A value that starts like a word of its phrase, as "MON" does, probably stands for that word."""


class StoredPhrases:
    """Each phrase with its senses. Phrases with values or features are also indexed for similar ones."""

    def __init__(self, language: str) -> None:
        self._language = language_for(language)
        self._senses: dict[Words, dict[Sense, int]] = {}
        self._by_rarity: dict[int, set[Words]] = {}
        self._spellings = Spellings(language)
        self._annotated = PhraseList(EntityType(), self._spellings)
        self._values = Wordings(self._language)
        self._features = Wordings(self._language)
        self.labels: dict[str, int] = {}
        """The labels of the phrases' features, and `OWN` if any phrase has a value."""

    def __bool__(self) -> bool:
        return bool(self._senses)

    def count(self, words: Words, sense: Sense, change: int) -> None:
        if sense is PLAIN and change > 0 and words not in self._senses:  # Most of a build.
            self._senses[words] = {sense: change}
            self._file_by_rarity(words, is_stored=True)
            return
        before = self.sense(words)
        tally_under(self._senses, words, sense, change)
        after = self.sense(words) if before else sense
        if before is None or after is None:
            self._file_by_rarity(words, is_stored=before is None)
        if before != after:
            self._index(words, before, -1)
            self._index(words, after, 1)

    def sense(self, words: Words) -> Sense | None:
        """What most examples that say anything say that a phrase means, or None if it isn't stored."""
        senses = self._senses.get(words)
        return max(senses, key=lambda sense: (sense != PLAIN, senses[sense], sense)) if senses else None

    def sense_like(self, words: Words) -> Sense | None:
        """The sense of a phrase that is stored but for a safe misspelling, a split or a join."""
        found = self._annotated.values_like(words) if self.labels else []
        return self.sense(tuple(found[0].split(" "))) if found else None

    def value_of_similar(self, words: Words, distance: WordDistance) -> Features:
        return self._values.features_of(self._respelt(words), distance) if OWN in self.labels else ()

    def features_of_similar(self, words: Words, distance: WordDistance) -> Features:
        return self._features.features_of(outline(self._respelt(words), self._language), distance)

    def sample(self) -> list[tuple[Words, Sense]]:
        """A bounded choice of phrases that depends on the content alone."""
        chosen: list[Words] = []
        for rarity in sorted(self._by_rarity, reverse=True):
            if len(chosen) < _SAMPLE_SIZE:
                chosen += self._by_rarity[rarity]
        return [(words, self.sense(words) or PLAIN) for words in sorted(chosen)]

    def _file_by_rarity(self, words: Words, is_stored: bool) -> None:
        """By the zero bits that lead a phrase's hash, so that each class is half as big as the last."""
        rarity = -zlib.crc32(" ".join(words).encode(errors="surrogatepass")).bit_length()
        phrases = self._by_rarity.setdefault(rarity, set())
        (phrases.add if is_stored else phrases.remove)(words)

    def _index(self, words: Words, sense: Sense | None, change: int) -> None:
        if sense is None or sense == PLAIN:
            return
        for label, _ in (*sense.own, *sense.features):
            tally(self.labels, label, change)
        if change > 0:
            self._annotated.set_values({" ".join(words): ()})
        else:
            self._annotated.remove_values([" ".join(words)])
        if sense.own:
            self._values.count(words, sense.own, change)
        if sense.features:
            wording = outline(words, self._language)
            blanked = set(words) - set(wording)
            general = tuple(feature for feature in sense.features if not _echoes(feature[1], blanked))
            self._features.count(wording, general, change)

    def _respelt(self, words: Words) -> Words:
        return next(iter(self._spellings.respellings(words)), words)


def _echoes(value: str, blanked: set[str]) -> bool:
    """Whether a feature seems to come from the words that its phrase's outline leaves blank."""
    return bool(blanked) and any(
        word[0].isdecimal() or any(other.startswith(word[:_ECHO]) for other in blanked)
        for word in words_of(str(json.loads(value)))
        if word.isalnum()
    )
