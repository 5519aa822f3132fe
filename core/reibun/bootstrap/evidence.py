"""What speaks for and against each mention of some phrases, the first of which are a type's list.

A listed phrase never vouches for itself: it is measured against the rest of the list. So it can be judged
again like any candidate, and the seeds show what the measures of a right phrase look like.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reibun.bootstrap.contexts import Contexts, lifts, unit
from reibun.bootstrap.corpus import Mentions, Phrases
from reibun.jit import Bools, Doubles, Floats, Ints, Longs, leaf

Values = NDArray[np.floating[Any]]
Measures = dict[str, Values]

_BUCKETS = 256
_CONTEXT_AXES = 96
_SCATTER = 2654435761


class Cover(NamedTuple):
    """Where listed phrases are."""

    starts: Longs
    reaches: Longs
    """The furthest end of the mentions up to each."""

    @classmethod
    def of(cls, mentions: Mentions) -> "Cover":
        order = np.argsort(mentions.start)
        return cls(mentions.start[order], np.maximum.accumulate(np.append(0, mentions.end[order])))

    def reach(self, positions: Longs) -> Longs:
        return self.reaches[np.searchsorted(self.starts, positions, "right")]

    def hides(self, mentions: Mentions) -> Bools:
        """Whether each mention is part of a longer one, as "york" is of "new york"."""
        return (self.reach(mentions.start) > mentions.end) | (self.reach(mentions.start - 1) >= mentions.end)


class Evidence:
    """Measures of mentions, and of phrases as points in several spaces.

    `trust` is 1 for a seed, its score for another listed phrase, and 0 for the rest.
    """

    def __init__(
        self, contexts: Contexts, name: str, phrases: Phrases, trust: Doubles, cover: Cover, most: int | None
    ):
        self.contexts, self.phrases, self.trust = contexts, phrases, trust
        sample = contexts.corpus.mentions(phrases, most)
        is_hidden = cover.hides(sample)
        sampled = np.bincount(sample.phrase)
        self.hidden_share = np.bincount(sample.phrase, is_hidden) / sampled
        self.mentions = found = sample.where(~is_hidden | (self.hidden_share == 1)[sample.phrase])
        self.sizes = np.bincount(found.phrase)
        self._stands_for = (phrases.counts / sampled)[found.phrase]
        self.counts = np.bincount(found.phrase, self._stands_for)
        self.weights = damped(trust, found)
        self.say = trust * self.counts / (self.counts + 1)
        """How much each phrase counts in what is typical of the list."""
        self.measures: Measures = {
            "opens": 1.0 * (contexts.corpus.words[found.start - 1] < 0),
            "closes": 1.0 * (contexts.corpus.words[found.end] < 0),
            "cuts_before": 1.0 * (cover.reach(found.start - 1) > found.start),
            "cuts_after": 1.0 * (cover.reach(found.end - 1) > found.end),
        }
        self.spaces: dict[str, Floats] = {}
        self._measure_sides()
        self._measure_question(name)
        self._measure_neighbours()

    def mean(self, values: Values) -> Doubles:
        """By phrase, over its mentions."""
        means: Doubles = np.bincount(self.mentions.phrase, values) / self.sizes
        return means

    def _measure_sides(self) -> None:
        found, size = self.mentions, len(self.contexts.corpus.suffixes)
        listed = self._stands_for * (self.trust > 0)[found.phrase]
        sides = zip(("before", "after"), self.contexts.sides, self.contexts.around(found), strict=True)
        for name, side, trigrams in sides:
            hits, totals, profile = [], [], np.zeros(len(self.sizes) * _BUCKETS)
            for depth in range(len(side.keys)):
                keys = side.keys[depth][trigrams].astype(np.int64)
                tally, total = _Tally(found.phrase, keys), side.totals[depth][keys]
                own = tally.own(self._stands_for)
                hits.append(tally.others(self.weights))
                totals.append(np.maximum(total - own, 0))
                self.measures[f"{name}_{depth}_listed"] = tally.others(listed) / (totals[-1] + 1)
                if depth < 2:
                    # High in "first class": the neighbour goes with this phrase, and the phrase with it.
                    self.measures[f"{name}_{depth}_habit"] = (own - 1) / self.counts[found.phrase]
                    self.measures[f"{name}_{depth}_monopoly"] = np.minimum((own - 1) / total, 1)
                scattered = (keys * 3 + depth + 1) * _SCATTER >> 13
                worth = np.log(size / (total + 3) + 1) / np.sqrt(own) / (depth + 1)
                signs = (scattered // _BUCKETS % 2) * 2 - 1
                profile += np.bincount(
                    found.phrase * _BUCKETS + scattered % _BUCKETS, worth * signs, len(profile)
                )
            for depth, lift in enumerate(lifts(hits, totals, self._rate())):
                self.measures[f"{name}_{depth}_lift"] = lift
            self.spaces[name] = unit(profile.reshape(-1, _BUCKETS))
        self.measures["weaker_lift"] = np.minimum(
            self.measures["before_2_lift"], self.measures["after_2_lift"]
        )

    def _measure_question(self, name: str) -> None:
        questions = self.contexts.questions[self.contexts.corpus.utterance_at(self.mentions.start)]
        hits = _Tally(self.mentions.phrase, questions).others(self.weights)
        (lift,) = lifts([hits], [self.contexts.question_totals[questions]], self._rate())
        asked = 1.0 * self.contexts.asks_for(name)[questions]
        whole = self.measures["opens"] * self.measures["closes"]
        self.measures |= {"question_lift": lift, "asked": asked, "answers": asked * whole}

    def _rate(self) -> Doubles:
        """For each mention, the rate of the other listed phrases in the corpus."""
        own = np.bincount(self.mentions.phrase, self.weights)
        rate: Doubles = (own.sum() - own)[self.mentions.phrase] / len(self.contexts.corpus.suffixes)
        return rate

    def _measure_neighbours(self) -> None:
        """Likeness by word vectors, which lets "a thai cafe" profit from "a greek restaurant"."""
        corpus, (phrase, start, end) = self.contexts.corpus, self.mentions
        vectors = unit(self.contexts.vectors[:, :_CONTEXT_AXES])
        utterance = corpus.utterance_at(start)
        windows = {
            "word_before": [(start - 1, start)],
            "word_after": [(end, end + 1)],
            "topic": [
                (np.maximum(corpus.starts[utterance], start - 10), start),
                (end, np.minimum(corpus.ends[utterance], end + 10)),
            ],
        }
        for name, parts in windows.items():
            sums, likeness = np.zeros((len(self.sizes), _CONTEXT_AXES), np.float32), np.zeros(len(start))
            for low, high in parts:
                _add_vectors(corpus.words, vectors, phrase, low, high, sums)
            self.spaces[name] = unit(sums)
            centres = centre_of_others(self.spaces[name], self.say)
            for low, high in parts:
                _add_products(corpus.words, vectors, phrase, low, high, centres, likeness)
            self.measures[name] = likeness / np.sqrt(np.maximum(sum(high - low for low, high in parts), 1))


class _Tally:
    """Sums over the mentions that share a key, with each phrase's own kept apart."""

    def __init__(self, phrases: Longs, keys: Longs) -> None:
        self._keys = np.unique(keys, return_inverse=True)[1]
        self._pairs = np.unique(phrases * len(keys) + self._keys, return_inverse=True)[1]

    def own(self, weights: Doubles) -> Doubles:
        return np.bincount(self._pairs, weights)[self._pairs].astype(np.float64, copy=False)

    def others(self, weights: Doubles) -> Doubles:
        return np.maximum(np.bincount(self._keys, weights)[self._keys] - self.own(weights), 0)


