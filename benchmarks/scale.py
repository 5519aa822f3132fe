"""Size: `python -m benchmarks.scale [corpora intents lists projects cycles] [--sizes 13000 100000]`.

The examples are those of `benchmarks.varied`, and requests and edits use others of the same kind. Each row
comes from a fresh process, with its kernels loaded beforehand. Memory is the peak of the whole process.
"""

import argparse
import itertools
import json
import multiprocessing
import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import reibun
from benchmarks import varied

_Result = TypeVar("_Result")

_PROBES = 1000
_EXAMPLES_PER_INTENT = 40
_PROJECTS, _PROJECT_SIZE, _PROJECT_REQUESTS = 200, 100, 200
_CYCLED_BASE, _READINGS = 2_000, 5


def corpora(options: argparse.Namespace) -> Iterator[str]:
    yield from _corpus_table((size, None) for size in options.sizes)


def intents(options: argparse.Namespace) -> Iterator[str]:
    yield from _corpus_table((count * _EXAMPLES_PER_INTENT, count) for count in options.intents)


def lists(options: argparse.Namespace) -> Iterator[str]:
    yield from _head("list values", "build, s", "add a value, ms", "remove it, ms", "GB")
    for size in options.sizes:
        yield _row(f"{size:,}", *_afresh(_list_figures, size))


def projects(_: argparse.Namespace) -> Iterator[str]:
    yield from _head("projects", "examples each", "MB before", "MB a project", "after requests", "MB in all")
    yield _row(str(_PROJECTS), str(_PROJECT_SIZE), *_afresh(_project_figures))


def cycles(options: argparse.Namespace) -> Iterator[str]:
    step = options.cycles // _READINGS
    yield from _head("add, extract, delete", *(f"{step * at:,}" for at in range(_READINGS + 1)))
    yield _row(f"MB with {_CYCLED_BASE:,} examples", *_afresh(_cycle_figures, step))


def _corpus_table(shapes: Iterable[tuple[int, int | None]]) -> Iterator[str]:
    yield from _head(
        *("examples", "intents", "build, s", "GB", "extract, ms", "first explain, ms", "explain, ms"),
        *("add, ms", "slowest add, ms", "remove, ms", "save, s", "file, MB", "load, s"),
    )
    for size, intent_count in shapes:
        with tempfile.TemporaryDirectory() as folder:
            lines, base = Path(folder, "examples.jsonl"), Path(folder, "base")
            with lines.open("w", encoding="utf-8") as out:
                out.writelines(json.dumps(row) + "\n" for row in varied.examples(size, intents=intent_count))
            probes = list(varied.examples(2 * _PROBES, intents=intent_count, seed=1))
            yield _row(*_afresh(_corpus_figures, lines, probes, base), _afresh(_load_figure, base))


def _corpus_figures(lines: Path, probes: list[dict[str, Any]], base: Path) -> list[str]:
    with lines.open(encoding="utf-8") as opened:
        extractor, build = _timed(reibun.Extractor, map(json.loads, opened))
    _, save = _timed(extractor.save, base)
    texts, added = [row["text"] for row in probes[:_PROBES]], probes[_PROBES:]
    extracts = _times(extractor.extract, texts)
    explains = _times(lambda text: extractor.extract(text, explain=True), texts[:200])
    size, stored = len(extractor.examples), list(itertools.islice(extractor.examples, _PROBES))
    adds, removals = _times(extractor.add, added), _times(extractor.remove, stored)
    return [
        *(f"{size:,}", str(len({name for row in probes for name in row["intents"]}))),
        *(f"{build:.1f}", f"{_peak() / 1024:.2f}", _median(extracts)),
        *(_median(explains[:1]), _median(explains), _median(adds), _median([max(adds)]), _median(removals)),
        *(f"{save:.2f}", f"{base.stat().st_size / 2**20:.0f}"),
    ]


def _load_figure(base: Path) -> str:
    return f"{_timed(lambda: reibun.Extractor.load(base).extract('any flights to denver'))[1]:.2f}"


def _list_figures(size: int) -> list[str]:
    names = [f"{varied.invented(at)} {varied.invented(at % 1009)}" for at in range(size + _PROBES)]
    examples = list(varied.examples(1_000))
    extractor, build = _timed(lambda: reibun.Extractor(examples, entities={"artist": names[:size]}))
    adds = _times(lambda name: extractor.add_values("artist", {name: []}), names[size:])
    removals = _times(lambda name: extractor.remove_values("artist", [name]), names[size:])
    return [f"{build:.1f}", _median(adds), _median(removals), f"{_peak() / 1024:.2f}"]


def _project_figures() -> list[str]:
    next(varied.examples(1))
    before = _peak()
    extractors = [
        reibun.Extractor(varied.examples(_PROJECT_SIZE, intents=10, seed=seed)) for seed in range(_PROJECTS)
    ]
    built = _peak()
    for seed, extractor in enumerate(extractors, _PROJECTS):
        for row in varied.examples(_PROJECT_REQUESTS, intents=10, seed=seed):
            extractor.extract(row["text"])
    each = [f"{(peak - before) / _PROJECTS:.1f}" for peak in (built, _peak())]
    return [f"{before:.0f}", *each, f"{_peak():.0f}"]


def _cycle_figures(step: int) -> list[str]:
    """Each cycle brings two words that the process has never met."""
    extractor = reibun.Extractor(varied.examples(_CYCLED_BASE))
    peaks = [_peak()]
    for at, row in enumerate(varied.examples(step * _READINGS, seed=1), 1):
        added = extractor.add({**row, "text": f"{row['text']} {varied.invented(2 * at)}"})
        extractor.extract(f"{row['text']} {varied.invented(2 * at + 1)}")
        extractor.remove(added.id)
        if at % step == 0:
            peaks.append(_peak())
    return [f"{peak:.0f}" for peak in peaks]


def _afresh(function: Callable[..., _Result], *arguments: object) -> _Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _warm_up) as pool:
        return pool.submit(function, *arguments).result()


def _warm_up() -> None:
    from reibun.warmup import warm_up

    warm_up()


def _timed(function: Callable[..., _Result], *arguments: object) -> tuple[_Result, float]:
    began = time.perf_counter()
    return function(*arguments), time.perf_counter() - began


def _times(function: Callable[[Any], object], inputs: Iterable[object]) -> list[float]:
    return [_timed(function, each)[1] for each in inputs]


def _median(seconds: list[float]) -> str:
    return f"{1000 * statistics.median(seconds):.3g}"


def _peak() -> float:
    """In MB."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _head(*titles: str) -> list[str]:
    return [_row(*titles), "|---" * len(titles) + "|"]


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def main() -> None:
    tables = {table.__name__: table for table in (corpora, intents, lists, projects, cycles)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(tables)}; all by default")
    parser.add_argument("--sizes", type=int, nargs="+", default=(13_000, 100_000, 1_000_000))
    parser.add_argument("--intents", type=int, nargs="+", default=(50, 500))
    parser.add_argument("--cycles", type=int, default=50_000)
    options = parser.parse_args()
    if unknown := set(options.tables) - set(tables):
        parser.error(f"There is no table {min(unknown)!r}. Choose from {', '.join(tables)}.")
    for name in options.tables or tables:
        for line in tables[name](options):
            print(line, flush=True)
        print()


if __name__ == "__main__":
    main()
