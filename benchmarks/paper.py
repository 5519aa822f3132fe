"""The paper's comparisons of its methods, repeated on other data.

    python -m benchmarks.paper [--dev] [--limit N] [--only chaining|segmenting|demo]

By default it scores the test split of mixsnips and the demo's held-out utterances. `--dev` reads neither:
it scores the dev split, and the demo's own examples in ten folds.
"""

import argparse
import functools
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from benchmarks.data import Row, examples
from reibun import formats
from reibun.evaluation import Report, cross_validate, evaluate
from reibun.evaluation.report import percent
from reibun.extractor import Extractor
from reibun.fields import Method
from reibun.settings import Settings

METHODS: tuple[Method, ...] = ("sentence", "continuous", "segmented", "fragment")
HELD_OUT = Path(__file__).parent / "demo_heldout"

_DEV_TESTS = 100
"""Where dev supplies the examples too, more tests would leave too few unrelated ones."""

PAPER_EXAMPLES = 458
PAPER_RECALL_GAINS: dict[tuple[Method, Method], float] = {
    ("sentence", "continuous"): 13.8,
    ("continuous", "segmented"): 4.1,
}


def chaining(tests: list[Row]) -> None:
    """Inputs of up to three requests, against examples that each hold one."""
    stored = examples("snips", "train")
    reports = _evaluate(Extractor(stored), tests)
    _print_table(f"mixsnips ({len(tests):,} utterances), from the {len(stored):,} examples of snips", reports)
    _print_gain(reports, "sentence", "continuous")


def segmenting(tests: list[Row], stored: list[Row]) -> None:
    """Examples that hold several sentences, as the paper's did."""
    reports = _evaluate(Extractor(stored), tests)
    title = f"mixsnips ({len(tests):,} utterances), from {len(stored):,} examples of mixsnips dev"
    _print_table(title, reports)
    _print_gain(reports, "continuous", "segmented")


def demo(language: str, *, dev: bool) -> None:
    folder = Path(str(files("reibun_app") / "demo" / language))
    stored = formats.read_path(folder / "examples.jsonl").examples
    build = functools.partial(
        Extractor,
        entities=formats.read_path(folder / "entities.json").entities,
        thesaurus=formats.read_path(folder / "thesaurus.json").thesaurus,
    )
    if dev:
        title = f"The demo in {language!r}: its {len(stored)} examples in ten folds"
        reports = {
            method: cross_validate(
                functools.partial(build, settings=Settings(language=language, method=method)), stored, 10
            )
            for method in METHODS
        }
    else:
        tests = formats.read_path(HELD_OUT / f"{language}.jsonl").examples
        title = f"The demo in {language!r}: {len(tests)} held-out utterances, from {len(stored)} examples"
        reports = _evaluate(build(stored, language=language), tests)
    _print_table(title, reports)


def unrelated(candidates: list[Row], tests: list[Row]) -> list[Row]:
    """Those that share no run of six words with a test.

    A split of mixsnips uses each of its sentences several times, and `segmented` would find them stored.
    """
    tested = {run for row in tests for run in _runs(row)}
    return [row for row in candidates if tested.isdisjoint(_runs(row))]


def _runs(row: Row) -> set[tuple[str, ...]]:
    words = row["text"].split()
    return {tuple(words[first : first + 6]) for first in range(max(len(words) - 5, 1))}


def _evaluate(extractor: Extractor, tests: list[Any]) -> dict[Method, Report]:
    return {method: evaluate(extractor, tests, method=method) for method in METHODS}


def _print_table(title: str, reports: Mapping[Method, Report]) -> None:
    def row(cells: Iterable[str]) -> None:
        print("| " + " | ".join(cells) + " |")

    print(f"\n{title}\n")
    row(["method", "feature precision", "feature recall", "span F1", "intent accuracy"])
    row(["---"] * 5)
    for method, report in reports.items():
        shares = report.features.precision, report.features.recall, report.spans.f1, report.intent_accuracy
        row([f"`{method}`", *map(percent, shares)])


def _print_gain(reports: Mapping[Method, Report], before: Method, after: Method) -> None:
    gain = 100 * ((reports[after].features.recall or 0) - (reports[before].features.recall or 0))
    paper = PAPER_RECALL_GAINS[before, after]
    print(f"\n`{after}` gains {gain:.1f} points of recall over `{before}`. In the paper it gained {paper}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--dev", action="store_true", help="read no test data")
    parser.add_argument("--limit", type=int, help="score only so many utterances of mixsnips")
    parser.add_argument("--only", choices=["chaining", "segmenting", "demo"])
    options = parser.parse_args()
    if options.only != "demo":
        tests = examples("mixsnips", "dev" if options.dev else "test")[: options.limit]
        if options.only != "segmenting":
            chaining(tests)
        if options.only != "chaining":
            stored = examples("mixsnips", "dev")
            if options.dev:
                tests = tests[:_DEV_TESTS]
                stored = unrelated(stored, tests)
            segmenting(tests, stored[:PAPER_EXAMPLES])
    if options.only in (None, "demo"):
        for language in ("en", "ja"):
            demo(language, dev=options.dev)


if __name__ == "__main__":
    main()
