"""The method of Kim, Jeong and Lee (2007): whole utterances as patterns, and a threshold on equation 6.

Equation 6 is read as it is written: it divides by all patterns, whether they extract the candidate or not.
Patterns are only ever added, so its sums carry over, and each round aligns only the new patterns.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from reibun.bootstrap.alignment import LABEL, align_all
from reibun.bootstrap.corpus import Corpus, Mentions, longest_first
from reibun.bootstrap.records import Entry, Finding, Pattern, State, TypeState
from reibun.bootstrap.wording import spell
from reibun.jit import Doubles, Longs

THRESHOLD = 0.3
"""The paper's."""

MAX_WORDS = 500_000
"""Words in the different utterances of a corpus. The time grows with their square."""

_POINTS = 1 << 30
_BATCH = 256

Template = tuple[int, ...]


class Classic:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._holders = corpus.utterance_at(corpus.suffixes.astype(np.int64))
        noise = np.random.default_rng(0).integers(1 << 62, size=len(corpus.words)) * 2 + 1

        self._powers = np.cumprod(np.full(len(corpus.words) + 1, noise[-1]))
        self._prefixes = np.concatenate([[0], np.cumsum(noise[corpus.words] * self._powers[:-1])])

    def search(self, state: State, name: str, shard: int, shards: int) -> list[Finding]:
        """The sums of equation 5 over this shard of the patterns that the last round made."""
        kind = state.types[name]
        if all(entry.round < state.round for entry in kind.entries):
            return []
        new = sorted(self._templates(kind, state.round) - self._templates(kind, state.round - 1))
        mine, totals = new[shard::shards], np.empty((0, 3), np.int64)
        for at in range(0, len(mine), _BATCH):
            totals = self._summed(np.concatenate([totals, *map(self._means, mine[at : at + _BATCH])]))
        return [(start, length, points) for start, length, points in totals.tolist()]

    def propose(self, state: State, name: str, findings: list[Finding]) -> TypeState:
        """Add the candidates whose score by equation 6 passes the threshold."""
        kind = state.types[name]
        if not findings:
            return kind
        totals = self._summed(np.array([*kind.totals, *findings], np.int64))
        scores = totals[:, 2] / (_POINTS * len(self._templates(kind, state.round)))
        taken = {entry.words for other in state.types.values() for entry in other.entries} | {*kind.rejected}
        passed = scores > (THRESHOLD if state.threshold is None else state.threshold)
        new = [
            Entry(words=words, score=score, round=state.round + 1)
            for (start, length, _), score in zip(
                totals[passed].tolist(), scores[passed].tolist(), strict=True
            )
            if (words := self._corpus.words_at(start, length)) not in taken
        ]
        return kind.model_copy(
            update={"entries": (*kind.entries, *new), "totals": tuple(map(tuple, totals.tolist()))}
        )

    def mentions(self, state: State, name: str) -> Mentions:
        """The paper labels by lookup."""
        return self._corpus.mentions(self._corpus.find([entry.words for entry in state.types[name].entries]))

    def patterns(self, state: State, name: str, labelled: Mentions) -> tuple[list[Pattern], list[list[str]]]:
        """All patterns, and for each entry those that extract it best from some of its utterances."""
        kind, fillers = state.types[name], dict[Template, dict[int, list[int]]]()
        for last_round in {entry.round for entry in kind.entries}:
            for template, utterance, phrases in self._made(kind, last_round):
                fillers.setdefault(template, {})[utterance] = phrases
        patterns = {
            template: Pattern(
                entity=name,
                pattern=spell(
                    self._corpus.vocabulary[word] if word >= 0 else f"<{name}>" for word in template
                ),
                count=sum(int(self._corpus.repeats[at]) * len(phrases) for at, phrases in sources.items()),
                phrases=len(set().union(*sources.values())),
            )
            for template, sources in sorted(fillers.items())
        }
        return list(patterns.values()), self._best_patterns(kind, patterns)

    def _best_patterns(self, kind: TypeState, patterns: dict[Template, Pattern]) -> list[list[str]]:
        corpus = self._corpus
        sample = corpus.mentions(corpus.find([entry.words for entry in kind.entries]), most=3)
        entry_at = {(start, end): entry for entry, start, end in np.stack(sample, 1).tolist()}
        utterances = np.unique(corpus.utterance_at(sample.start))
        known = {last: self._templates(kind, last - 1) for last in {entry.round for entry in kind.entries}}
        ranked: list[list[tuple[float, str]]] = [[] for _ in kind.entries]
        for template, pattern in patterns.items():
            spans, scores = self._extract(template, utterances)
            for (start, end), score in zip(spans.tolist(), scores.tolist(), strict=True):
                entry = entry_at.get((start, end))
                if entry is not None and template in known[kind.entries[entry].round]:
                    ranked[entry].append((-score, pattern.pattern))
        return [list(dict.fromkeys(pattern for _, pattern in sorted(found))) for found in ranked]

    def _templates(self, kind: TypeState, last_round: int) -> set[Template]:
        """The paper's set P, once the entries of a round have made their patterns."""
        return {template for past in range(last_round + 1) for template, _, _ in self._made(kind, past)}

    def _made(self, kind: TypeState, last_round: int) -> Iterator[tuple[Template, int, list[int]]]:
        """The patterns that the list made after a round, each with its utterance and the entries in it."""
        corpus = self._corpus
        found = corpus.mentions(corpus.find([one.words for one in kind.entries if one.round <= last_round]))
        found = found.where(longest_first(found))
        found = found.where((corpus.words[found.start - 1] >= 0) & (corpus.words[found.end] >= 0))
        rows = np.stack([corpus.utterance_at(found.start), *found], 1).tolist()
        for utterance, group in itertools.groupby(rows, lambda row: row[0]):
            offset, mentions = int(corpus.starts[utterance]), list(group)
            template = corpus.words[offset : corpus.ends[utterance]].tolist()
            for _, _, start, end in reversed(mentions):
                template[start - offset : end - offset] = [LABEL]
            yield tuple(template), utterance, [entry for _, entry, _, _ in mentions]

    def _means(self, template: Template) -> Longs:
        """Equation 5 for each candidate of a pattern. An utterance that shares no word can't align."""
        first_suffix = self._corpus.first_suffix
        shares_a_word = np.zeros(len(self._corpus.starts), np.bool_)
        for word in set(template) - {LABEL}:
            shares_a_word[self._holders[first_suffix[word] : first_suffix[word + 1]]] = True
        spans, scores = self._extract(template, np.flatnonzero(shares_a_word))
        starts, lengths = spans[:, 0], spans[:, 1] - spans[:, 0]
        first, phrase = self._grouped(starts, lengths)
        repeats = self._corpus.repeats[self._corpus.utterance_at(starts)]
        means = np.bincount(phrase, scores * repeats) / np.bincount(phrase, repeats)
        return np.stack([starts[first], lengths[first], np.rint(means * _POINTS).astype(np.int64)], 1)

    def _extract(self, template: Template, utterances: Longs) -> tuple[Longs, Doubles]:
        starts, ends = self._corpus.starts[utterances], self._corpus.ends[utterances]
        best = np.empty(((ends - starts).max(initial=0) + 1, len(template) + 1), np.int32)
        spans = np.empty((len(utterances) * template.count(LABEL), 2), np.int64)
        scores = np.empty(len(spans))
        count = align_all(np.array(template, np.int32), self._corpus.words, starts, ends, best, spans, scores)
        return spans[:count], scores[:count]

    def _summed(self, findings: Longs) -> Longs:
        """One finding for each phrase, at the first position at which it was found."""
        findings = findings[np.argsort(findings[:, 0], kind="stable")]
        first, phrase = self._grouped(findings[:, 0], findings[:, 1])
        totals = np.zeros(len(first), np.int64)
        np.add.at(totals, phrase, findings[:, 2])
        return np.column_stack([findings[first, :2], totals])

    def _grouped(self, starts: Longs, lengths: Longs) -> tuple[Longs, Longs]:
        """The first span of each phrase, and each span's phrase, told apart by a 64-bit rolling hash."""
        hashes = (self._prefixes[starts + lengths] - self._prefixes[starts]) * self._powers[-1 - starts]
        _, first, phrase = np.unique(hashes, return_index=True, return_inverse=True)
        return first, phrase
