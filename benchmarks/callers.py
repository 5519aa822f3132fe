"""How many callers' lines the small bots in `bots/` get wholly right.

python -m benchmarks.callers [--dev]
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from benchmarks.data import Row
from reibun import Extractor, Result
from reibun.results import Span

BOTS = Path(__file__).parent / "bots"


def is_right(line: Row, result: Result) -> bool:
    """Intents, spans, groups, what is negated and what was withdrawn."""
    notes = line["metadata"]
    return (
        sorted(line.get("intents", ()))
        == sorted({intent.name for intent in result.intents if "intents" in line})
        and has_its_spans(line, result)
        and notes.get("negated", []) == [span.text for span in result.spans if span.negated]
        and notes.get("withdrawn", []) == [span.text for span in result.withdrawn or ()]
        and _keeps_groups(line["spans"], result.spans)
    )


def has_its_spans(row: Row, result: Result) -> bool:
    marked = [(span["start"], span["end"], span["label"]) for span in row["spans"]]
    return marked == [(span.start, span.end, span.label) for span in result.spans]


def _keeps_groups(annotated: list[Row], found: list[Span]) -> bool:
    pairs = {
        (span["group"], other.group) for span, other in zip(annotated, found, strict=True) if "group" in span
    }
    return len(pairs) == len({one for one, _ in pairs}) == len({other for _, other in pairs} - {None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="use the dev lines, and show the wrong ones")
    dev = parser.parse_args().dev
    lines: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for folder in sorted(path for path in BOTS.iterdir() if path.is_dir()):
        entities = next(folder.glob("entities.json"), None)
        language = "ja" if folder.name.endswith("_ja") else "en"
        extractor = Extractor.from_file(folder / "examples.jsonl", entities=entities, language=language)
        for line in map(
            json.loads, (folder / ("dev.jsonl" if dev else "test.jsonl")).read_text("utf-8").splitlines()
        ):
            result = extractor.extract(line["text"], expected=line.get("expected"))
            names = ("all", f"bot: {folder.name}", f"kind: {line['metadata']['kind']}")
            lines.update(names)
            if is_right(line, result):
                right.update(names)
            elif dev:
                spans = [f"{'!' * bool(span.negated)}{span.text}={span.label}" for span in result.spans]
                print(
                    line["text"],
                    line.get("expected", ""),
                    line.get("intents"),
                    "→",
                    *(f"{each.name}:{each.confidence:.2f}" for each in result.intents),
                    spans,
                    [span.text for span in result.withdrawn or ()] or "",
                )
    print("| lines | right |\n|---|---|")
    for name in sorted(lines):
        print(f"| {name} | {right[name]} of {lines[name]} |")


if __name__ == "__main__":
    main()
