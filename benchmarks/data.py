"""The public data sets, which are kept in `../shared/data` or in the folder that `REIBUN_DATA` names."""

import json
import os
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import track

_Item = TypeVar("_Item")
Row = dict[str, Any]

DATA = Path(os.environ.get("REIBUN_DATA", Path(__file__).parents[2] / "shared" / "data"))

_EXAMPLE_KEYS = ("text", "intents", "spans", "expected")


def rows(name: str, split: str) -> list[Row]:
    with (DATA / name / f"{split}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def examples(name: str, split: str) -> list[Row]:
    """The rows that have a text, without the keys that are particular to one set."""
    return [
        {key: row[key] for key in _EXAMPLE_KEYS if key in row} for row in rows(name, split) if row["text"]
    ]


def few_per_intent(all_rows: list[Row], count: int, seed: int) -> list[Row]:
    shuffled = list(all_rows)
    random.Random(seed).shuffle(shuffled)
    seen: Counter[tuple[str, ...]] = Counter()
    kept = []
    for row in shuffled:
        seen[tuple(row["intents"])] += 1
        if seen[tuple(row["intents"])] <= count:
            kept.append(row)
    return kept


def followed(items: Sequence[_Item], description: str) -> Iterable[_Item]:
    """With a progress bar on standard error."""
    return track(items, description, console=Console(stderr=True), transient=True)


def language_of(name: str) -> str:
    return {"massive_de": "de", "massive_ja": "ja", "cais": "zh"}.get(name, "en")
