"""Grow entity lists from a few seeds and a log of utterances, and label the log.

In one process:

    run = bootstrap(utterances, {"city": ["denver", "new york"]}, language="en")
    run.report.entities, run.report.candidates, run.report.patterns, run.labelled()

As a job, the same steps. Each is a pure function of its arguments, and so safe to repeat:

    corpus = Corpus(utterances, language)     # once in each process: keep it between steps
    state = start(corpus, seeds, rejected=rejected, method=method)
    while not state.done:
        findings = [search(corpus, state, shard, shards) for shard in range(shards)]     # in any process
        state = advance(corpus, state, findings)
    outcome = report(corpus, state)
    examples = label(corpus, state)           # or label(corpus, state, lines=range(...)), in any process

- An utterance is a text, or a pair of a text and its `expected`, as `reibun.formats.read_corpus` gives.
- `State` and `Report` are pydantic models: store `model_dump(mode="json")`, restore with `model_validate`.
  `Findings` and the labelled examples are plain JSON values. States and findings can reach megabytes.
- The outcome depends neither on the number of shards nor on the order of the findings.
- `state.round` and `state.sizes` tell the progress. The number of rounds isn't known beforehand.
- `Corpus` and `start` raise `InvalidDataError` for an empty corpus, a phrase under two types, or seeds of
  which none occurs. `check_seeds` finds the faults that need no corpus. Lesser faults go in `notes`.
- To accept only some candidates, pass their phrases and the seeds to `keep_phrases`.
"""

from reibun.bootstrap.corpus import Corpus
from reibun.bootstrap.records import Candidate, Findings, Method, Pattern, Report, State
from reibun.bootstrap.seeds import check_seeds
from reibun.bootstrap.steps import Run, advance, bootstrap, keep_phrases, label, report, search, start

__all__ = [
    "Candidate",
    "Corpus",
    "Findings",
    "Method",
    "Pattern",
    "Report",
    "Run",
    "State",
    "advance",
    "bootstrap",
    "check_seeds",
    "keep_phrases",
    "label",
    "report",
    "search",
    "start",
]
