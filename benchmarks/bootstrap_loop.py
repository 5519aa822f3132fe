"""The whole loop: `python -m benchmarks.bootstrap_loop [--split dev] [--sets atis snips]`.

Slot F1 from 10 examples per intent, before and after accepting all of a bootstrap over the other training
texts. The seeds are the phrases that those examples give for some types; the other types aren't seeded.
"""

import argparse
from collections import Counter

import numpy as np

from benchmarks.bootstrap_tasks import NINE_TYPES, type_of
from benchmarks.data import Row, examples, few_per_intent, language_of
from reibun.bootstrap import bootstrap
from reibun.extractor import Extractor
from reibun.tokens import words_of

SEEDED = NINE_TYPES | {"massive_en": ("place_name", "person", "business_name", "food_type", "music_genre")}


def typed(rows: list[Row]) -> list[Row]:
    """Name each span's type, as a project with an origin and a destination city would."""
    return [
        row | {"spans": [span | {"entity": type_of(span["label"])} for span in row["spans"]]} for row in rows
    ]


def seeds_in(rows: list[Row], types: tuple[str, ...]) -> dict[str, list[str]]:
    type_of_phrase = {
        words_of(phrase): (span["entity"], phrase)
        for row in rows
        for span in row["spans"]
        if span["entity"] in types and (phrase := row["text"][span["start"] : span["end"]])
    }
    seeds: dict[str, list[str]] = {}
    for name, phrase in type_of_phrase.values():
        seeds.setdefault(name, []).append(phrase)
    return seeds


def slot_f1(extractor: Extractor, test: list[Row], types: tuple[str, ...]) -> list[float]:
    """Over all labels, those of the seeded types, and the others."""
    hits, total = Counter[bool](), Counter[bool]()
    for row in test:
        right = {(span["start"], span["end"], span["label"]) for span in row["spans"]}
        found = {(span.start, span.end, span.label) for span in extractor.extract(row["text"]).spans}
        hits.update(type_of(label) in types for _, _, label in right & found)
        total.update(type_of(label) in types for _, _, label in [*right, *found])
    return [200 * hits.total() / total.total(), *(200 * hits[key] / total[key] for key in (True, False))]


def before_and_after(name: str, split: str, draw: int) -> list[list[float]]:
    train, test, language = typed(examples(name, "train")), examples(name, split), language_of(name)
    few = few_per_intent(train, 10, draw)
    known = {words_of(row["text"]) for row in few}
    rest = [row["text"] for row in train if words_of(row["text"]) not in known]
    run = bootstrap(rest, seeds_in(few, SEEDED[name]), language=language)
    labelled = [example for example in run.labelled() if example["spans"]]
    extractors = (
        Extractor(few, language=language),
        Extractor(few, entities=run.report.entities, language=language),
        Extractor(few + labelled, entities=run.report.entities, language=language),
    )
    return [slot_f1(extractor, test, SEEDED[name]) for extractor in extractors]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=SEEDED, default=list(SEEDED))
    parser.add_argument("--split", default="test")
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    print("| set | accepted | all labels | seeded | not seeded |\n|---|---|---|---|---|")
    for name in options.sets:
        means = np.mean(
            [before_and_after(name, options.split, draw) for draw in range(options.draws)], axis=0
        )
        for stage, figures in zip(("nothing", "lists", "lists and examples"), means, strict=True):
            print(f"| {name} | {stage} |", *(f"{figure:.1f} |" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
