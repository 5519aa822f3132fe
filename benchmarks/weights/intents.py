"""The network that declines and rates intents, with utterances from outside each project as off-topic."""

import random
import string
from collections.abc import Iterator

import numpy as np
from sklearn.neural_network import MLPClassifier

from benchmarks import data
from benchmarks.data import Row
from benchmarks.weights.projects import examples, sampled, sketched
from reibun import Request
from reibun.fragment.inventory import FIRST_INTENT
from reibun.fragment.model import Model
from reibun.fragment.network import UNITS, Network
from reibun.fragment.passages import passage_of
from reibun.fragment.reader import Reader
from reibun.jit import Floats
from reibun.tokens import tokenize

INTENT_SETS = ("snips", "atis", "clinc150", "massive_en", "massive_de", "massive_ja")
# The intents kept, their examples, the number of samples, and the utterances tried on each.
INTENT_PROJECTS = [
    (1, 8, 8, 30),
    (3, 3, 12, 30),
    (6, 6, 16, 40),
    (8, 25, 6, 80),
    (8, 100, 2, 200),
    (None, 10, 3, 400),
    (None, 9999, 1, 2000),
]
SKETCH_WEIGHT = 4
HIRAGANA = "".join(map(chr, range(ord("あ"), ord("ん"))))

Trial = tuple[Floats, bool, bool]
"""The evidence on an utterance, whether it is in scope, and whether its best intent is right."""


def off_topic(name: str, others: list[Row], count: int, chance: random.Random) -> list[str]:
    """Utterances of the intents that were left out, of no intent at all, and gibberish."""
    texts = [row["text"] for row in chance.sample(others, min(len(others), count))]
    if data.language_of(name) == "en":
        unrelated = [row["text"] for row in examples("clinc150", "train") if not row["intents"]]
        texts += chance.sample(unrelated, min(len(unrelated), count // 2))
    return texts + gibberish(data.language_of(name), count // 8, chance)


def gibberish(language: str, count: int, chance: random.Random) -> list[str]:
    letters = HIRAGANA if language == "ja" else string.ascii_lowercase
    return [
        " ".join(
            "".join(chance.choices(letters, k=chance.randint(3, 8))) for _ in range(chance.randint(1, 2))
        )
        for _ in range(count)
    ]


def judged(model: Model, text: str) -> tuple[Floats, str] | None:
    tokens = tokenize(text)
    reader = Reader(model, tokens, Request(text=text, explain=True))
    verdict = reader.read(passage_of(tokens, model.finder))
    group = verdict.best.group
    return (verdict.workings.evidence, model.inventory.group_names[group]) if group >= FIRST_INTENT else None


def trials() -> Iterator[Trial]:
    for name in data.followed(INTENT_SETS, "Intents"):
        for model, kept, unseen, tried, chance in sampled(name, INTENT_PROJECTS):
            inside = [row for row in unseen if row["intents"][0] in kept]
            inside = chance.sample(inside, min(tried, len(inside)))
            # Intents whose names start alike are too close for one to be off-topic for another.
            topics = {intent.partition("_")[0] for intent in kept}
            others = [row for row in unseen if row["intents"][0].partition("_")[0] not in topics]
            yield from tried_on(model, inside, off_topic(name, others, len(inside), chance))
    for model, sketch in sketched():
        # What a negator does is for the stances to judge.
        strangers = [text for kind, own in sketch.strangers.items() if kind != "ruled_out" for text in own]
        strangers += gibberish(sketch.language, 2, random.Random(strangers[0]))
        yield from SKETCH_WEIGHT * list(tried_on(model, sketch.callers + sketch.roundabout, strangers))


def tried_on(model: Model, inside: list[Row], outside: list[str]) -> Iterator[Trial]:
    for row in inside + [{"text": text, "intents": []} for text in outside]:
        if found := judged(model, row["text"]):
            yield found[0], bool(row["intents"]), [found[1]] == row["intents"]


def fit_judge() -> Network:
    """In-scope and off-topic input weigh the same, so that the caller can supply the odds between them."""
    evidence, in_scope, is_right = map(np.array, zip(*trials(), strict=True))
    centre, spread = evidence.mean(axis=0), evidence.std(axis=0)
    # With small batches, how readily it declines would depend on the last few.
    network = MLPClassifier(
        (UNITS,), alpha=4, batch_size=2000, learning_rate_init=0.003, tol=1e-4, random_state=0
    )
    outcomes = np.where(is_right, 0, np.where(in_scope, 1, 2))
    network.fit(
        (evidence - centre) / spread, outcomes, np.where(in_scope, 1, in_scope.sum() / (~in_scope).sum())
    )
    return as_network(network, centre, spread)


def as_network(fitted: MLPClassifier, centre: Floats | float = 0.0, spread: Floats | float = 1.0) -> Network:
    """One that takes inputs as they are, from one that was fitted on standard scores."""
    (hidden, output), (hidden_bias, output_bias) = fitted.coefs_, fitted.intercepts_
    scaled = hidden.T / spread
    return Network(
        np.vstack([scaled.T, hidden_bias - (scaled * centre).sum(axis=1)]),
        np.column_stack([output.T, output_bias]),
    )
