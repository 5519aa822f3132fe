"""Tiny model-written bots, each with what callers say to it. `README.md` describes them."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import Row
from tests.markup import corpus, example


class Sketch(NamedTuple):
    language: str
    examples: list[Row]
    callers: list[Row]
    roundabout: list[Row]
    strangers: dict[str, list[str]]
    answers: list[Row]


def sketches(*, dev: bool) -> list[Sketch]:
    """Those that may be fitted and tuned on, or else the others."""
    return list(map(_read, sorted(Path(__file__).parent.glob("dev/*.toml" if dev else "test/*.toml"))))


def _read(path: Path) -> Sketch:
    tables = tomllib.loads(path.read_text("utf-8"))
    answers = [
        example(text, expected=[label])
        for label, texts in tables.get("answers", {}).items()
        for text in texts
    ]
    language = path.stem[-2:] if path.stem.endswith(("_ja", "_de")) else "en"
    examples, callers, roundabout = (corpus(**tables[name]) for name in ("examples", "callers", "roundabout"))
    return Sketch(language, examples, callers, roundabout, tables["strangers"], answers)
