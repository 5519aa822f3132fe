"""`reibun bootstrap`"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from reibun_app.cli import options
from reibun_app.cli.files import check_output, naming, read_file
from reibun_app.cli.terminal import progress_bar, say, show_table

if TYPE_CHECKING:
    from reibun.bootstrap import Report

_OUTPUTS = ("entities.json", "candidates.jsonl", "patterns.jsonl", "labelled.jsonl")
_SHOWN = 5


def bootstrap(
    corpus: Annotated[Path, Option(help="Utterances: one to a line, or CSV or JSONL with `expected`.")],
    seeds: Annotated[Path, Option(help='A few phrases of each type: {"city": ["denver", "new york"]}.')],
    out: Annotated[Path, Option("--out", "-o", metavar="DIR", help=f"Gets {', '.join(_OUTPUTS)}.")],
    rejected: Annotated[
        Path | None, Option(help="Phrases that are not of a type, shaped like the seeds.")
    ] = None,
    method: Annotated[Literal["guarded", "classic"], Option(help="How candidates are judged.")] = "guarded",
    threshold: Annotated[
        float | None, Option(help="For classic: the score that a candidate must pass. [default: 0.3]")
    ] = None,
    language: Annotated[str, Option(metavar="TAG", help="Such as en, de-CH or ja.")] = "en",
    encoding: options.Encoding = "utf-8",
) -> None:
    """Grow entity lists from a few seeds, and label a corpus with them."""
    from reibun.bootstrap import bootstrap as grow
    from reibun.formats import read_corpus
    from reibun.warmup import announcing

    lists, candidates, patterns, labelled = paths = [out / name for name in _OUTPUTS]
    for path in paths:
        check_output(path, [corpus, seeds, rejected])
    given = _read_lists(seeds, encoding)
    refused = _read_lists(rejected, encoding) if rejected else None
    with naming(corpus), progress_bar("Reading"):
        utterances = read_corpus(corpus.read_bytes(), name=corpus.name, encoding=encoding)
    out.mkdir(parents=True, exist_ok=True)
    with announcing(say), progress_bar("Rounds") as move:
        run = grow(
            utterances,
            given,
            rejected=refused,
            method=method,
            language=language,
            threshold=threshold,
            progress=lambda state: move(state.round, None),
        )
    with progress_bar("Labelling"):
        lists.write_text(json.dumps(run.report.entities, ensure_ascii=False, indent=2) + "\n", "utf-8")
        _write_lines(candidates, (candidate.model_dump() for candidate in run.report.candidates))
        _write_lines(patterns, (pattern.model_dump() for pattern in run.report.patterns))
        _write_lines(labelled, run.labelled())
    for note in run.report.notes:
        say(note)
    _show(run.report)


def _read_lists(path: Path, encoding: str) -> dict[str, list[str]]:
    entities = read_file(path, "entities", encoding=encoding).entities
    return {name: [phrase for phrase, _ in entity.phrases()] for name, entity in entities.items()}


def _write_lines(path: Path, records: Iterable[object]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as lines:
        lines.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _show(report: "Report") -> None:
    rows = []
    for name, phrases in report.entities.items():
        added = [candidate.phrase for candidate in report.candidates if candidate.entity == name]
        rows.append([name, ", ".join(added[:_SHOWN]), len(phrases) - len(added), len(added)])
    show_table(["type", "best candidates", "seeds", "added"], rows, names=2)
