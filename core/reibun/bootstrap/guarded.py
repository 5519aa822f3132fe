"""The default method: alignment proposes, and each phrase is judged by all of its mentions together."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from reibun.bootstrap.contexts import Contexts
from reibun.bootstrap.corpus import END, Corpus, Mentions, Phrases
from reibun.bootstrap.evidence import Cover, Evidence, damped
from reibun.bootstrap.features import mention_features, phrase_features
from reibun.bootstrap.judge import judges
from reibun.bootstrap.proposals import best_of, best_spans, price_list
from reibun.bootstrap.records import Entry, Finding, Pattern, State, TypeState
from reibun.bootstrap.wording import spell
from reibun.jit import Bools, Doubles
from reibun.tokens import Words

MAX_ROUNDS = 20

_BARS = (0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75)
"""The score that admits a phrase, by round. What has failed often is likelier to pass by chance."""
_KEPT = 0.3
_FADING = 0.85
"""Each round's phrases are trusted less than the last's, which keeps a list near its seeds."""
_RIVAL_ODDS = 1.5
_RUN_ON_ODDS = 8
_ANSWER_ODDS = 8
"""For a phrase that is the whole answer to a question for its type."""
_LABELLED = 0.33
_SAMPLED = 40
_FEWEST_ADDED = 4
_FEWEST_JUDGED = 400
_MOST_JUDGED = 10_000
_SHOWN_WORDS = 2


class Guarded:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._contexts = corpus, Contexts(corpus)

    def search(self, state: State, name: str, shard: int, shards: int) -> list[Finding]:
        """The phrases of this shard that the list's patterns fit best."""
        kind = state.types[name]
        if not _is_growing(state, kind):
            return []
        known = self._corpus.mentions(self._listed(kind), _SAMPLED)
        weights = damped(_trust(kind.entries), known)
        prices = price_list(self._contexts, known, weights, self._contexts.answers(name, _SAMPLED))
        found = best_spans(self._contexts, prices, shard, shards, _wanted(kind))
        return list(map(tuple, found.tolist()))

    def propose(self, state: State, name: str, findings: list[Finding]) -> TypeState:
        """Judge the findings and the list itself. Drop what no longer fits, and add the best of the rest."""
        kind = state.types[name]
        if not _is_growing(state, kind):
            return kind
        scores = self._scores(state, name, self._pool(state, kind, findings))
        rescored = [
            Entry(words=entry.words, score=score if entry.round else entry.score, round=entry.round)
            for entry in kind.entries
            for score in [scores.pop(entry.words)]
        ]
        # A list at most doubles in a round, so that the surest phrases get to judge the rest.
        room = max(_FEWEST_ADDED, len(kind.entries)) if state.round < MAX_ROUNDS - 1 else 0
        added = [
            Entry(words=words, score=scores[words], round=state.round + 1)
            for words in _admitted(scores, state.round)[:room]
        ]
        entries = (*(entry for entry in rescored if entry.score >= _KEPT), *added)
        dropped = (*kind.dropped, *(entry.words for entry in rescored if entry.score < _KEPT))
        return kind.model_copy(update={"entries": entries, "dropped": dropped})

    def _scores(self, state: State, name: str, pool: list[Words]) -> dict[Words, float]:
        """Those of the list and the pool. Rejected phrases seed a rival type, which may win some."""
        kind, cover = state.types[name], self._cover(state)
        counts = self._corpus.find(kind.rejected).counts
        rejected = [words for words, count in zip(kind.rejected, counts, strict=True) if count]
        judged = [entry.words for entry in kind.entries] + pool
        phrases = self._corpus.find(judged + rejected)
        unlisted = (0, len(pool) + len(rejected))
        trust, is_seed = np.pad(_trust(kind.entries), unlisted), np.pad(_are_seeds(kind.entries), unlisted)
        scores = self.judge_phrases(Evidence(self._contexts, name, phrases, trust, cover, _SAMPLED), is_seed)
        if rejected:
            is_rejected = np.arange(len(trust)) >= len(judged)
            rival = self.judge_phrases(
                Evidence(self._contexts, name, phrases, is_rejected.astype(float), cover, _SAMPLED),
                is_rejected,
            )
            scores[rival * (1 - scores) > _RIVAL_ODDS * scores * (1 - rival)] = 0
        return dict(zip(judged, scores[: len(judged)].round(4).tolist(), strict=True))

    def mentions(self, state: State, name: str) -> Mentions:
        """The mentions of listed phrases whose contexts bear the type out."""
        kind = state.types[name]
        evidence = Evidence(
            self._contexts, name, self._listed(kind), _trust(kind.entries), self._cover(state), None
        )
        return evidence.mentions.where(self.judge_mentions(evidence) >= _LABELLED)

    def patterns(self, state: State, name: str, labelled: Mentions) -> tuple[list[Pattern], list[list[str]]]:
        """The contexts of the labelled mentions, and each entry's own, the most widely shared first."""
        corpus = self._corpus
        offsets = np.arange(_SHOWN_WORDS)
        around = np.hstack(
            [labelled.start[:, None] - _SHOWN_WORDS + offsets, labelled.end[:, None] + offsets]
        )
        repeats = corpus.repeats[corpus.utterance_at(labelled.start)].tolist()
        fillers: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        for words, entry, count in zip(
            corpus.words[around].tolist(), labelled.phrase.tolist(), repeats, strict=True
        ):
            fillers[tuple(words)][entry] += count
        patterns, best = [], [list[str]() for _ in state.types[name].entries]
        for words, counts in sorted(
            fillers.items(), key=lambda item: (-len(item[1]), -item[1].total(), item[0])
        ):
            text = spell(
                [*self._shown(words[:_SHOWN_WORDS]), f"<{name}>", *self._shown(words[_SHOWN_WORDS:])]
            )
            patterns.append(Pattern(entity=name, pattern=text, count=counts.total(), phrases=len(counts)))
            for entry in counts:
                best[entry].append(text)
        return patterns, best

    def judge_phrases(self, evidence: Evidence, is_seed: Bools) -> Doubles:
        judge = judges()["phrase"]
        features = phrase_features(evidence, is_seed)
        chances = judge.chance(judge.drive(features))
        # "memphis tennessee" fits wherever "memphis" does, and is a city only if other cities end so.
        runs_on = (features["opens_listed"] > 0) & (features["same_last"] == 0)
        odds = np.where(runs_on, 1 / _RUN_ON_ODDS, 1) * _ANSWER_ODDS ** features["answers"]
        adjusted: Doubles = odds * chances / (odds * chances + 1 - chances)
        return adjusted

    def judge_mentions(self, evidence: Evidence) -> Doubles:
        judge, (own, shared) = judges()["mention"], mention_features(evidence)
        return judge.chance(judge.drive(own) + judge.drive(shared)[evidence.mentions.phrase])

    def _listed(self, kind: TypeState) -> Phrases:
        return self._corpus.find([entry.words for entry in kind.entries])

    def _cover(self, state: State) -> Cover:
        listed = [entry.words for kind in state.types.values() for entry in kind.entries]
        return Cover.of(self._corpus.mentions(self._corpus.find(listed)))

    def _pool(self, state: State, kind: TypeState, findings: list[Finding]) -> list[Words]:
        """The best findings of all shards, without those whose case is closed."""
        seeds = [entry.words for other in state.types.values() for entry in other.entries if not entry.round]
        closed = {*seeds, *kind.rejected, *kind.dropped, *(entry.words for entry in kind.entries)}
        best = best_of(np.array(findings, np.int64).reshape(-1, 3), _wanted(kind)).tolist()
        return [
            words for start, size, _ in best if (words := self._corpus.words_at(start, size)) not in closed
        ]

    def _shown(self, words: Sequence[int]) -> list[str]:
        """Words, with the start of an utterance as `^`, or as what had been asked for."""
        corpus = self._corpus
        return [
            corpus.vocabulary[word]
            if word >= 0
            else "^" + "".join(f"[{n}?]" for n in corpus.questions[END - 1 - word])
            for word in words
            if word != END
        ]


def _admitted(scores: dict[Words, float], rounds_over: int) -> list[Words]:
    """The best first. "minneapolis minnesota" waits if "minneapolis" passes, to be judged beside it."""
    bar = _BARS[min(rounds_over, len(_BARS) - 1)]
    passed = {words: score for words, score in scores.items() if score >= bar}
    return [
        words
        for words in sorted(passed, key=lambda words: -passed[words])
        if not any(part in passed for cut in range(1, len(words)) for part in (words[:cut], words[cut:]))
    ]


def _is_growing(state: State, kind: TypeState) -> bool:
    return any(entry.round == state.round for entry in kind.entries)


def _wanted(kind: TypeState) -> int:
    judged = min(_FEWEST_JUDGED + 2 * len(kind.entries), _MOST_JUDGED)
    return judged + len(kind.entries) + len(kind.rejected) + len(kind.dropped)


def _trust(entries: Sequence[Entry]) -> Doubles:
    return np.array([entry.score * _FADING**entry.round for entry in entries])


def _are_seeds(entries: Sequence[Entry]) -> Bools:
    return np.array([entry.round == 0 for entry in entries])
