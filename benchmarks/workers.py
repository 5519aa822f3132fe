"""The gain from a second worker on Postgres: `.ci/postgres python -m benchmarks.workers [--sizes 100000]`.

Each row is one bootstrap job, from its request to its end, on `reibun worker` processes that have loaded
their kernels. It needs an idle core for each worker. The results must be the same however many there are.
"""

import argparse
import hashlib
import os
import secrets
import tempfile
import time
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import httpx

from benchmarks import varied
from benchmarks.bootstrap_scale import SEEDS
from tests.app.harness import WORKER, Server, start_job

_WARM_UP_SIZE = 2_000
_LOOK_EVERY = 0.5
_ONE_CORE = {"OPENBLAS_NUM_THREADS": "1"}


def run_job(client: httpx.Client, project: str, corpus: str) -> tuple[float, int, str]:
    """The seconds, the rounds, and a digest of the results."""
    path = start_job(client, project=project, corpus=corpus, seeds=SEEDS)
    while not (job := client.get(path).json())["finished_at"]:
        time.sleep(_LOOK_EVERY)
    if job["status"] != "done":
        raise SystemExit(job["error"])
    digest = hashlib.sha256()
    for name in ("candidates.jsonl", "labelled.jsonl"):
        digest.update(client.get(job["links"][name]).raise_for_status().content)
    elapsed = datetime.fromisoformat(job["finished_at"]) - datetime.fromisoformat(job["created_at"])
    return elapsed.total_seconds(), job["progress"]["round"], digest.hexdigest()


def measure(client: httpx.Client, folder: Path, db: str, project: str, count: int) -> tuple[float, int, str]:
    with ExitStack() as stack:
        for _ in range(count):
            worker = Server(folder, (), {"REIBUN_DB": db, **_ONE_CORE}, WORKER)
            stack.callback(worker.stop)
            worker.job_processes()
        # Twice, since only the worker that leads a job loads all the kernels.
        for _ in range(2):
            run_job(client, project, "warm-up")
        return run_job(client, project, "measured")


def upload(client: httpx.Client, project: str, name: str, size: int) -> None:
    file = ("corpus.txt", "\n".join(row["text"] for row in varied.examples(size)).encode())
    client.put(f"/projects/{project}/corpora/{name}", files={"file": file}).raise_for_status()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=(100_000, 1_000_000))
    parser.add_argument("--workers", type=int, nargs="+", default=(1, 2))
    options = parser.parse_args()
    db = os.environ.get("REIBUN_TEST_POSTGRES") or parser.error("Run it under `.ci/postgres`.")
    project = f"benchmark-{secrets.token_hex(4)}"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = Server(folder, ["--no-jobs"], {"REIBUN_DB": db})
        stack.callback(server.stop)
        client = server.connect()
        client.put(f"/projects/{project}").raise_for_status()
        stack.callback(client.delete, f"/projects/{project}")
        upload(client, project, "warm-up", _WARM_UP_SIZE)
        print("| utterances | workers | rounds | seconds | gain |\n|---|---|---|---|---|")
        for size in options.sizes:
            upload(client, project, "measured", size)
            first = None
            for count in options.workers:
                seconds, rounds, digest = measure(client, folder, db, project, count)
                first = first or (seconds, digest)
                if digest != first[1]:
                    raise SystemExit(f"With {count} workers, the results differ.")
                print(
                    f"| {size:,} | {count} | {rounds} | {seconds:.1f} | {first[0] / seconds:.2f}× |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
