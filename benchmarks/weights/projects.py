"""Projects of many sizes, sampled from train splits."""

import functools
import random

from benchmarks import data
from benchmarks.data import Row
from reibun import Extractor
from reibun.fragment.model import Model

FIRST_SEED = 3
"""The accuracy benchmark samples with those before it."""

examples = functools.cache(data.examples)


def stored_and_unseen(name: str) -> tuple[list[Row], list[Row]]:
    """The train split's single requests, with a sixth set aside."""
    rows = [row for row in examples(name, "train") if len(row["intents"]) == 1]
    random.Random(0).shuffle(rows)
    return rows[len(rows) // 6 :], rows[: len(rows) // 6]


def model_of(name: str, rows: list[Row]) -> Model:
    return Extractor(rows, language=data.language_of(name))._ready()._model