def damped(trust: Doubles, sample: Mentions) -> Doubles:
    """A weight for each mention. A phrase weighs as the root of its mentions, so that none rules the list.

    Only those in the sample count. If each stood for thousands, any context that the sample happens to lack
    would seem to be one that the list shuns, and a larger corpus would give fewer phrases.
    """
    weights: Doubles = trust[sample.phrase] / np.sqrt(np.bincount(sample.phrase)[sample.phrase])
    return weights


def centre_of_others(points: Floats, weights: Doubles) -> Floats:
    """For each point, the direction of the weighted sum of the others."""
    weighted = points * weights[:, None].astype(np.float32)
    return unit(weighted.sum(axis=0) - weighted)


@leaf
def _add_vectors(words: Ints, vectors: Floats, rows: Longs, lows: Longs, highs: Longs, sums: Floats) -> None:
    for index in range(len(rows)):
        row = rows[index]
        for word in words[lows[index] : highs[index]]:
            if word >= 0:
                for axis in range(vectors.shape[1]):
                    sums[row, axis] += vectors[word, axis]


@leaf
def _add_products(
    words: Ints, vectors: Floats, rows: Longs, lows: Longs, highs: Longs, centres: Floats, sums: Doubles
) -> None:
    for index in range(len(rows)):
        row, product = rows[index], np.float32(0)
        for word in words[lows[index] : highs[index]]:
            if word >= 0:
                for axis in range(vectors.shape[1]):
                    product += centres[row, axis] * vectors[word, axis]
        sums[index] += product
