"""Results go to standard output, always as UTF-8. Messages and progress go to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from reibun.errors import Fault

_NOTES_SHOWN = 20
# A text from a file must not be able to steer the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    print(_visible(message), file=sys.stderr)


def show(text: str = "") -> None:
    """Print a result that people read."""
    emit(f"{_visible(text)}\n".encode(errors="backslashreplace"))


def emit(data: bytes) -> None:
    """Print a result that programs read."""
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def emit_json(value: object) -> None:
    emit(json.dumps(value, ensure_ascii=False).encode() + b"\n")


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, names: int = 1) -> None:
    """Print columns: the first `names` of them flush left, and the figures flush right."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [cell + gaps[at] if at < names else gaps[at] + cell for at, cell in enumerate(line)]
        show("  ".join(cells).rstrip())


def say_notes(name: str, notes: Sequence[Fault], *, in_full: bool = False) -> None:
    shown = notes if in_full else notes[:_NOTES_SHOWN]
    for note in shown:
        say(f"{name}: {note}")
    if len(shown) < len(notes):
        say(f"{name}: ... and {len(notes) - len(shown):,} more notes, which `reibun convert` lists.")


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int | None], None]]:
    """A bar on a terminal, moved by calls with the work done and the work in all. Until then it pulses."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    hidden = not console.is_terminal
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _visible(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)
