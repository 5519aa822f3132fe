"""Fit the two judges of `guarded`: `python -m benchmarks.bootstrap_fit [--hold-out]`.

Runs on train splits give the examples. The first runs are steered by the right answers, and later ones by
the judges so far, so that they learn from their own drift. The nine reported types take no part.
"""

import argparse
import json
import random
import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from benchmarks.bootstrap_tasks import NINE_TYPES, LabelledSet, type_of
from benchmarks.data import Row, language_of, rows
from reibun.bootstrap import start
from reibun.bootstrap.evidence import Evidence, Measures
from reibun.bootstrap.features import mention_features, phrase_features
from reibun.bootstrap.guarded import Guarded
from reibun.bootstrap.judge import WEIGHTS, Judge
from reibun.errors import InvalidDataError
from reibun.jit import Bools, Doubles
from reibun.tokens import tokenize

SETS = ("atis", "snips", "massive_en", "massive_ja", "massive_de", "restaurants8k", "dstc2", "cais")
OPEN_SETS = ("snips", "massive_en", "massive_ja", "massive_de", "restaurants8k", "cais")
SUBJECTS = {"snips": 7, "massive_en": 5, "massive_ja": 5}
SHORT = 600
NETWORKS = 3
ROUNDS = 8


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

    def __init__(self, rows_kept: int, penalty: float, hidden: int) -> None:
        self.names: list[str] = []
        self.batches: list[tuple[np.ndarray, Bools, Doubles]] = []
        self._rows_kept, self._penalty, self._hidden = rows_kept, penalty, hidden
        self._random = np.random.default_rng(0)

    def add(self, features: Measures, truth: Bools, weights: Doubles, interest: Doubles) -> None:
        """Keep a sample, in which interesting rows are likelier and weigh less for it."""
        chance = np.minimum(1, self._rows_kept * interest / (interest.sum() + 1e-9))
        kept = self._random.random(len(truth)) < chance
        self.names = list(features)
        values = np.stack([column[kept] for column in features.values()], axis=1, dtype=np.float32)
        self.batches.append((values, truth[kept], weights[kept] / chance[kept]))

    def fit(self) -> dict:
        """A few networks side by side, which make one with their mean odds."""
        values, truth, weights = map(np.concatenate, zip(*self.batches, strict=True))
        centre, scale = values.mean(axis=0), values.std(axis=0) + 1e-3
        values, networks = (values - centre) / scale, []
        for seed in range(NETWORKS):
            network = MLPClassifier((self._hidden,), alpha=self._penalty, batch_size=512, random_state=seed)
            for rate, passes in ((0.003, 6), (0.0003, 2)):
                network.set_params(learning_rate_init=rate, max_iter=passes, warm_start=True)
                network.fit(values, truth, sample_weight=weights / weights.mean())
            networks.append(network)
        output = np.concatenate([one.coefs_[1][:, 0] for one in networks]).astype(np.float64) / NETWORKS
        is_used = np.abs(output) > 1e-3
        inputs = (
            np.hstack([one.coefs_[0] for one in networks]).astype(np.float64)[:, is_used] / scale[:, None]
        )
        bias = np.concatenate([one.intercepts_[0] for one in networks])[is_used] - centre @ inputs
        return {
            "inputs": dict(zip(self.names, inputs.round(4).tolist(), strict=True)),
            "bias": bias.round(4).tolist(),
            "output": output[is_used].round(4).tolist(),
            "offset": round(float(np.mean([one.intercepts_[1] for one in networks])), 4),
        }


def new_lessons() -> dict[str, Lessons]:
    return {"phrase": Lessons(120, penalty=0.6, hidden=24), "mention": Lessons(240, penalty=2, hidden=12)}


class Pupil(Guarded):
    """`guarded`, which notes the right answer to each judgement that it makes."""

    def __init__(self, data: LabelledSet, lessons: dict[str, Lessons]) -> None:
        super().__init__(data.corpus)
        self.data, self.lessons, self.name = data, lessons, ""
        self.judge: Judge | None = None
        self._random = np.random.default_rng(0)

    def practise(self, task: Task, draw: int) -> None:
        try:
            self.name, state = task.name, start(self.data.corpus, task.seeds(draw))
        except InvalidDataError:  # A span may cover part of a word, and then never occurs as a phrase.
            return
        for number in range(1, ROUNDS + 1):
            grown = self.propose(state, task.name, self.search(state, task.name, 0, 1))
            state = state.model_copy(update={"types": {task.name: grown}, "round": number})
        # The judge of mentions asks whether a right phrase is meant here, so it sees no wrong ones.
        right = tuple(entry for entry in grown.entries if entry.words in self.data.phrases[task.name])
        self.mentions(
            state.model_copy(update={"types": {task.name: grown.model_copy(update={"entries": right})}}),
            task.name,
        )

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
        # Frequent phrases matter more, and a list of thousands must not drown the short ones.
        weights = (1 + features["count"] / 2) / np.sqrt(truth.sum() + 5)
        self.lessons["phrase"].add(features, truth, weights, (0.03 + np.sqrt(scores) + truth) * ~is_seed)
        return scores

    def judge_mentions(self, evidence: Evidence) -> Doubles:
        corpus, (phrase, starts, ends) = self.data.corpus, evidence.mentions
        own, shared = mention_features(evidence)
        right = set()
        for line, first, last in self.data.spans[self.name]:
            offset = corpus.starts[corpus.utterance_of_line[line]]
            right.add(tuple(offset + at for at in tokenize(corpus.lines[line][0]).between(first, last)))
        truth = np.array([span in right for span in zip(starts, ends, strict=True)])
        features = own | {name: values[phrase] for name, values in shared.items()}
        weights = np.full(len(truth), 1 / len(truth))
        self.lessons["mention"].add(features, truth, weights, 1 / np.sqrt(evidence.sizes[phrase]))
        return 1.0 * truth


