"""Bootstrapping tasks made from labelled sets: a corpus without its labels, seeds, and what is right."""

import functools
import random
from collections import Counter, defaultdict
from typing import NamedTuple

from benchmarks.data import DATA, Row, language_of, rows
from reibun.bootstrap import Corpus, Run
from reibun.tokens import Words, words_of

NINE_TYPES = {
    "atis": ("city_name", "month_name", "day_number", "airline_name", "day_name"),
    "snips": ("cuisine", "country", "genre", "restaurant_type"),
}
"""The types that are reported, and on which nothing is fitted."""


class Scores(NamedTuple):
    """In %. The list's figures don't count the seeds."""

    labelling: float
    precision: float
    recall: float


class LabelledSet:
    """Rows with their spans by type, which is the last part of a label."""

    def __init__(self, labelled: list[Row], language: str) -> None:
        self.rows = labelled
        self.corpus = Corpus([(row["text"], row.get("expected", ())) for row in labelled], language)
        self.spans: dict[str, set[tuple[int, int, int]]] = defaultdict(set)
        self.phrases: dict[str, Counter[Words]] = defaultdict(Counter)
        self._spellings: dict[Words, str] = {}
        for line, row in enumerate(labelled):
            for span in row["spans"]:
                name, text = type_of(span["label"]), row["text"][span["start"] : span["end"]]
                self.spans[name].add((line, span["start"], span["end"]))
                self.phrases[name][words_of(text)] += 1
                self._spellings.setdefault(words_of(text), text)

    def random_tenth(self, name: str, draw: int) -> list[str]:
        phrases = sorted(self.phrases[name])
        chosen = random.Random(draw).sample(phrases, max(1, round(len(phrases) / 10)))
        return [self._spellings[words] for words in chosen]

    def well_known(self, name: str, draw: int, count: int) -> list[str]:
        """Seeds as a person would think of them: the more often a phrase is said, the likelier."""
        phrases, chance = self.phrases[name], random.Random(draw)
        ranked = sorted(sorted(phrases), key=lambda words: chance.expovariate(phrases[words]))
        return [self._spellings[words] for words in ranked[:count]]

    def score(self, run: Run, name: str) -> Scores:
        """A list that gained nothing has no precision, which is NaN."""
        labelled = {
            (line, span["start"], span["end"])
            for line, example in enumerate(run.labelled())
            for span in example["spans"]
            if span["label"] == name
        }
        entries = run.state.types[name].entries
        added = {entry.words for entry in entries if entry.round}
        wanted = self.phrases[name].keys() - {entry.words for entry in entries if not entry.round}
        return Scores(
            200 * len(labelled & self.spans[name]) / (len(labelled) + len(self.spans[name])),
            100 * len(added & wanted) / len(added) if added else float("nan"),
            100 * len(added & wanted) / max(len(wanted), 1),
        )


def type_of(label: str) -> str:
    return label.rpartition(".")[2]


@functools.cache
def whole_set(name: str) -> LabelledSet:
    splits = [split for split in ("train", "dev", "test") if (DATA / name / f"{split}.jsonl").exists()]
    return LabelledSet([row for split in splits for row in rows(name, split)], language_of(name))
