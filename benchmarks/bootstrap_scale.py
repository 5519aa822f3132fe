"""Time and memory: `python -m benchmarks.bootstrap_scale [--sizes 10000 100000] [--workers 1 2]`.

The utterances are those of `benchmarks.varied`.
Workers are processes that share the steps as a job's do. Each reads and indexes the corpus for itself.
"""

import argparse
import functools
import json
import multiprocessing
import os
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks import varied
from reibun.bootstrap import Corpus, Findings, State, advance, label, report, search, start

SEEDS = {
    "city_name": ["denver", "boston", "new york", "seattle", "las vegas"],
    "cuisine": ["thai", "italian", "mexican", "greek", "indian"],
    "country": ["brazil", "kenya", "france", "japan", "new zealand"],
}


@functools.cache
def _corpus(path: Path) -> Corpus:
    return Corpus(path.read_text("utf-8").splitlines())


def _start(path: Path) -> State:
    return start(_corpus(path), SEEDS)


def _search(path: Path, state: State, shard: int, shards: int) -> Findings:
    return search(_corpus(path), state, shard, shards)


def _advance(path: Path, state: State, findings: list[Findings]) -> State:
    return advance(_corpus(path), state, findings)


def _finish(path: Path, state: State, shard: int, shards: int) -> tuple[int, float]:
    """Write a share of the results. Return the different utterances, and the peak memory in GB."""
    corpus = _corpus(path)
    lines = range(shard * len(corpus.lines) // shards, (shard + 1) * len(corpus.lines) // shards)
    with path.with_suffix(f".{shard}").open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(example) + "\n" for example in label(corpus, state, lines))
        if shard == 0:
            out.write(report(corpus, state).model_dump_json())
    return len(corpus.starts), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure(path: Path, workers: int) -> str:
    with ExitStack() as stack:
        spawn = multiprocessing.get_context("spawn")
        pools = [stack.enter_context(ProcessPoolExecutor(1, spawn)) for _ in range(workers)]

        def on_all(step: Any, *arguments: Any) -> list[Any]:
            calls = [pool.submit(step, *arguments, shard, workers) for shard, pool in enumerate(pools)]
            return [call.result() for call in calls]

        # Loading the kernels and the lexicon takes the same time at any size, and would flatter the ratios.
        on_all(_warm_up)
        began = time.perf_counter()
        state, *_ = [call.result() for call in [pool.submit(_start, path) for pool in pools]]
        while not state.done:
            state = pools[0].submit(_advance, path, state, on_all(_search, path, state)).result()
        distinct, memory = max(on_all(_finish, path, state))
        seconds = time.perf_counter() - began
    added = sum(state.sizes.values())
    return f"{distinct:,} | {workers} | {state.round} | {added:,} | {seconds:.1f} | {memory:.2f}"


def _warm_up(shard: int, shards: int) -> None:
    corpus = Corpus(["fly to denver today", "fly to oslo today"])
    state = start(corpus, SEEDS)
    report(corpus, advance(corpus, state, [search(corpus, state, shard, shards)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=(10_000, 100_000, 1_000_000))
    parser.add_argument("--workers", type=int, nargs="+", default=(1, 2))
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # A worker gets one core.
    print(
        "| utterances | different | workers | rounds | candidates | seconds | GB a worker |",
        "|---" * 7 + "|",
        sep="\n",
    )
    with tempfile.TemporaryDirectory() as folder:
        for size in options.sizes:
            path = Path(folder, "corpus.txt")
            path.write_text("\n".join(row["text"] for row in varied.examples(size)), "utf-8")
            for workers in options.workers:
                print(f"| {size:,} | {measure(path, workers)} |", flush=True)


if __name__ == "__main__":
    main()
