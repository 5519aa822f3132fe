"""The steps of a run, and the function that takes them all in one process."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, get_args

import numpy as np

from reibun.bootstrap.classic import MAX_WORDS, Classic
from reibun.bootstrap.corpus import Corpus, Mentions, UtteranceLike, longest_first
from reibun.bootstrap.guarded import Guarded
from reibun.bootstrap.records import Candidate, Finding, Findings, Method, Pattern, Report, State, TypeState
from reibun.bootstrap.seeds import PhrasesByType, check_seeds, first_lists
from reibun.bootstrap.wording import quote
from reibun.errors import InvalidDataError
from reibun.limits import MAX_SPANS
from reibun.tokens import Words, tokenize, words_of

LabelledLine = dict[str, Any]
"""An example, as a line of a file holds it."""

_SHOWN = 3


class _Grower(Protocol):
    """A method, prepared for one corpus. It works on one type at a time."""

    def search(self, state: State, name: str, shard: int, shards: int) -> list[Finding]: ...

    def propose(self, state: State, name: str, findings: list[Finding]) -> TypeState: ...

    def mentions(self, state: State, name: str) -> Mentions: ...

    def patterns(
        self, state: State, name: str, labelled: Mentions
    ) -> tuple[list[Pattern], list[list[str]]]: ...


def start(
    corpus: Corpus,
    seeds: PhrasesByType,
    *,
    rejected: PhrasesByType | None = None,
    method: Method = "guarded",
    threshold: float | None = None,
) -> State:
    """The state before the first round. Only `classic` has a threshold."""
    if method not in get_args(Method):
        raise InvalidDataError(f"{method!r} is no method. Use one of: {', '.join(get_args(Method))}.")
    if threshold is not None and method != "classic":
        raise InvalidDataError("Only the method 'classic' has a threshold. Choose it, or leave that out.")
    if threshold is not None and not 0 < threshold < 1:
        raise InvalidDataError(f"The threshold is {threshold}. Give one between 0 and 1, such as 0.3.")
    if method == "classic" and len(corpus.suffixes) > MAX_WORDS:
        raise InvalidDataError(
            f"The corpus has {len(corpus.suffixes):,} words without its repeats, and 'classic' takes at most "
            f"{MAX_WORDS:,}, as it aligns each pattern with all of them. Use 'guarded', or a sample."
        )
    types, notes = first_lists(corpus, seeds, rejected or {})
    return State(method=method, threshold=threshold, types=types, notes=tuple(notes))


def search(corpus: Corpus, state: State, shard: int = 0, shards: int = 1) -> Findings:
    """One shard, counted from 0, of the next round's alignments."""
    grower = _grower(corpus, state.method)
    return {name: grower.search(state, name, shard, shards) for name in _seeded(state)}


def advance(corpus: Corpus, state: State, findings: Iterable[Findings]) -> State:
    """End a round with the findings of all its shards. The run is done when no list gains a phrase."""
    grower, shards, types = _grower(corpus, state.method), list(findings), dict(state.types)
    for name in _seeded(state):
        types[name] = grower.propose(state, name, [found for shard in shards for found in shard[name]])
    types = _one_type_each(types)
    has_grown = any(entry.round > state.round for kind in types.values() for entry in kind.entries)
    return state.model_copy(update={"types": types, "round": state.round + 1, "done": not has_grown})


def report(corpus: Corpus, state: State) -> Report:
    """The lists, their candidates and their patterns."""
    entities = {name: list(kind.seeds) for name, kind in sorted(state.types.items())}
    candidates, patterns = [], []
    for name, labelled in _labelled_mentions(corpus, state).items():
        found, best = _grower(corpus, state.method).patterns(state, name, labelled)
        patterns += sorted(found, key=lambda pattern: (-pattern.phrases, -pattern.count, pattern.pattern))
        ranked = sorted(
            _candidates(corpus, state.types[name], name, labelled, best),
            key=lambda candidate: (-candidate.score, -candidate.count, candidate.phrase),
        )
        candidates += ranked
        entities[name] += [candidate.phrase for candidate in ranked]
    return Report(
        entities=entities, candidates=candidates, patterns=patterns, rounds=state.round, notes=state.notes
    )


