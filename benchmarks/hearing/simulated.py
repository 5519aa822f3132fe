"""Made-up lists, for projects unlike dstc2, where callers seldom say what an example says.

Without them, the network learns that a wording that no example has was misheard.
"""

import itertools
import random
from collections.abc import Iterator

from benchmarks import data
from benchmarks.data import Row
from benchmarks.hearing.network import Trial, disputed
from benchmarks.sketches import sketches
from benchmarks.weights.projects import FIRST_SEED, stored_and_unseen
from reibun import Extractor, Span
from reibun.nbest.claims import Claim
from reibun.tokens import tokenize

SETS = ("snips", "atis", "massive_en", "massive_ja", "clinc150")
EXAMPLES_PER_INTENT = (5, 100)
ROWS_TRIED, SKETCH_ROUNDS = 700, 3
SLIPS = 3
SLIP_COST, SLIP_SPREAD = 1.5, 1.5
"""Of log scores. One slip in six scores better than what was said."""


def heard(text: str, words: list[str], chance: random.Random) -> list[Row]:
    """The best paths of a lattice in which a few words may be lost, garbled, replaced or added."""
    tokens = tokenize(text)
    bounds = [0, *tokens.starts[1:], len(text)]
    options = [[(text[start:end], 0.0)] for start, end in itertools.pairwise(bounds)]
    for choices in chance.choices(options, k=SLIPS):
        said, other = choices[0][0], chance.choice(words) + " " * (" " in text)
        slip = chance.choice(["", said[1:], other, other + said])
        choices.append((slip, -chance.gauss(SLIP_COST, SLIP_SPREAD)))
    paths = [
        {"text": "".join(part for part, _ in path).strip(), "score": sum(score for _, score in path) - 10}
        for path in itertools.product(*options)
    ]
    return sorted(paths, key=lambda path: -path["score"])[: chance.choice((2, 3, 5, 10))]


def was_said(claim: Claim, row: Row) -> bool:
    item = claim.item
    if isinstance(item, Span):
        spans = row.get("spans", ())
        return (item.label, item.text) in [
            (each["label"], row["text"][each["start"] : each["end"]]) for each in spans
        ]
    return item.name in row.get("intents", ())


def projects() -> Iterator[tuple[str, list[Row], list[Row]]]:
    """Each one's language, its examples and what is said to it."""
    for name in data.followed(SETS, "Simulated lists"):
        train, unseen = stored_and_unseen(name)
        for count in EXAMPLES_PER_INTENT:
            yield data.language_of(name), data.few_per_intent(train, count, FIRST_SEED), unseen[:ROWS_TRIED]
    for sketch in sketches(dev=True):
        strangers = [{"text": text} for text in sketch.strangers["near"]]
        yield sketch.language, sketch.examples, SKETCH_ROUNDS * [*sketch.callers, *sketch.answers, *strangers]


def trials() -> Iterator[Trial]:
    chance = random.Random(0)
    for language, examples, rows in projects():
        extractor = Extractor(examples, language=language)
        words = [word for row in rows for word in tokenize(row["text"]).words]
        for row in rows:
            for claim in disputed(extractor, heard(row["text"], words, chance), row.get("expected")):
                yield claim, was_said(claim, row)
