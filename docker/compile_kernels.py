"""Compiles the kernels of requests, edits and jobs, by doing each of these once on the demo."""

import json
from pathlib import Path
from typing import get_args

import reibun_app
from reibun import Extractor, formats
from reibun.bootstrap import bootstrap
from reibun.extractor import SMALL
from reibun.fields import Method
from reibun.warmup import warm_up

DEMO = Path(reibun_app.__file__).parent / "demo"


def answer_and_edit(folder: Path, texts: list[str]) -> None:
    extractor = Extractor.from_file(
        folder / "examples.jsonl",
        entities=folder / "entities.json",
        thesaurus=folder / "thesaurus.json",
        language=folder.name,
    )
    for text in texts:
        extractor.extract(text)
    for method in get_args(Method):
        extractor.extract(texts[0], method=method, explain=True, entities={"room": ["attic"]})
    # A small project is rebuilt, where a larger one is edited in place.
    for number in range(SMALL):
        span = {"start": 0, "end": 4, "label": "room"}
        added = extractor.add({"text": f"hall {number}", "intents": ["hall"], "spans": [span]})
    extractor.remove(added.id)
    extractor.add_values("room", {"attic": ["loft"]})
    extractor.remove_values("room", ["attic"])
    extractor.extract(nbest=[{"text": text} for text in texts[:2]], expected=["room"])


def run_bootstraps(folder: Path) -> None:
    corpus = formats.read_corpus((folder / "corpus.txt").read_bytes(), format="text")
    seeds = json.loads((folder / "seeds.json").read_bytes())
    list(bootstrap(corpus, seeds, method="guarded", language=folder.name).labelled())
    list(bootstrap(corpus, seeds, method="classic", language=folder.name).labelled())


if __name__ == "__main__":
    warm_up(print)
    for folder in (DEMO / "en", DEMO / "ja"):
        answer_and_edit(folder, (folder / "corpus.txt").read_text(encoding="utf-8").splitlines())
        run_bootstraps(folder)
