"""The plan of a bootstrap job."""

import itertools

from reibun import bootstrap
from reibun.bootstrap import Corpus, State
from reibun_app.jobs.steps import Bench, Runner
from reibun_app.storage import corpora, projects
from reibun_app.storage.parts import PART_SIZE, count_parts


def plan(job: Runner) -> None:
    job.share(start)
    for rounds in itertools.count():
        shards = job.share(search, rounds)
        if job.do(advance, rounds, shards):
            job.share(label, rounds + 1)
            return


def start(bench: Bench, shard: int, shards: int) -> None:
    """Shared only so that all workers index the corpus at the same time."""
    corpus, options = bench.remembered(_corpus), bench.job.options
    if shard == 0:
        lists = bench.load("lists")
        state = bootstrap.start(
            corpus,
            lists["seeds"],
            rejected=lists["rejected"],
            method=options["method"],
            threshold=options["threshold"],
        )
        _store_state(bench, state)


def search(bench: Bench, rounds: int, shard: int, shards: int) -> None:
    findings = bootstrap.search(bench.remembered(_corpus), _state(bench, rounds), shard, shards)
    bench.store(_findings(rounds, shards), findings, shard)


def advance(bench: Bench, rounds: int, shards: int) -> bool:
    """End a round, and say whether it was the last."""
    findings = [bench.load(_findings(rounds, shards), shard) for shard in range(shards)]
    state = bootstrap.advance(bench.remembered(_corpus), _state(bench, rounds), findings)
    _store_state(bench, state)
    return state.done


def label(bench: Bench, rounds: int, shard: int, shards: int) -> None:
    corpus, state = bench.remembered(_corpus), _state(bench, rounds)
    if shard == 0:
        bench.store("report", bootstrap.report(corpus, state).model_dump(mode="json"), is_result=True)
    size = len(corpus.lines)
    first, last = (count_parts(size) * edge // shards for edge in (shard, shard + 1))
    labelled = bootstrap.label(corpus, state, range(first * PART_SIZE, min(last * PART_SIZE, size)))
    for number in range(first, last):
        bench.store("labelled", list(itertools.islice(labelled, PART_SIZE)), number, is_result=True)


STEPS = (start, search, advance, label)


def _corpus(bench: Bench) -> Corpus:
    job = bench.job
    assert job.corpus_id is not None
    with bench.database.reading() as connection:
        language = projects.load_settings(job.snapshot(connection)).language
        utterances = list(corpora.utterances(connection, job.corpus_id, 0, job.options["utterances"]))
    return Corpus(utterances, language)


def _findings(rounds: int, shards: int) -> str:
    return f"findings of round {rounds} in {shards} shards"


def _state(bench: Bench, rounds: int) -> State:
    return State.model_validate(bench.load("state", rounds))


def _store_state(bench: Bench, state: State) -> None:
    bench.store("state", state.model_dump(mode="json"), state.round)
    bench.tell(round=state.round, candidates=state.sizes, notes=state.notes)