def label(corpus: Corpus, state: State, lines: range | None = None) -> Iterator[LabelledLine]:
    """An example for each line of the corpus, or for those in `lines`, with spans of the seeded types."""
    by_type = _labelled_mentions(corpus, state)
    names = [name for name, mentions in by_type.items() for _ in range(len(mentions.start))]
    _, starts, ends = Mentions.joined(by_type.values())
    order = np.argsort(starts)
    bounds = np.searchsorted(starts[order], [corpus.starts, corpus.ends])
    for line in range(len(corpus.lines)) if lines is None else lines:
        (text, expected), utterance = corpus.lines[line], corpus.utterance_of_line[line]
        spans, chosen = [], order[bounds[0, utterance] : bounds[1, utterance]][:MAX_SPANS]
        if len(chosen):
            tokens, offset = tokenize(text), corpus.starts[utterance]
            for at in chosen.tolist():
                first, last = tokens.starts[starts[at] - offset], tokens.ends[ends[at] - offset - 1]
                spans.append({"start": first, "end": last, "label": names[at]})
        asked = {"expected": list(expected)} if expected else {}
        yield {"text": text, "spans": spans, "annotated": list(by_type), **asked}


def keep_phrases(examples: Iterable[LabelledLine], kept: PhrasesByType) -> Iterator[LabelledLine]:
    """Labelled lines with only the spans of these phrases."""
    known = {(name, words_of(phrase)) for name, phrases in kept.items() for phrase in phrases}
    for example in examples:
        spans = [
            span
            for span in example["spans"]
            if (span["label"], words_of(example["text"][span["start"] : span["end"]])) in known
        ]
        yield example | {"spans": spans}


@dataclass(frozen=True)
class Run:
    """A finished run."""

    corpus: Corpus
    state: State

    @functools.cached_property
    def report(self) -> Report:
        return report(self.corpus, self.state)

    def labelled(self) -> Iterator[LabelledLine]:
        return label(self.corpus, self.state)


def bootstrap(
    utterances: Iterable[UtteranceLike] | Corpus,
    seeds: PhrasesByType,
    *,
    rejected: PhrasesByType | None = None,
    method: Method = "guarded",
    language: str = "en",
    threshold: float | None = None,
    progress: Callable[[State], None] = lambda state: None,
) -> Run:
    """Take all rounds, and call `progress` before the first and after each. A `Corpus` keeps its language."""
    check_seeds(seeds)
    corpus = utterances if isinstance(utterances, Corpus) else Corpus(utterances, language)
    state = start(corpus, seeds, rejected=rejected, method=method, threshold=threshold)
    progress(state)
    while not state.done:
        state = advance(corpus, state, [search(corpus, state)])
        progress(state)
    return Run(corpus, state)


def _grower(corpus: Corpus, method: Method) -> _Grower:
    grower: _Grower = corpus.prepared(Classic) if method == "classic" else corpus.prepared(Guarded)
    return grower


def _seeded(state: State) -> list[str]:
    """The types that have a seed in the corpus, in an order that no store can change."""
    return sorted(name for name, kind in state.types.items() if kind.entries)


def _one_type_each(types: dict[str, TypeState]) -> dict[str, TypeState]:
    """Types compete for a phrase: it stays where its score is highest."""
    claims = [
        (entry.round > 0, -entry.score, name, entry.words) for name in types for entry in types[name].entries
    ]
    owners: dict[Words, str] = {words: name for _, _, name, words in sorted(claims, reverse=True)}
    return {
        name: kind.model_copy(update={"entries": tuple(e for e in kind.entries if owners[e.words] == name)})
        for name, kind in types.items()
    }


def _labelled_mentions(corpus: Corpus, state: State) -> dict[str, Mentions]:
    """The mentions of each type that get its label. No two overlap."""
    found = {name: _grower(corpus, state.method).mentions(state, name) for name in _seeded(state)}
    together = Mentions.joined(found.values())
    owner = np.repeat(np.arange(len(found)), [len(mentions.start) for mentions in found.values()])
    kept = longest_first(together)
    return {name: together.where(kept[owner[kept] == index]) for index, name in enumerate(found)}


def _candidates(
    corpus: Corpus, kind: TypeState, name: str, labelled: Mentions, patterns: list[list[str]]
) -> Iterator[Candidate]:
    order = np.argsort(labelled.phrase, kind="stable")
    bounds = np.searchsorted(labelled.phrase[order], range(len(kind.entries) + 1))
    for index, entry in enumerate(kind.entries):
        if entry.round:
            own = labelled.where(order[bounds[index] : bounds[index + 1]])
            phrase, samples = quote(
                corpus, own if len(own.start) else corpus.mentions(corpus.find([entry.words]))
            )
            yield Candidate(
                entity=name,
                phrase=phrase,
                score=round(entry.score, 4),
                round=entry.round,
                count=int(corpus.repeats[corpus.utterance_at(own.start)].sum()),
                patterns=tuple(patterns[index][:_SHOWN]),
                samples=tuple(samples[:_SHOWN]),
            )
