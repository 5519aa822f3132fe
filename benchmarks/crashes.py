"""`kill -9` during writes and uploads: `python -m benchmarks.crashes [--postgres] [--rounds 50]`.

In each round, a client of every kind writes without pause until the server is killed, at a random moment
after each has had some writes acknowledged.
The next server must hold every write that was acknowledged, and all or nothing of each that was cut off.
With `--postgres`, it starts a Postgres of its own, which crashes with the server in every fifth round.
"""

import argparse
import json
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx

from tests.app.harness import extract, intents_in, many_examples, upload
from tests.operations.forked import forked_server
from tests.operations.postgres import own_postgres

_UPLOAD_SIZE = 600
_CORPUS_SIZE = 5_000
_SECONDS_TO_LIVE = (0.0, 1.0)
_FEWEST_WRITES = 2
_DATABASE_CRASHES_EVERY = 5


class Writer:
    """Makes numbered writes, one after another, and knows what the first so many leave behind."""

    name: str

    def __init__(self) -> None:
        self.stored = 0
        self.under_way = threading.Event()

    def write(self, client: httpx.Client, number: int) -> httpx.Response:
        raise NotImplementedError

    def read(self, client: httpx.Client) -> list[str]:
        raise NotImplementedError

    def content(self, number: int) -> list[str]:
        raise NotImplementedError

    def write_until_cut_off(self, client: httpx.Client) -> int:
        """The number of writes that were acknowledged."""
        before = self.stored
        with ExitStack() as stack, suppress(httpx.TransportError):
            # Nobody is to wait for a writer that has failed.
            stack.callback(self.under_way.set)
            while True:
                self.write(client, self.stored + 1).raise_for_status()
                self.stored += 1
                if self.stored - before >= _FEWEST_WRITES:
                    self.under_way.set()
        return self.stored - before

    def check(self, client: httpx.Client) -> bool:
        """Whether the write that was cut off is there."""
        found = sorted(self.read(client))
        if found == sorted(self.content(self.stored)):
            return False
        if found != sorted(self.content(self.stored + 1)):
            raise AssertionError(f"{self.name}: after {self.stored} writes, some are lost or half applied.")
        self.stored += 1
        return True


class Examples(Writer):
    """To a project that is large enough to take them as edits."""

    name = "single examples"

    def write(self, client: httpx.Client, number: int) -> httpx.Response:
        return client.post("/projects/default/examples", json={"text": f"note {number}", "intents": ["note"]})

    def read(self, client: httpx.Client) -> list[str]:
        texts = [text for text in _exported(client, "default") if text.startswith("note")]
        if texts and intents_in(extract(client, f"note {len(texts)}")) != ["note"]:
            raise AssertionError("The last example is stored, but not in effect.")
        return texts

    def content(self, number: int) -> list[str]:
        return [f"note {earlier}" for earlier in range(1, number + 1)]


class Imports(Writer):
    """Each removes all examples of the one before, and adds as many."""

    name = "imports"

    def write(self, client: httpx.Client, number: int) -> httpx.Response:
        examples = [{"text": text, "intents": ["order"]} for text in self.content(number)]
        return upload(client, examples, project="/projects/imported", mode="replace")

    def read(self, client: httpx.Client) -> list[str]:
        return _exported(client, "imported")

    def content(self, number: int) -> list[str]:
        return [f"order {line} of batch {number}" for line in range(_UPLOAD_SIZE)]


class Corpora(Writer):
    name = "corpora"
    _PATH = "/projects/logged/corpora/calls"

    def write(self, client: httpx.Client, number: int) -> httpx.Response:
        return client.put(self._PATH, files={"file": ("calls.txt", "\n".join(self.content(number)).encode())})

    def read(self, client: httpx.Client) -> list[str]:
        pages = (
            client.get(self._PATH, params={"offset": offset, "limit": 1000}).raise_for_status().json()
            for offset in range(0, _CORPUS_SIZE + 1, 1000)
        )
        return [item["text"] for page in pages for item in page["items"]]

    def content(self, number: int) -> list[str]:
        return [f"call {line} of day {number}" for line in range(_CORPUS_SIZE)]


def _exported(client: httpx.Client, project: str) -> list[str]:
    lines = client.get(f"/projects/{project}/export").raise_for_status().text.splitlines()
    return [json.loads(line)["text"] for line in lines]


def crash(
    db: str, rounds: int, after_kill: Callable[[int], None] = lambda _: None
) -> dict[str, Counter[str]]:
    """For each kind of write, how many were acknowledged, and what became of those that were cut off."""
    chance, writers = random.Random(0), (Examples(), Imports(), Corpora())
    counts = {writer.name: Counter[str]() for writer in writers}
    with ExitStack() as serving:
        server, client = serving.enter_context(forked_server(db))
        upload(client, many_examples()).raise_for_status()
        for project in ("imported", "logged"):
            client.put(f"/projects/{project}").raise_for_status()
        for writer in writers[1:]:
            writer.write(client, 0).raise_for_status()
        for number in range(1, rounds + 1):
            with ThreadPoolExecutor(len(writers)) as threads:
                running = [threads.submit(writer.write_until_cut_off, client) for writer in writers]
                for writer in writers:
                    writer.under_way.wait()
                time.sleep(chance.uniform(*_SECONDS_TO_LIVE))
                server.kill()
            serving.close()
            after_kill(number)
            server, client = serving.enter_context(forked_server(db))
            for writer, writing in zip(writers, running, strict=True):
                writer.under_way.clear()
                counts[writer.name]["acknowledged"] += writing.result()
                counts[writer.name]["whole" if writer.check(client) else "absent"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--rounds", type=int, default=50)
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(own_postgres()) if options.postgres else None

        def crash_database(number: int) -> None:
            print(f"Killed {number} of {options.rounds}.", file=sys.stderr)
            if postgres and number % _DATABASE_CRASHES_EVERY == 0:
                postgres.stop("immediate")
                postgres.start()

        counts = crash(
            postgres.url if postgres else str(folder / "reibun.db"), options.rounds, crash_database
        )
    print("| writes | acknowledged | cut off, and whole | cut off, and absent |\n|---|---|---|---|")
    for name, count in counts.items():
        print(f"| {name} | {count['acknowledged']:,} | {count['whole']} | {count['absent']} |")
    print(f"In {options.rounds} rounds, no acknowledged write was lost, and none was half applied.")


if __name__ == "__main__":
    main()
