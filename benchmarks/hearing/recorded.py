"""A real recogniser's lists: each quarter of dstc2_asr's train split, answered from the other three.

Projects are cut down and lists are altered, or the weights would suit only one size and one scale.
"""

import random
from collections.abc import Callable, Iterator

from benchmarks import data
from benchmarks.data import Row
from benchmarks.hearing.network import Trial, disputed
from reibun import Extractor, Span
from reibun.nbest.claims import Claim

FOLDS = 4

Alteration = Callable[[list[Row]], list[Row]]


def first(count: int) -> Alteration:
    return lambda heard: heard[:count]


def scaled(factor: float) -> Alteration:
    return lambda heard: [each | {"score": factor * each["score"] - 1} for each in heard]


def unscored(heard: list[Row]) -> list[Row]:
    return [{"text": each["text"]} for each in heard[:5]]


PROJECTS: list[tuple[str, int | None, list[Alteration]]] = [
    ("dstc2", None, [first(10), first(3), scaled(0.1)]),
    ("dstc2", 5000, [first(10)]),
    ("dstc2_asr", None, [first(10), unscored]),
    ("dstc2", 1000, [first(10), scaled(5)]),
    ("dstc2", 100, [first(10), first(2)]),
]
"""Where the examples come from, how many are kept, and the forms in which each list is tried."""


def trials(fold: int) -> Iterator[Trial]:
    """Quarters are runs of rows, as dialogs are."""
    rows = data.rows("dstc2_asr", "train")
    start, end = fold * len(rows) // FOLDS, (fold + 1) * len(rows) // FOLDS
    for source, size, alterations in PROJECTS:
        # The sets are parallel line by line, but a row without a text makes no example.
        places = [at for at, row in enumerate(data.rows(source, "train")) if row["text"]]
        placed = zip(places, data.examples(source, "train"), strict=True)
        examples = [example for at, example in placed if not start <= at < end]
        extractor = Extractor(random.Random(fold).sample(examples, size) if size else examples)
        for row in rows[start:end]:
            for altered in alterations:
                for claim in disputed(extractor, altered(row["nbest"]), row.get("expected")):
                    yield claim, was_said(claim, row)


def was_said(claim: Claim, row: Row) -> bool:
    if isinstance(claim.item, Span):
        return any(act.endswith(f"-{claim.item.label}-{claim.item.value}") for act in row["frame"])
    return claim.item.name in row["intents"]
