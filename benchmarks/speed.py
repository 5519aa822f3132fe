"""Reibun beside its peers, in one run on one core: `python -m benchmarks.speed`.

The HTTP row needs wrk.
"""

import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks import crf, data
from reibun import Extractor
from reibun.warmup import warm_up

WRK_SECONDS, WRK_TURNS = 2, 6
TURN = 100


def seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    outcome = work()
    return time.perf_counter() - start, outcome


def latencies(call: Callable[[Any], Any], inputs: list[Any]) -> list[float]:
    """Each input is seen once, so no figure gains from an earlier answer."""
    return [seconds(lambda given=given: call(given))[0] for given in inputs]


def in_turns(
    own: Callable[[str], Any], peer: Callable[[str], Any], texts: list[str], openers: list[str]
) -> list[list[float]]:
    """The latencies of both, taken in turns so that a change in the machine's pace hits them alike.

    A turn starts with some untimed `openers`. The 99th percentile would else be that of first calls, which
    find the processor's cache filled by the other.
    """
    times: list[list[float]] = [[], []]
    for first in range(0, len(texts), TURN):
        for call, taken in zip((own, peer), times, strict=True):
            latencies(call, openers)
            taken += latencies(call, texts[first : first + TURN])
    return times


def row(name: str, own: float, peer_name: str, peer: float) -> None:
    own_time, peer_time = (f"{time:.3g} s" if time >= 1 else f"{time * 1e3:.3g} ms" for time in (own, peer))
    print(f"| {name} | {own_time} | {peer_name} | {peer_time} | {peer / own:,.2f}× |", flush=True)


def library() -> None:
    train, test = data.examples("snips", "train"), data.examples("snips", "test")
    texts = [example["text"] for example in test]
    warm_up()
    training, (parse, _, _) = seconds(lambda: crf.trained("snips", train))
    building, extractor = seconds(lambda: Extractor(train))
    earlier = [example["text"] for example in data.examples("snips", "dev")]
    latencies(extractor.extract, earlier)
    latencies(parse, earlier)
    own, peer = in_turns(extractor.extract, parse, texts, earlier[::TURN])
    for name, share in (("median", 0.5), ("99th percentile", 0.99)):
        row(f"`extract`, {name}", np.quantile(own, share), "CRF", np.quantile(peer, share))
    row("examples in memory → ready", building, "training the CRF", training)

    stored = [example["text"].split() for example in train]
    extractor.extract(texts[0], method="sentence")
    own = latencies(lambda text: extractor.extract(text, method="sentence"), texts)
    weights = {"weights": (3, 5, 4)}
    peer = latencies(
        lambda text: process.extractOne(
            text.split(), stored, scorer=Levenshtein.distance, scorer_kwargs=weights
        ),
        texts,
    )
    row("`sentence` method, median", np.median(own), "rapidfuzz over words", np.median(peer))
    row(
        "one added example, median",
        np.median(latencies(extractor.add, test[:200])),
        "training the CRF",
        training,
    )


@contextmanager
def server(command: list[str], probe: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*command, "--port", str(port)], stderr=subprocess.DEVNULL) as running:
        try:
            url = f"http://127.0.0.1:{port}"
            httpx.Client(transport=httpx.HTTPTransport(retries=8)).get(url + probe, timeout=120)
            yield url
        finally:
            running.terminate()


def seconds_per_request(url: str, script: Path) -> float:
    report = subprocess.run(
        ["wrk", "-t1", "-c8", f"-d{WRK_SECONDS}s", "-s", script, url],
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    if "Non-2xx" in report:
        raise RuntimeError(report)
    return 1 / float(re.findall(r"Requests/sec:\s+([\d.]+)", report)[0])


def scripts_in(folder: Path, peers: Path) -> tuple[Path, Path]:
    """For wrk: the test utterances, and the peer's own body."""
    own, echo = folder / "extract.lua", folder / "echo.lua"
    echo.write_bytes(subprocess.check_output([sys.executable, peers / "echo_app.py"]))
    bodies = ", ".join(
        f"[==[{httpx.Request('POST', '/', json={'text': row['text']}).content.decode()}]==]"
        for row in data.examples("snips", "test")
    )
    own.write_text(
        f"local bodies, at = {{{bodies}}}, 0\n"
        'request = function() at = at % #bodies + 1; return wrk.format("POST", nil, {}, bodies[at]) end\n',
        encoding="utf-8",
    )
    return own, echo


def http(folder: Path) -> None:
    """In turns, as the library calls are."""
    peers, reibun = data.DATA.parent / "peers", str(Path(sys.executable).with_name("reibun"))
    own_script, echo_script = scripts_in(folder, peers)
    uvicorn = [sys.executable, "-m", "uvicorn", "--app-dir", str(peers), "echo_app:app", "--no-access-log"]
    with (
        server(uvicorn, "/docs") as echo_url,
        server([reibun, "serve", "--db", f"sqlite:///{folder}/speed.db"], "/readyz") as url,
    ):
        upload = {"file": ("train.jsonl", (data.DATA / "snips" / "train.jsonl").read_bytes())}
        httpx.post(f"{url}/projects/default/import", files=upload, timeout=120).raise_for_status()
        loads = (f"{url}/extract", own_script), (f"{echo_url}/echo", echo_script)
        own, echo = np.median(
            [[seconds_per_request(*load) for load in loads] for _ in range(WRK_TURNS)], axis=0
        )
    row("`POST /extract`, per request", own, "FastAPI echo", echo)


def main() -> None:
    print("| on all of snips | Reibun | peer | its time | Reibun's speed |\n|---|---|---|---|---|")
    library()
    if shutil.which("wrk"):
        with tempfile.TemporaryDirectory() as folder:
            http(Path(folder))


if __name__ == "__main__":
    main()
