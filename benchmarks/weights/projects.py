"""Projects of many sizes, sampled from train splits, and the sketches that are for fitting."""

import functools
import random
from collections.abc import Iterator, Sequence

from benchmarks import data
from benchmarks.data import Row
from benchmarks.sketches import Sketch, sketches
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


def model_of(language: str, rows: list[Row]) -> Model:
    return Extractor(rows, language=language)._ready()._model


def sketched() -> Iterator[tuple[Model, Sketch]]:
    for sketch in sketches(dev=True):
        yield model_of(sketch.language, sketch.examples), sketch


def sampled(
    name: str, sizes: Sequence[tuple[int | None, int, int, int]]
) -> Iterator[tuple[Model, set[str], list[Row], int, random.Random]]:
    """Each project, its intents, the set's unseen rows, how many to try, and the chance to go on with."""
    train, unseen = stored_and_unseen(name)
    names = sorted({row["intents"][0] for row in unseen})
    for intents, count, samples, tried in sizes:
        for seed in range(FIRST_SEED, FIRST_SEED + samples):
            chance = random.Random(seed)
            kept = set(chance.sample(names, min(intents or len(names), len(names))))
            stored = data.few_per_intent([row for row in train if row["intents"][0] in kept], count, seed)
            yield model_of(data.language_of(name), stored), kept, unseen, tried, chance
