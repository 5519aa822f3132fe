"""How tiny bots fare with callers, strangers and short answers: `python -m benchmarks.sketches [--dev]`."""

import argparse
from collections import defaultdict
from statistics import mean

from benchmarks.callers import has_its_spans
from benchmarks.data import Row
from benchmarks.sketches import sketches
from reibun import Extractor, Result
from reibun.evaluation import score
from reibun.evaluation.report import percent

SURE = 0.9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true")
    outcomes: defaultdict[str, list[bool]] = defaultdict(list)
    answered: list[tuple[Row, Result]] = []
    for sketch in sketches(dev=parser.parse_args().dev):
        extract = Extractor(sketch.examples, language=sketch.language).extract
        answered += [(row, extract(row["text"])) for row in sketch.callers]
        for row in sketch.roundabout:
            names = [intent.name for intent in extract(row["text"]).intents]
            outcomes["roundabout requests with the right intent"].append(names == row["intents"])
        for kind, texts in sketch.strangers.items():
            for result in map(extract, texts):
                intents = [] if any(span.negated for span in result.spans) else result.intents
                outcomes[f"strangers declined or negated: {kind}"].append(not intents)
                is_sure = any(intent.confidence >= SURE for intent in intents)
                outcomes[f"strangers given an intent at {SURE} or more"].append(is_sure)
        for row in sketch.answers:
            name = "answers read right" if row["spans"] else "non-answers left without a span"
            outcomes[name].append(has_its_spans(row, extract(row["text"], expected=row["expected"])))
    report = score(answered)
    print("| | % |\n|---|---|")
    found = report.spans.f1, report.intent_accuracy
    print(f"| callers: slot F1 / intent accuracy | {' / '.join(map(percent, found))} |")
    errors = report.intent_calibration.error, report.span_calibration.error
    print(f"| calibration error: intents / spans | {' / '.join(map(percent, errors))} |")
    for name, cases in sorted(outcomes.items()):
        print(f"| {name} | {percent(mean(cases))} |")


if __name__ == "__main__":
    main()