def refilled(labelled: list[Row], draw: int, *, mixed: bool = False) -> list[Row]:
    """The rows with each type cut down to its commonest phrases, which then recur as they do in real logs.

    If `mixed`, types share their slots in pairs, as cities and countries do, and only meaning parts them.
    """
    chance, phrases = random.Random(draw), defaultdict(Counter)
    for row in labelled:
        for span in row["spans"]:
            phrases[type_of(span["label"])][row["text"][span["start"] : span["end"]]] += 1
    kept = {
        name: [
            phrase for phrase, _ in counts.most_common(chance.choice((60, 200) if mixed else (8, 15, 30, 60)))
        ]
        for name, counts in phrases.items()
    }
    by_count = sorted(phrases, key=lambda name: -phrases[name].total())
    partners = {name: by_count[min(rank ^ 1, len(by_count) - 1)] for rank, name in enumerate(by_count)}
    result = []
    for row in labelled:
        text, spans, done = "", [], 0
        for span in row["spans"]:
            if span["start"] >= done:
                name = type_of(span["label"])
                name = partners[name] if mixed and chance.random() < 0.5 else name
                values = kept[name]
                phrase = row["text"][span["start"] : span["end"]]
                if phrase not in values:
                    (phrase,) = chance.choices(values, [1 / (rank + 2) for rank in range(len(values))])
                text += row["text"][done : span["start"]] + phrase
                spans.append(span | {"start": len(text) - len(phrase), "end": len(text), "label": name})
                done = span["end"]
        result.append(row | {"text": text + row["text"][done:], "spans": spans})
    return result


def with_answers(labelled: list[Row], draw: int) -> list[Row]:
    """Few sets have questions, so some phrases become bare answers, and some short lines non-answers."""
    chance, result = random.Random(draw), []
    short = sorted(labelled, key=lambda row: len(row["text"]))[: len(labelled) // 10]
    # A question may be named after its type, or not.
    suffixes = defaultdict(lambda: chance.choice(("", "", "?")))
    for row in labelled:
        if row["spans"] and chance.random() < 0.2:
            span = chance.choice(row["spans"])
            text, asked = row["text"][span["start"] : span["end"]], span["label"] + suffixes[span["label"]]
            answer = {"text": text, "spans": [span | {"start": 0, "end": len(text)}]}
            row = (answer if chance.random() < 0.8 else chance.choice(short)) | {"expected": [asked]}
        result.append(row)
    return result


def subject_of(row: Row) -> str:
    return "".join(row["intents"]).partition("_")[0]


def tasks() -> Iterator[Task]:
    """Each type with enough phrases, in a train split as it is and refilled, whole and cut short."""
    for set_name in SETS:
        labelled = [row for row in rows(set_name, "train") if row["text"]]
        short = random.Random(0).sample(labelled, 2 * SHORT)
        variants = {"whole": labelled, "short": short[:SHORT]}
        if set_name in OPEN_SETS:
            variants |= {"refilled": refilled(labelled, 1), "short refilled": refilled(short, 2)}
        # Many logs are about one subject, and are dense with its types.
        subjects = Counter(subject_of(row) for row in labelled)
        for subject, count in subjects.most_common(SUBJECTS.get(set_name, 0)):
            alone = [row for row in labelled if subject_of(row) == subject]
            variants[subject] = refilled(alone, count)
        if set_name in SUBJECTS:
            variants["mixed"] = refilled(labelled, 3, mixed=True)
            variants["with answers"] = with_answers(short, 4)
        for variant, sample in variants.items():
            data = LabelledSet(sample, language_of(set_name))
            for name, phrases in sorted(data.phrases.items()):
                is_enough = len(phrases) >= 4 and phrases.total() >= max(25, min(len(sample) / 20, 200))
                if is_enough and name not in NINE_TYPES.get(set_name, ()):
                    yield Task(data, f"{set_name}, {variant}", name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hold-out", action="store_true", help="Leave out a quarter of the types.")
    parser.add_argument("--draws", type=int, default=4)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn")
    chosen = [task for task in tasks() if not (options.hold_out and task.is_held_out)]
    lessons = new_lessons()
    pupils = {data: Pupil(data, lessons) for data in dict.fromkeys(task.data for task in chosen)}
    for draw in range(options.draws):
        for index, task in enumerate(chosen):
            pupils[task.data].practise(task, 100 + draw + index)
        weights = {name: lessons[name].fit() for name in lessons}
        for pupil in pupils.values():
            pupil.judge = Judge(**weights["phrase"])
        print(f"Fitted to {draw + 1} runs of each of {len(chosen)} tasks.", flush=True)
    WEIGHTS.write_text(json.dumps(weights, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
