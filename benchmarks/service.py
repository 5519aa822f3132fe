"""The service and the command line at two sizes: `python -m benchmarks.service [--size 3000] [GROUP ...]`.

Each project has so many varied examples and as many list entries, and then ten times that. Linux only.
"""

import argparse
import json
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import httpx

from benchmarks import varied
from benchmarks.soak import DEMO, resident_megabytes
from reibun.extractor import SMALL
from tests.app.harness import PROJECT, Server, ended, eventually, extract, jsonl, start_job, upload

Rows = Iterator[tuple[str, str]]

_CALLS = 50
_PROJECTS = 200
_REBUILD_AFTER = 3
_DEMO_TEXT = "from two o'clock for three hours, please reserve"


def seconds(work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def shown(duration: float) -> str:
    return f"{duration:.3g} s" if duration >= 1 else f"{duration * 1e3:.3g} ms"


def median(call: Callable[[Any], Any], inputs: Iterable[Any]) -> str:
    return shown(statistics.median(seconds(call, given) for given in inputs))


def command(*arguments: str | Path) -> str:
    reibun = Path(sys.executable).with_name("reibun")
    return shown(seconds(subprocess.run, [reibun, *arguments], check=True, capture_output=True))


class Bench:
    """A folder with a project's files and its database, and texts that the project hasn't seen."""

    def __init__(self, folder: Path, size: int) -> None:
        self.folder, self.size = folder, size
        self.examples = folder / "examples.jsonl"
        self.examples.write_bytes(jsonl(varied.examples(size)))
        self._unseen = varied.examples(10**9, seed=1)

    def unseen(self, count: int = _CALLS) -> list[dict[str, Any]]:
        return [next(self._unseen) for _ in range(count)]

    def texts(self, count: int = _CALLS) -> list[str]:
        return [example["text"] for example in self.unseen(count)]

    @contextmanager
    def serving(self, *arguments: str, rebuild_after: int = 3600) -> Iterator[tuple[Server, httpx.Client]]:
        server = Server(self.folder, arguments, {"REIBUN_REBUILD_AFTER": str(rebuild_after)})
        try:
            yield server, server.connect(event_hooks={"response": [httpx.Response.raise_for_status]})
        finally:
            server.stop()

    @contextmanager
    def project(self, **options: int) -> Iterator[httpx.Client]:
        """A client of a server that has the project, with its base stored."""
        is_new = not (self.folder / "reibun.db").exists()
        with self.serving(**options) as (_, client):
            if is_new:
                upload(client, self.examples.read_bytes())
                names = {"person": [varied.invented(number) for number in range(self.size)]}
                upload(client, json.dumps(names).encode(), name="entities.json")
            eventually(self._has_stored_base)
            yield client

    def _has_stored_base(self) -> bool:
        with closing(sqlite3.connect(self.folder / "reibun.db")) as connection:
            query = "SELECT 1 FROM bases JOIN projects ON base = bases.revision AND is_whole"
            return bool(connection.execute(query).fetchall())

    def first_answer(self, *arguments: str, text: str) -> str:
        """The memory is that with all projects loaded."""
        began = time.perf_counter()
        with self.serving(*arguments) as (server, client):
            extract(client, text)
            answered, probe = time.perf_counter() - began, server.connect()
            eventually(lambda: probe.get("/readyz").is_success)
            ready, memory = time.perf_counter() - began, resident_megabytes(server.process.pid)
            return f"{shown(answered)}; ready at {shown(ready)}, with {memory:.0f} MB"

    def slowest_until(self, client: httpx.Client, work: Future[Any]) -> str:
        slowest = 0.0
        while not work.done():
            slowest = max(slowest, seconds(extract, client, *self.texts(1)))
            time.sleep(0.005)
        work.result()
        return shown(slowest)


def imports(bench: Bench) -> Rows:
    with bench.project() as client, ThreadPoolExecutor(1) as pool:
        client.put("/projects/other")
        importing = pool.submit(
            seconds, upload, client, bench.examples.read_bytes(), project="/projects/other"
        )
        slowest = bench.slowest_until(client, importing)
        yield "HTTP: import, under load", shown(importing.result())
        yield "HTTP: the slowest `/extract` during it", slowest
        client.delete("/projects/other")


def reads(bench: Bench) -> Rows:
    with bench.project() as client:
        yield "HTTP: export", shown(seconds(client.get, f"{PROJECT}/export"))
        words = [max(text.split(), key=len) for text in bench.texts(10)]
        yield "HTTP: search", median(lambda q: client.get(f"{PROJECT}/examples", params={"q": q}), words)


def answers(bench: Bench) -> Rows:
    with bench.project() as client, ThreadPoolExecutor(1) as pool:
        yield "HTTP: `/extract`", median(lambda text: extract(client, text), bench.texts())
        batches = [{"items": [{"text": text} for text in bench.texts(100)]} for _ in range(5)]
        yield "HTTP: a batch of 100", median(lambda body: client.post("/extract/batch", json=body), batches)
        heard = [[{"text": text[: len(text) - cut]} for cut in range(5)] for text in bench.texts()]
        yield "HTTP: n-best of 5", median(lambda nbest: extract(client, None, nbest=nbest), heard)
        yield "HTTP: the first `explain`", shown(seconds(extract, client, *bench.texts(1), explain=True))
        yield "HTTP: `explain`", median(lambda text: extract(client, text, explain=True), bench.texts())
        yield "HTTP: the first slow request", shown(seconds(extract, client, " ".join(bench.texts(20))))
        indexing = pool.submit(seconds, extract, client, *bench.texts(1), method="sentence")
        slowest = bench.slowest_until(client, indexing)
        yield "HTTP: the first request by `sentence`", shown(indexing.result())
        yield "HTTP: the slowest `/extract` during that", slowest


def edits(bench: Bench) -> Rows:
    with bench.project(rebuild_after=_REBUILD_AFTER) as client, ThreadPoolExecutor(1) as pool:

        def add_entry(number: int) -> None:
            client.patch(f"{PROJECT}/entities/person", json={"values": {varied.invented(number): []}})

        def add_example(example: dict[str, Any]) -> None:
            client.post(f"{PROJECT}/examples", json=example)

        def await_rebuild(revision: int) -> None:
            eventually(lambda: extract(client, "hello")["revision"] > revision)

        yield "HTTP: one added example", median(add_example, bench.unseen())
        yield "HTTP: one added list entry", median(add_entry, range(bench.size, bench.size + _CALLS))
        rebuilding = pool.submit(await_rebuild, extract(client, "hello")["revision"])
        yield "HTTP: the slowest `/extract` during a rebuild", bench.slowest_until(client, rebuilding)


def evaluation(bench: Bench) -> Rows:
    with bench.project() as client:
        began = time.perf_counter()
        assert ended(client, start_job(client, "evaluate", folds=2))["status"] == "done"
        yield "HTTP: evaluation in 2 folds, with the worker's start", shown(time.perf_counter() - began)


def restart(bench: Bench) -> Rows:
    with bench.project():
        pass
    yield "restart → first answer", bench.first_answer(text=bench.texts(1)[0])


def commands(bench: Bench) -> Rows:
    given, tests = ("--examples", bench.examples), bench.folder / "tests.jsonl"
    tests.write_bytes(jsonl(bench.unseen(1000)))
    yield "`reibun extract`", command("extract", *given, *bench.texts(1))
    yield "`reibun evaluate`, 1,000 tests", command("evaluate", *given, "--test", tests)
    many = bench.folder / "many.jsonl"
    many.write_bytes(jsonl(bench.unseen(20_000)))
    for name, *arguments in (
        ("`reibun extract`, 20,000 lines", "extract", "--input", many),
        ("`reibun evaluate`, 4 folds", "evaluate", "--folds", "4"),
    ):
        times = (command(*arguments, *given, "--processes", count) for count in "12")
        yield f"{name}, in one process and in two", " and ".join(times)
    yield "`reibun convert` to CSV", command("convert", bench.examples, "--to", "csv")


def start(bench: Bench) -> Rows:
    yield "process start → first answer, on a new demo", bench.first_answer("--demo", text=_DEMO_TEXT)
    yield (
        "`reibun extract` on the demo",
        command("extract", "--examples", DEMO / "examples.jsonl", _DEMO_TEXT),
    )
    yield "`reibun --help`", command("--help")


def projects(bench: Bench) -> Rows:
    with bench.serving("--db", "projects.db") as (server, client):
        for name in map(str, range(_PROJECTS)):
            client.put(f"/projects/{name}")
            upload(client, varied.examples(150, intents=10, seed=int(name)), project=f"/projects/{name}")
            client.post(
                "/extract/batch", json={"project": name, "items": [{"text": t} for t in bench.texts()]}
            )
        yield f"{_PROJECTS} projects of 150 examples", f"{resident_megabytes(server.process.pid):.0f} MB"
    yield "their restart → first answer", bench.first_answer("--db", "projects.db", text="hello")


_OF_ANY_SIZE = (imports, reads, answers, edits, evaluation, restart, commands)
_OF_ONE_SIZE = (start, projects)


def main() -> None:
    groups = {group.__name__: group for group in (*_OF_ANY_SIZE, *_OF_ONE_SIZE)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"Some of: {', '.join(groups)}.")
    parser.add_argument("--size", type=int, default=3000)
    options = parser.parse_args()
    if unknown := set(options.groups) - set(groups):
        parser.error(f"There is no group {unknown.pop()!r}.")
    if options.size < 2 * SMALL:
        parser.error(
            f"Give a size of {2 * SMALL} or more. A small project has no stored base, and takes no edits."
        )
    # So that no row includes compiling.
    subprocess.run([sys.executable, "-c", "from reibun.warmup import warm_up; warm_up()"], check=True)
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        benches = [Bench(Path(small), options.size), Bench(Path(large), 10 * options.size)]
        print(f"| examples, and list entries | {options.size:,} | {10 * options.size:,} |\n|---|---|---|")
        for group in map(groups.get, options.groups or groups):
            cells = defaultdict(list)
            for bench in benches if group in _OF_ANY_SIZE else benches[:1]:
                for name, figure in group(bench):
                    cells[name].append(figure)
            for name, figures in cells.items():
                print(f"| {name} | {' | '.join([*figures, ''][:2])} |", flush=True)


if __name__ == "__main__":
    main()
