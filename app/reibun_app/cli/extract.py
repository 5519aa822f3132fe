"""`reibun extract`"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from reibun.requests import Request
from reibun_app.cli.files import lasting, naming, read_project
from reibun_app.cli.options import USUAL_PROCESSES, Processes, ProjectOptions, with_project_options
from reibun_app.cli.terminal import emit, progress_bar, say_notes


@with_project_options
def extract(
    given: ProjectOptions,
    text: Annotated[str | None, Argument(help="The utterance.")] = None,
    input: Annotated[
        Path | None, Option(help="Requests as JSONL, or utterances as .txt or .csv. - is standard input.")
    ] = None,
    expected: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A label or intent that was just asked for. Repeatable."),
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Add the examples used and the alignment.")] = False,
    now: Annotated[str | None, Option(metavar="ISO8601", help="What 'tomorrow' is counted from.")] = None,
    processes: Processes = USUAL_PROCESSES,
) -> None:
    """Extract intents and features, and print one JSON result a line."""
    from reibun.forking import REQUESTS_AT_ONCE, mapped

    if (text is None) == (input is None):
        raise BadParameter("Give either an utterance or --input FILE.")
    shared = {"expected": expected, "explain": explain, "now": now}
    requests = [Request.model_validate({"text": text, **shared})] if input is None else []
    if input is not None:
        with naming(input), lasting():
            requests = _read_requests(input, given.encoding, shared)
    extractor = read_project(**vars(given)).extractor()
    lines = mapped(
        lambda each: extractor.answer(each).to_json(), requests, processes, at_once=REQUESTS_AT_ONCE
    )
    for line in _with_progress(lines, len(requests)):
        emit(line + b"\n")


def _read_requests(path: Path, encoding: str, shared: dict[str, Any]) -> list[Request]:
    from reibun.formats.requests import read_requests

    data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    requests, notes = read_requests(data, name=path.name, encoding=encoding, defaults=shared)
    say_notes(str(path), notes)
    return requests


def _with_progress(lines: Iterator[bytes], count: int) -> Iterator[bytes]:
    if sys.stdout.isatty():
        # The results themselves show the progress, and a bar would be drawn over them.
        yield from lines
        return
    with progress_bar("Extracting") as progress:
        for done, line in enumerate(lines):
            progress(done, count)
            yield line
