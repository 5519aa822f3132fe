"""Fit the two judges of `guarded`: `python -m benchmarks.bootstrap_fit [--hold-out]`.

Runs on train splits give the examples. The first runs are steered by the right answers, and later ones by
the judges so far, so that they learn from their own drift. The nine reported types take no part.
"""

import argparse
import json
import random
import warnings
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from benchmarks.bootstrap_tasks import NINE_TYPES, LabelledSet
from benchmarks.data import language_of, rows
from reibun.bootstrap import start
from reibun.bootstrap.evidence import Evidence, Measures
from reibun.bootstrap.features import mention_features, phrase_features
from reibun.bootstrap.guarded import Guarded
from reibun.bootstrap.judge import WEIGHTS, Judge
from reibun.jit import Bools, Doubles
from reibun.tokens import tokenize

SETS = ("atis", "snips", "massive_en", "massive_ja", "massive_de", "restaurants8k", "dstc2", "cais")
SMALL = 600
HIDDEN = {"phrase": 32, "mention": 16}
ROUNDS = 6
ROWS_KEPT = 120


class Task(NamedTuple):
    data: LabelledSet
    set_name: str
    name: str

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.name.encode()) % 4 == 0

    def seeds(self, draw: int) -> dict[str, list[str]]:
        """A random tenth, as in the benchmark, or a few that a person might think of."""
        if draw % 2:
            return {self.name: self.data.random_tenth(self.name, draw)[:40]}
        count = min(random.Random(f"{self.name}{draw}").randint(1, 6), len(self.data.phrases[self.name]) // 2)
        return {self.name: self.data.well_known(self.name, draw, count)}


class Lessons:
    """The examples of one judge."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.batches: list[tuple[np.ndarray, Bools, Doubles]] = []
        self._random = np.random.default_rng(0)

    def add(self, features: Measures, truth: Bools, interest: Doubles) -> None:
        """Keep a sample, in which interesting rows are likelier and weigh less for it."""
        chance = np.minimum(1, ROWS_KEPT * interest / (interest.sum() + 1e-9))
        kept = self._random.random(len(truth)) < chance
        self.names = list(features)
        values = np.stack([column[kept] for column in features.values()], axis=1, dtype=np.float32)
        # A list of thousands must not drown the short ones.
        self.batches.append((values, truth[kept], 1 / chance[kept] / np.sqrt(truth.sum() + 5)))

    def fit(self, hidden: int) -> dict:
        values, truth, weights = map(np.concatenate, zip(*self.batches, strict=True))
        centre, scale = values.mean(axis=0), values.std(axis=0) + 1e-3
        network = MLPClassifier((hidden,), alpha=0.3, batch_size=512, max_iter=12, random_state=0)
        network.set_params(learning_rate_init=0.003)
        network.fit((values - centre) / scale, truth, sample_weight=weights / weights.mean())
        network.set_params(warm_start=True, learning_rate_init=0.0003, max_iter=3)
        network.fit((values - centre) / scale, truth, sample_weight=weights / weights.mean())
        inputs = network.coefs_[0].astype(np.float64) / scale[:, None]
        return {
            "inputs": dict(zip(self.names, inputs.round(4).tolist(), strict=True)),
            "bias": (network.intercepts_[0] - centre @ inputs).round(4).tolist(),
            "output": network.coefs_[1][:, 0].astype(np.float64).round(4).tolist(),
            "offset": round(float(network.intercepts_[1][0]), 4),
        }


class Pupil(Guarded):
    """`guarded`, which notes the right answer to each judgement that it makes."""

    def __init__(self, data: LabelledSet, lessons: dict[str, Lessons]) -> None:
        super().__init__(data.corpus)
        self.data, self.lessons, self.name = data, lessons, ""
        self.judge: Judge | None = None
        self._random = np.random.default_rng(0)

    def practise(self, task: Task, draw: int) -> None:
        self.name, state = task.name, start(self.data.corpus, task.seeds(draw))
        for number in range(1, ROUNDS + 1):
            grown = self.propose(state, task.name, self.search(state, task.name, 0, 1))
            state = state.model_copy(update={"types": {task.name: grown}, "round": number})
        self.mentions(state, task.name)

    def judge_phrases(self, evidence: Evidence, is_seed: Bools) -> Doubles:
        corpus, features = self.data.corpus, phrase_features(evidence, is_seed)
        _, starts, ends = corpus.mentions(evidence.phrases, 1)
        right = self.data.phrases[self.name]
        truth = np.array(
            [corpus.words_at(at, end - at) in right for at, end in zip(starts, ends, strict=True)]
        )
        if self.judge is None:
            scores = (
                np.where(truth & (features["best_lift"] > 0), 0.7, 0) + self._random.random(len(truth)) / 5
            )
        else:
            scores = self.judge.chance(self.judge.drive(features))
        self.lessons["phrase"].add(features, truth, (0.03 + np.sqrt(scores) + truth) * ~is_seed)
        return scores

    def judge_mentions(self, evidence: Evidence, is_seed: Bools) -> Doubles:
        corpus, (phrase, starts, ends) = self.data.corpus, evidence.mentions
        own, shared = mention_features(evidence, is_seed)
        right = set()
        for line, first, last in self.data.spans[self.name]:
            offset = corpus.starts[corpus.utterance_of_line[line]]
            right.add(tuple(offset + at for at in tokenize(corpus.lines[line][0]).between(first, last)))
        truth = np.array([span in right for span in zip(starts, ends, strict=True)])
        features = own | {name: values[phrase] for name, values in shared.items()}
        for _ in range(3):
            self.lessons["mention"].add(features, truth, 1 / np.sqrt(evidence.sizes[phrase]))
        return 1.0 * truth


def tasks() -> Iterator[Task]:
    """Each type with enough phrases, in a whole train split and in a small sample of one."""
    for set_name in SETS:
        labelled = [row for row in rows(set_name, "train") if row["text"]]
        for sample in (labelled, random.Random(0).sample(labelled, SMALL)):
            data = LabelledSet(sample, language_of(set_name))
            for name, phrases in sorted(data.phrases.items()):
                is_enough = len(phrases) >= 4 and phrases.total() >= (40 if sample is labelled else 20)
                if is_enough and name not in NINE_TYPES.get(set_name, ()):
                    yield Task(data, set_name, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hold-out", action="store_true", help="Leave out a quarter of the types.")
    parser.add_argument("--draws", type=int, default=5)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn")
    chosen = [task for task in tasks() if not (options.hold_out and task.is_held_out)]
    lessons = {"phrase": Lessons(), "mention": Lessons()}
    pupils = {data: Pupil(data, lessons) for data in dict.fromkeys(task.data for task in chosen)}
    for draw in range(options.draws):
        for index, task in enumerate(chosen):
            pupils[task.data].practise(task, 100 + draw + index)
        weights = {name: lessons[name].fit(HIDDEN[name]) for name in lessons}
        for pupil in pupils.values():
            pupil.judge = Judge(**weights["phrase"])
        WEIGHTS.write_text(json.dumps(weights, separators=(",", ":")) + "\n")
        print(f"Fitted to {draw + 1} runs of each of {len(chosen)} tasks.", flush=True)


if __name__ == "__main__":
    main()
