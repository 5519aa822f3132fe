"""Compiles the kernels of requests, edits and jobs, by running each once."""

import json
from pathlib import Path

import reibun_app
from reibun import formats
from reibun.bootstrap import bootstrap
from reibun.warmup import warm_up

DEMO = Path(reibun_app.__file__).parent / "demo"


def run_bootstraps(folder: Path) -> None:
    corpus = formats.read_corpus((folder / "corpus.txt").read_bytes(), format="text")
    seeds = json.loads((folder / "seeds.json").read_bytes())
    list(bootstrap(corpus, seeds, method="guarded", language=folder.name).labelled())
    list(bootstrap(corpus, seeds, method="classic", language=folder.name).labelled())


if __name__ == "__main__":
    warm_up(print)
    run_bootstraps(DEMO / "en")
