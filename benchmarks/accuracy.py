"""Slot F1, intent accuracy and sentence accuracy on public sets, with default settings.

python -m benchmarks.accuracy [--dev] [--crf] [--encoder NAME] [ROW ...]
"""

import argparse
import random
from collections.abc import Callable, Iterator
from statistics import mean
from typing import NamedTuple

from benchmarks import crf, data
from benchmarks.data import Row
from reibun import Extractor, Result
from reibun.evaluation import Report, score
from reibun.evaluation.report import percent


class Task(NamedTuple):
    train: str
    test: str
    per_intent: int = 0
    train_split: str = "train"
    test_suffix: str = ""


TASKS = {
    "snips-10": Task("snips", "snips", 10),
    "snips-70": Task("snips", "snips", 70),
    "snips": Task("snips", "snips"),
    "atis": Task("atis", "atis"),
    "massive_en-10": Task("massive_en", "massive_en", 10),
    "massive_en": Task("massive_en", "massive_en"),
    "massive_de": Task("massive_de", "massive_de"),
    "massive_ja": Task("massive_ja", "massive_ja"),
    "restaurants8k": Task("restaurants8k", "restaurants8k"),
    "restaurants8k-64": Task("restaurants8k", "restaurants8k", train_split="train_7"),
    "mixsnips": Task("snips", "mixsnips"),
    "mixatis": Task("atis", "mixatis"),
    "snips-disfluent": Task("snips", "snips", test_suffix="_disfluent"),
    "atis-disfluent": Task("atis", "atis", test_suffix="_disfluent"),
    "clinc150-10": Task("clinc150", "clinc150", 10),
    "clinc150": Task("clinc150", "clinc150"),
    "nlupp_banking": Task("nlupp_banking", "nlupp_banking"),
    "cais": Task("cais", "cais"),
}

Answer = Callable[[Row], Result]


def samples(task: Task, *, dev: bool) -> Iterator[tuple[list[Row], list[Row]]]:
    """Pairs of examples and utterances to try: one, or three where the examples are a sample."""
    train = data.examples(task.train, task.train_split)
    if task.test.startswith("mix"):
        train = [row for row in train if len(row["intents"]) == 1]
    if dev and task.test == "restaurants8k":
        # It has no dev split, so a part of train stands in.
        tried = random.Random(0).sample(data.examples(task.train, "train"), 1500)
        texts = {row["text"] for row in tried}
        train = [row for row in train if row["text"] not in texts]
    else:
        tried = data.examples(task.test, ("dev" if dev else "test") + task.test_suffix)
    for seed in range(3 if task.per_intent else 1):
        yield data.few_per_intent(train, task.per_intent, seed) if task.per_intent else train, tried


def reibun(train: list[Row], language: str, encoder: str | None) -> Answer:
    extractor = Extractor(train, language=language, encoder=encoder)
    return lambda row: extractor.extract(row["text"], expected=row.get("expected"))


def figures(task: Task, answer: Answer, tried: list[Row]) -> tuple[list[float | None], Report]:
    results = [answer(row) for row in tried]
    report = score(zip(tried, results, strict=True))
    if task.test == "clinc150":
        right = [
            (bool(row["intents"]), [each.name for each in result.intents] == row["intents"])
            for row, result in zip(tried, results, strict=True)
        ]
        return [
            mean(is_right for in_scope, is_right in right if in_scope == side) for side in (True, False)
        ], report
    if task.test == "restaurants8k":
        return [report.spans.f1], report
    return [report.spans.f1, report.intent_accuracy, report.sentence_accuracy], report


def cell(runs: list[list[float | None]]) -> str:
    return " / ".join(percent(None if None in column else mean(column)) for column in zip(*runs, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(TASKS)}")
    parser.add_argument("--dev", action="store_true", help="use dev splits, as all tuning must")
    parser.add_argument("--crf", action="store_true", help="also train and score the CRF, which takes long")
    parser.add_argument("--encoder")
    options = parser.parse_args()
    print("| set | Reibun | calibration error: intents / spans |" + " CRF + SVM |" * options.crf)
    print("|---|---|---|" + "---|" * options.crf)
    for name in options.rows or TASKS:
        task, own, errors, peer = TASKS[name], [], [], []
        for train, tried in samples(task, dev=options.dev):
            found, report = figures(task, reibun(train, data.language_of(task.train), options.encoder), tried)
            own.append(found)
            errors.append([report.intent_calibration.error, report.span_calibration.error])
            if options.crf:
                peer.append(figures(task, crf.answerer(task.train, task.test, train), tried)[0])
        print(f"| {name} | {cell(own)} | {cell(errors)} |" + f" {cell(peer)} |" * options.crf, flush=True)


if __name__ == "__main__":
    main()
