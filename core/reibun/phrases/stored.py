"""The phrases that the examples have for one label."""

import json
import zlib

from reibun.distance import WordDistance
from reibun.phrases.index import PhraseIndex
from reibun.phrases.senses import OWN, PLAIN, Features, Sense
from reibun.phrases.tally import tally, tally_under
from reibun.phrases.wordings import Wordings
from reibun.tokens import Words, words_of
from reibun.values.languages import language_for
from reibun.values.outlines import outline

_SAMPLE_SIZE = 48
_COMMONEST = -32
_ECHO = 3
"""Letters. A value that starts like a word of its phrase, as "MON" does, probably stands for that word."""

Sample = list[tuple[Words, Sense]]


class StoredPhrases:
    """Each phrase with its senses. Phrases with values or features are also indexed for similar ones."""

    def __init__(self, language: str) -> None:
        self._language = language_for(language)
        self._plain: dict[Words, int] = {}
        """The counts of phrases that have no value and no features, as most don't."""
        self._senses: dict[Words, dict[Sense, int]] = {}
        self._by_rarity: dict[int, set[Words]] = {}
        self._sample: Sample | None = None
        self._least_sampled = _COMMONEST
        self._annotated = PhraseIndex(language)
        self._values = Wordings(self._language)
        self._features = Wordings(self._language)
        self.labels: dict[str, int] = {}
        """The labels of the phrases' features, and `OWN` if any phrase has a value."""

    def __bool__(self) -> bool:
        return bool(self._plain or self._senses)

    def count(self, words: Words, sense: Sense, change: int) -> None:
        before = self.sense(words)
        if sense == PLAIN:
            tally(self._plain, words, change)
        else:
            tally_under(self._senses, words, sense, change)
        after = self.sense(words) if before else sense
        if before == after:
            return
        # By the zero bits that lead a phrase's hash, so that each class is half as big as the last.
        rarity = -zlib.crc32(" ".join(words).encode(errors="surrogatepass")).bit_length()
        if before is None:
            self._by_rarity.setdefault(rarity, set()).add(words)
        elif after is None:
            self._by_rarity[rarity].remove(words)
        if rarity >= self._least_sampled:
            self._sample = None
        if before and before != PLAIN:
            self._index(words, before, -1)
        if after and after != PLAIN:
            self._index(words, after, 1)

    def sense(self, words: Words) -> Sense | None:
        """What most examples that say anything say that a phrase means, or None if it isn't stored."""
        senses = self._senses.get(words)
        if senses is None:
            return PLAIN if words in self._plain else None
        return next(iter(senses)) if len(senses) == 1 else max(senses, key=lambda each: (senses[each], each))

    def sense_like(self, words: Words) -> Sense | None:
        """The sense of a phrase that is stored but for a safe misspelling, a split or a join."""
        found = self._annotated.values_like(words, OWN) if self.labels else []
        return self.sense(tuple(found[0].split(" "))) if found else None

    def value_of_similar(self, words: Words, distance: WordDistance) -> Features:
        return self._values.features_of(self._respelt(words), distance) if OWN in self.labels else ()

    def features_of_similar(self, words: Words, distance: WordDistance) -> Features:
        return self._features.features_of(outline(self._respelt(words), self._language), distance)

    def sample(self) -> Sample:
        """A bounded choice of phrases that depends on the content alone."""
        if self._sample is None:
            chosen: list[Words] = []
            self._least_sampled = _COMMONEST
            for rarity in sorted(self._by_rarity, reverse=True):
                chosen += self._by_rarity[rarity]
                if len(chosen) >= _SAMPLE_SIZE:
                    self._least_sampled = rarity
                    break
            self._sample = [(words, self.sense(words) or PLAIN) for words in sorted(chosen)]
        return self._sample

    def prepare(self) -> None:
        self._annotated.spellings.prepare()

    def _index(self, words: Words, sense: Sense, change: int) -> None:
        for label, _ in (*sense.own, *sense.features):
            tally(self.labels, label, change)
        entry = OWN, " ".join(words)
        if words and change > 0:
            self._annotated.add([(words, entry)])
        elif words:
            self._annotated.remove(words, entry)
        if sense.own:
            self._values.count(words, sense.own, change)
        if sense.features:
            wording = outline(words, self._language)
            blanked = set(words) - set(wording)
            general = tuple(feature for feature in sense.features if not _echoes(feature[1], blanked))
            self._features.count(wording, general, change)

    def _respelt(self, words: Words) -> Words:
        return next(iter(self._annotated.spellings.respellings(words)), words)


def _echoes(value: str, blanked: set[str]) -> bool:
    """Whether a feature seems to come from the words that its phrase's outline leaves blank."""
    return bool(blanked) and any(
        word[0].isdecimal() or any(other.startswith(word[:_ECHO]) for other in blanked)
        for word in words_of(str(json.loads(value)))
        if word.isalnum()
    )
