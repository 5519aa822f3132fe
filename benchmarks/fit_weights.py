"""Fits and writes `reibun/fragment/weights.json`: `python -m benchmarks.fit_weights`.

It reads train and dev splits only. The measures are fitted on examples left out of small samples, one at a
time. Declining and confidence are fitted on projects of many sizes, with utterances from outside each as
off-topic input.
"""

import functools
import json
import random
import string
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.neural_network import MLPClassifier

from benchmarks import data
from benchmarks.data import Row
from reibun import Request, fragment
from reibun.extractor import Extractor
from reibun.fragment.confidence import evidence
from reibun.fragment.corrections import rehearse
from reibun.fragment.inventory import FIRST_INTENT
from reibun.fragment.lessons import packed
from reibun.fragment.model import Model
from reibun.fragment.passages import passage_of
from reibun.fragment.reader import Reader
from reibun.tokens import tokenize

# The set, its examples per intent, and the number of samples.
SPAN_PROJECTS = [
    *[
        ("snips", 10, 20),
        ("snips", 3, 20),
        ("snips", 70, 1),
        ("restaurants8k", 64, 17),
        ("restaurants8k", 500, 1),
    ],
    *[(name, 10, 3) for name in ("atis", "massive_en", "massive_de", "massive_ja")],
]
INTENT_SETS = ("snips", "atis", "clinc150", "massive_en", "massive_de", "massive_ja")
# The intents kept, their examples, the number of samples, and the utterances tried on each.
INTENT_PROJECTS = [
    (1, 8, 6, 30),
    (3, 3, 10, 30),
    (6, 6, 10, 40),
    (8, 25, 4, 80),
    (None, 10, 2, 400),
    (None, 9999, 1, 2000),
]

examples = functools.cache(data.examples)


def model_of(name: str, rows: list[Row]) -> Model:
    return Extractor(rows, language=data.language_of(name))._ready()._model


def rehearsals() -> Iterator[tuple[NDArray[np.float32], NDArray[np.bool_]]]:
    for name, count, samples in data.followed(SPAN_PROJECTS, "Measures"):
        for seed in range(3, 3 + samples):
            model = model_of(name, data.few_per_intent(examples(name, "train"), count, seed))
            lessons, arrays = packed(list(model.lessons.values()), model.vocabulary), model.arrays()
            for lesson in range(len(lessons.whole)):
                traits, errors, _ = rehearse(arrays.memory, arrays.words, arrays.anchors, lessons, lesson)
                yield traits.measures, errors == errors.min()


def fit_measures() -> NDArray[np.float64]:
    lists = list(rehearsals())
    measures, is_best = (np.concatenate(column).astype(float) for column in zip(*lists, strict=True))
    sizes = [len(best) for _, best in lists]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(lists)), sizes)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        costs = measures @ weights
        odds = np.exp(np.minimum.reduceat(costs, starts)[owner] - costs)
        whole, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_best, starts) + 1e-300
        slope = measures.T @ (odds * is_best / right[owner] - odds / whole[owner])
        return np.log(whole / right).sum() + 3 * weights @ weights, slope + 6 * weights

    return minimize(loss, np.zeros(measures.shape[1]), jac=True, method="L-BFGS-B").x


def off_topic(name: str, others: list[Row], count: int, chance: random.Random) -> list[str]:
    """Utterances of the intents that were left out, of no intent at all, and gibberish."""
    texts = [row["text"] for row in chance.sample(others, min(len(others), count))]
    if data.language_of(name) == "en":
        unrelated = [row["text"] for row in examples("clinc150", "dev") if not row["intents"]]
        texts += chance.sample(unrelated, min(len(unrelated), count // 2))
    words = ("".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 8))) for _ in range(count))
    return (
        texts
        + [" ".join(pair[: chance.randint(1, 2)]) for pair in zip(words, words, strict=False)][: count // 8]
    )


def judged(model: Model, text: str) -> tuple[tuple[float, ...], str] | None:
    tokens = tokenize(text)
    reader = Reader(model, tokens, Request(text=text))
    verdict = reader.read(passage_of(tokens, model.finder))
    group = verdict.candidates[0].group
    return (
        (evidence(reader, verdict, []), model.inventory.group_names[group]) if group >= FIRST_INTENT else None
    )


def trials() -> Iterator[tuple[tuple[float, ...], bool, bool]]:
    """The evidence on an utterance, whether it is in scope, and whether its best intent is right."""
    for name in data.followed(INTENT_SETS, "Intents"):
        train, dev = (
            [row for row in examples(name, split) if len(row["intents"]) == 1] for split in ("train", "dev")
        )
        names = sorted({row["intents"][0] for row in dev})
        for intents, count, samples, tried in INTENT_PROJECTS:
            for seed in range(3, 3 + samples):
                chance = random.Random(seed)
                kept = set(chance.sample(names, min(intents or len(names), len(names))))
                model = model_of(
                    name,
                    data.few_per_intent([row for row in train if row["intents"][0] in kept], count, seed),
                )
                inside = [row for row in dev if row["intents"][0] in kept]
                inside = chance.sample(inside, min(tried, len(inside)))
                # Intents whose names start alike are too close for one to be off-topic for another.
                topics = {intent.partition("_")[0] for intent in kept}
                others = [row for row in dev if row["intents"][0].partition("_")[0] not in topics]
                outside = [
                    {"text": text, "intents": []} for text in off_topic(name, others, len(inside), chance)
                ]
                for row in inside + outside:
                    if found := judged(model, row["text"]):
                        yield found[0], bool(row["intents"]), [found[1]] == row["intents"]


def fit_decisions() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """In-scope and off-topic input weigh the same, so that the caller can supply the odds between them."""
    signs, in_scope, is_right = map(np.array, zip(*trials(), strict=True))
    centre, spread = signs[:, 1:].mean(axis=0), signs[:, 1:].std(axis=0)
    network = MLPClassifier((12,), alpha=0.02, max_iter=300, random_state=0)
    outcomes = np.where(is_right, 0, np.where(in_scope, 1, 2))
    network.fit(
        (signs[:, 1:] - centre) / spread, outcomes, np.where(in_scope, 1, in_scope.sum() / (~in_scope).sum())
    )
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    return np.vstack([hidden_bias - centre / spread @ hidden, hidden / spread[:, None]]), np.vstack(
        [output, output_bias]
    )


def main() -> None:
    weights = dict(zip(("measures", "hidden", "output"), (fit_measures(), *fit_decisions()), strict=True))
    lines = [
        f'"{name}": {json.dumps(values.round(3).tolist())}'.replace("], ", "],\n  ")
        for name, values in weights.items()
    ]
    Path(fragment.__file__).with_name("weights.json").write_text("{" + ",\n ".join(lines) + "}\n")


if __name__ == "__main__":
    main()
