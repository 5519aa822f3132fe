"""Mixed reads, writes and jobs at a fixed rate: `python -m benchmarks.soak [--postgres] [--minutes 10]`.

Words are new all the time, but the project stays the same size, and the caches of words are filled first,
so memory has no reason to grow.
It fails on any error, or if memory grows by over 2% from the run's middle third to its last. Linux only.
"""

import argparse
import json
import random
import re
import statistics
import string
import tempfile
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx

import reibun_app
from tests.app.harness import PROJECT, Server, many_examples, start_job, upload
from tests.operations.postgres import own_postgres

DEMO = Path(reibun_app.__file__).parent / "demo/en"
_TEXTS = (DEMO / "corpus.txt").read_text(encoding="utf-8").splitlines()
_METHODS = ("fragment", "sentence", "continuous", "segmented")
_EXAMPLES_KEPT = 50
_WORDS_TO_FILL_CACHES = 70_000
_MOST_GROWTH = 0.02


class Traffic:
    """Each method is one client's turn."""

    def __init__(self, client: httpx.Client) -> None:
        self._client = client
        self._chance = random.Random(0)
        self._added: deque[str] = deque()
        self.jobs = Counter[str]()

    def fill_caches(self) -> None:
        for _ in range(_WORDS_TO_FILL_CACHES // 5000):
            items = [{"text": " ".join(self._word() for _ in range(10))} for _ in range(500)]
            self._client.post("/extract/batch", json={"items": items})

    def extract(self) -> None:
        self._client.post("/extract", json={"text": self._text()})

    def extract_slowly(self) -> None:
        explained = {"text": self._text(), "method": self._chance.choice(_METHODS), "explain": True}
        listed = {"text": self._text(), "entities": {"room": [self._word()]}}
        heard = {"nbest": [{"text": self._text()} for _ in range(3)]}
        self._client.post("/extract/batch", json={"items": [explained, listed, heard]})

    def browse(self) -> None:
        self._client.get(f"{PROJECT}/examples", params={"q": "room", "limit": 20})
        self._client.get(f"{PROJECT}/revisions", params={"limit": 20})
        self._client.get("/metrics")

    def edit(self) -> None:
        example = {"text": f"play {self._word()} again", "intents": ["play"]}
        written = self._client.post(f"{PROJECT}/examples", json=example).raise_for_status().json()
        self._client.post("/extract", json={"text": example["text"], "min_revision": written["revision"]})
        self._added.append(written["id"])
        if len(self._added) > _EXAMPLES_KEPT:
            self._client.delete(f"{PROJECT}/examples/{self._added.popleft()}")

    def import_list(self) -> None:
        self._client.put(f"{PROJECT}/entities/artist", json=[self._word() for _ in range(100)])
        upload(
            self._client, [{"text": self._text()} for _ in range(100)], project="/projects/ja", mode="replace"
        )

    def run_job(self) -> None:
        job = start_job(self._client, corpus="calls", seeds=json.loads((DEMO / "seeds.json").read_bytes()))
        while not (found := self._client.get(job).raise_for_status().json())["finished_at"]:
            time.sleep(1)
        self.jobs[found["status"]] += 1
        self._client.delete(job)

    def _word(self) -> str:
        return "".join(self._chance.choices(string.ascii_lowercase, k=8))

    def _text(self) -> str:
        return f"{self._chance.choice(_TEXTS)} {self._word()}"


def repeat(turn: Callable[[], None], seconds: float, until: float) -> None:
    due = time.monotonic()
    while due < until:
        time.sleep(max(due - time.monotonic(), 0))
        turn()
        due = max(due + seconds, time.monotonic())


def resident_megabytes(pid: int) -> float:
    return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def soak(server: Server, minutes: float) -> bool:
    statuses: list[int] = []
    client = server.connect(
        # Well before the server closes an idle connection, which could cross with its next request.
        limits=httpx.Limits(keepalive_expiry=2),
        event_hooks={"response": [lambda response: statuses.append(response.status_code)]},
    )
    upload(client, many_examples()).raise_for_status()
    client.put(f"{PROJECT}/inbox/settings", json={"enabled": True})
    traffic = Traffic(client)
    traffic.fill_caches()
    # The first job starts the worker, and may have to compile.
    traffic.run_job()
    processes = {"server": server.process.pid, "worker": server.job_processes()[0]}
    memory: dict[str, list[float]] = {name: [] for name in processes}

    def measure() -> None:
        for name, pid in processes.items():
            memory[name].append(resident_megabytes(pid))

    turns = {
        traffic.extract: 0.05,
        traffic.extract_slowly: 1,
        traffic.browse: 1,
        traffic.edit: 1,
        traffic.import_list: 20,
        traffic.run_job: 60,
        measure: 1,
    }
    until = time.monotonic() + 60 * minutes
    with ThreadPoolExecutor(len(turns)) as threads:
        for running in [threads.submit(repeat, *turn, until) for turn in turns.items()]:
            running.result()
    print(
        f"{len(statuses):,} responses: {dict(sorted(Counter(statuses).items()))}. Jobs: {dict(traffic.jobs)}."
    )
    is_flat = [report_memory(name, samples) for name, samples in memory.items()]
    return all(is_flat) and max(statuses) < 400 and set(traffic.jobs) == {"done"}


def report_memory(name: str, samples: list[float]) -> bool:
    def medians(parts: int) -> list[float]:
        size = len(samples) // parts
        return [statistics.median(samples[part * size : (part + 1) * size]) for part in range(parts)]

    _, middle, last = medians(3)
    print(f"MB of the {name}, by tenth of the run: {' '.join(f'{median:.0f}' for median in medians(10))}")
    return last <= middle * (1 + _MOST_GROWTH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--minutes", type=float, default=10)
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        db = stack.enter_context(own_postgres()).url if options.postgres else "reibun.db"
        server = Server(folder, ["--demo", "--db", db], {"REIBUN_LOG_REQUESTS": "none"})
        stack.callback(server.stop)
        if not soak(server, options.minutes):
            raise SystemExit(f"It failed. The server's log:\n{server.log}")


if __name__ == "__main__":
    main()
