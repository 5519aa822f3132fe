"""Which features a new phrase shares with the most similar stored one.

A feature is copied only if the two share a cue for it, and it doesn't vary with the words that differ.
A cue is a word that comes with one value only. A word is optional if phrases with and without it
share a cue, as "small room" and "small conference room" do.
"""

import json
from collections import Counter
from itertools import islice, takewhile

from reibun.distance import NEAREST, WordDistance
from reibun.phrases.senses import OWN, Features
from reibun.phrases.tally import tally, tally_under
from reibun.tokens import Words, words_of
from reibun.values import word_class
from reibun.values.language import Language
from reibun.values.outlines import BLANKS, NUMBER, is_light
from reibun.values.terms import vocabulary

_COMMONEST_CUE = 500
"""A word in more wordings than this is not looked at, which bounds the time of a search."""
_CANDIDATES = 12
_KIN = 64
_VARIED = 3
"""So many wordings show that a feature isn't tied to one."""
_OUTWEIGHS = 3

Feature = tuple[str, str]


class Wordings:
    """Wordings and the features that they carry, counted once for each stored phrase."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._features: dict[Words, dict[Features, int]] = {}
        self._with_word: dict[str, dict[Words, int]] = {}
        self._with_feature: dict[Feature, dict[Words, int]] = {}
        self._feature_counts: dict[Feature, int] = {}
        self._count = 0
        self._cues: dict[str, dict[Feature, int]] = {}

    def count(self, wording: Words, features: Features, change: int) -> None:
        tally_under(self._features, wording, features, change)
        for word in set(wording):
            tally_under(self._with_word, word, wording, change)
        for feature in set(features):
            tally_under(self._with_feature, feature, wording, change)
            tally(self._feature_counts, feature, change)
        self._count += change
        self._cues = {}

    def features_of(self, said: Words, distance: WordDistance) -> Features:
        if said in self._features:
            return self._of_same(said)
        return self._of_similar(said, distance) or self._of_kin(said, distance) or self._constant(said)

    def _of_same(self, wording: Words) -> Features:
        """The features of a stored wording, whose blanks may be filled in a new way."""
        counts = self._features[wording]
        usual, total = max(counts, key=lambda features: (counts[features], features)), sum(counts.values())
        if total == 1 and len(wording) == 1 and wording[0] in BLANKS and not self._is_telling(wording[0]):
            return ()
        agreed = self._agreed(wording)
        return tuple(
            feature
            for feature in usual
            if feature in agreed or (2 * counts[usual] > total and self._goes_by_wording(feature))
        )

    def _goes_by_wording(self, feature: Feature) -> bool:
        """Whether some wording always has the feature, whatever fills its blanks."""
        counts = self._with_feature[feature]
        return len(counts) <= _COMMONEST_CUE and any(
            count > 1 and feature in self._agreed(wording) for wording, count in counts.items()
        )

    def _of_similar(self, said: Words, distance: WordDistance) -> Features:
        shared = Counter(stored for word in set(said) if self._cued(word) for stored in self._with_word[word])
        nearest = sorted(shared, key=lambda stored: (len(stored) - 2 * shared[stored], stored))[:_CANDIDATES]
        carried = {
            stored: tuple(feature for feature in self._agreed(stored) if self._holds(feature, said, stored))
            for stored in nearest
        }
        most = max(map(len, carried.values()), default=0)
        best = {stored: features for stored, features in carried.items() if len(features) == most}
        if len(set(best.values())) < 2:
            return next(iter(best.values()), ())
        return best[min(best, key=lambda stored: (distance.between_phrases(said, stored), stored))]

    def _holds(self, feature: Feature, said: Words, stored: Words) -> bool:
        """Whether a feature of a stored wording survives the differences between it and what was said."""
        shared, missing, added = set(said) & set(stored), set(stored) - set(said), set(said) - set(stored)
        support = max(self._cued(word).get(feature, 0) for word in shared)
        if not support or (feature[0] == OWN and any(self._tells_value(w, feature) for w in missing | added)):
            return False
        may_be_terse = not added and any(feature in self._cued(w) and self._is_telling(w) for w in shared)
        return all(
            self._is_optional(word, feature[0]) or (may_be_terse and is_light(word, self._language))
            for word in missing
        ) and all(self._may_be_added(word, feature, support) for word in added)

    def _may_be_added(self, word: str, feature: Feature, support: int) -> bool:
        if word not in self._with_word:
            return is_light(word, self._language) or self._is_category(feature)
        if feature in self._cued(word):
            return True
        rival = max((n for other, n in self._cued(word).items() if other[0] == feature[0]), default=0)
        if feature[0] != OWN:
            return rival * _OUTWEIGHS <= support
        return self._is_optional(word, OWN) or (not rival and is_light(word, self._language))

    def _of_kin(self, said: Words, distance: WordDistance) -> Features:
        """What all the stored words of a new word's lowest category would give in its place."""
        for first, last in distance.thesaurus.find(said):
            if self._knows(said[first:last]):
                continue
            kin = takewhile(lambda pair: pair[1] <= NEAREST, distance.thesaurus.kin(said[first:last]))
            known = [word for word, _ in islice(kin, _KIN) if self._knows(word)]
            variants = [(*said[:first], *word, *said[last:]) for word in known]
            found = [
                self._agreed(v) if v in self._features else self._of_similar(v, distance) for v in variants
            ]
            found = [features for features in found if features]
            agreed = tuple(feature for feature in next(iter(found), ()) if all(feature in f for f in found))
            if safe := tuple(feature for feature in agreed if self._extends_to_kin(feature, len(found))):
                return safe
        return ()

    def _knows(self, word: Words) -> bool:
        return all(token in self._with_word for token in word)

    def _extends_to_kin(self, feature: Feature, witnesses: int) -> bool:
        """Kin are not synonyms: Tuesday is kin to Monday, and must not get its value."""
        if feature[0] == OWN:
            return witnesses > 1 and not self._is_name(feature)
        return witnesses > 1 or self._feature_counts[feature] < self._count

    def _constant(self, said: Words) -> Features:
        """The features that every wording has, if those are varied and `said` has all that they share."""
        known = vocabulary(self._language)
        if len(self._features) < _VARIED or any(w in known and w not in self._with_word for w in said):
            return ()
        # What all wordings have, any one of them has.
        some, counts = next(iter(self._features.items()))
        if any(len(self._with_word[word]) == len(self._features) and word not in said for word in some):
            return ()
        everywhere = [f for f in next(iter(counts)) if f[0] != OWN and self._feature_counts[f] == self._count]
        return tuple(sorted(everywhere))

    def _agreed(self, wording: Words) -> Features:
        first, *others = sorted(self._features[wording])
        return tuple(feature for feature in first if all(feature in other for other in others))

    def _cued(self, word: str) -> dict[Feature, int]:
        """The features that a word is a cue for, with the number of phrases that show it."""
        wordings = self._with_word.get(word, {})
        if not 0 < len(wordings) <= _COMMONEST_CUE:
            return {}
        if word not in self._cues:
            agreed = set.intersection(*(set(self._agreed(wording)) for wording in wordings))
            self._cues[word] = dict.fromkeys(agreed, sum(wordings.values()))
        return self._cues[word]

    def _is_telling(self, word: str) -> bool:
        """Whether a cue sets some phrases apart from others."""
        return word != NUMBER and len(self._with_word[word]) < len(self._features)

    def _is_optional(self, word: str, label: str) -> bool:
        wordings = self._with_word[word].keys()
        return len(wordings) <= _COMMONEST_CUE and any(
            cue != NUMBER
            and any(feature[0] == label for feature in self._cued(cue))
            and not self._with_word[cue].keys() <= wordings
            for cue in {cue for wording in wordings for cue in wording}
        )

    def _tells_value(self, word: str, feature: Feature) -> bool:
        """Numbers and date words always matter, but for the likes of the "one" in "the big one"."""
        if not word[0].isdecimal() and not word_class(word, self._language.code):
            return False
        has_number = any(map(str.isdecimal, str(json.loads(feature[1]))))
        return has_number or word not in self._with_word or not self._is_optional(word, OWN)

    def _is_category(self, feature: Feature) -> bool:
        """Whether a feature sorts phrases, so that one more word doesn't make another thing of them."""
        return feature[0] != OWN or (
            len(self._with_feature[feature]) >= _VARIED and not self._is_name(feature)
        )

    def _is_name(self, feature: Feature) -> bool:
        """Whether a value is one of its own wordings, as "New York" is, or holds a number."""
        value = json.loads(feature[1])
        if not isinstance(value, str):
            return not isinstance(value, bool)
        return words_of(value) in self._with_feature[feature] or any(map(str.isdecimal, value))
