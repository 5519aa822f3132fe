"""What a recogniser's other hypotheses add, on dstc2_asr: `python -m benchmarks.nbest [--dev]`.

Scored against `frame`, which says what the caller said, whatever was recognised.
"""

import argparse
from collections.abc import Callable

from benchmarks import data
from benchmarks.data import Row
from reibun import Extractor, Result

_ACTS_WITH_VALUES = ("inform", "confirm", "deny")


def frame_of(result: Result) -> set[str]:
    names = [intent.name for intent in result.intents]
    act = next((name for name in names if name in _ACTS_WITH_VALUES), "inform")
    return {
        *(name for name in names if name not in _ACTS_WITH_VALUES),
        *(f"{act}-{span.label}-{span.value}" for span in result.spans),
    }


def f1(rows: list[Row], answer: Callable[[Row], Result]) -> float:
    frames = [(set(row["frame"]), frame_of(answer(row))) for row in rows]
    return (
        200
        * sum(len(said & found) for said, found in frames)
        / sum(len(said) + len(found) for said, found in frames)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true")
    rows = data.rows("dstc2_asr", "dev" if parser.parse_args().dev else "test")
    print("| examples | top hypothesis | all hypotheses |\n|---|---|---|")
    for name, source in (("transcripts", "dstc2"), ("top hypotheses", "dstc2_asr")):
        extract = Extractor(data.examples(source, "train")).extract
        top = f1(rows, lambda row, extract=extract: extract(row["text"], expected=row.get("expected")))
        every = f1(
            rows, lambda row, extract=extract: extract(nbest=row["nbest"], expected=row.get("expected"))
        )
        print(f"| {name} | {top:.1f} | {every:.1f} |")


if __name__ == "__main__":
    main()
