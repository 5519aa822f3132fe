"""Reads the files that a command is given, and makes an extractor of them."""

import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reibun.bulk import in_bulk
from reibun.dataset import KIND_NAMES, DataKind, Dataset
from reibun.errors import InvalidDataError
from reibun.examples import Example
from reibun.settings import Settings
from reibun_app.cli.terminal import emit, progress_bar, say, say_notes

if TYPE_CHECKING:
    from reibun.extractor import Extractor


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Say which file any faults are in."""
    try:
        yield
    except InvalidDataError as error:
        raise InvalidDataError(f"{path} can't be read.\n{error}") from None


@contextmanager
def lasting() -> Iterator[None]:
    """What the block makes stays until the command ends, so the cycle collector need never walk it."""
    with in_bulk():
        yield
        gc.freeze()


def read_file(path: Path, kind: DataKind | None, *, all_notes: bool = False, **options: Any) -> Dataset:
    from reibun.formats import read_path

    with naming(path), progress_bar("Reading"), lasting():
        dataset = read_path(path, kind=kind, **options)
    say_notes(str(path), dataset.notes, in_full=all_notes)
    return dataset


@dataclass
class Project:
    """The data and the settings that a command's options name."""

    data: Dataset
    settings: Settings
    encoder: str | None = None

    def build(self, examples: Iterable[Example]) -> "Extractor":
        from reibun.extractor import Extractor

        return Extractor(
            examples,
            entities=self.data.entities,
            thesaurus=self.data.thesaurus,
            settings=self.settings,
            encoder=self.encoder,
        )

    def extractor(self) -> "Extractor":
        prepare_kernels()
        with progress_bar("Indexing"), lasting():
            return self.build(self.data.examples)


def prepare_kernels() -> None:
    from reibun.warmup import warm_up

    warm_up(say)


def read_project(
    examples: Path,
    entities: Path | None,
    thesaurus: Path | None,
    *,
    format: str | None,
    encoding: str,
    encoder: str | None = None,
    keep_repeats: bool = False,
    **settings: Any,
) -> Project:
    """Settings that are not None override those in the examples' file."""
    given = {name: value for name, value in settings.items() if value is not None}
    reading: dict[str, Any] = {"encoding": encoding, "language": given.get("language")}
    data = read_file(examples, "examples", format=format, keep_repeats=keep_repeats, **reading)
    chosen = data.settings_with(**given)
    add_files(data, entities, thesaurus, encoding=encoding, language=chosen.language)
    return Project(data, chosen, encoder)


def add_files(data: Dataset, entities: Path | None, thesaurus: Path | None, **reading: Any) -> None:
    if entities:
        data.add_entities(read_file(entities, "entities", **reading).entities)
    if thesaurus:
        data.thesaurus = read_file(thesaurus, "thesaurus", **reading).thesaurus


def write_file(data: Dataset, format: str, out: Path | None, *, inputs: Iterable[Path | None]) -> None:
    """Write to a file, or else to standard output, and say what the format can't hold."""
    from reibun.formats import FORMATS, export, format_name

    content, notes = export(data, format)
    chosen = FORMATS[format_name(format)]
    if not data.kinds & set(chosen.writes):
        wanted = " or ".join(KIND_NAMES[kind] for kind in chosen.writes)
        raise InvalidDataError(f"There is nothing to write: {format} holds {wanted}, and the file has none.")
    if out is not None:
        check_output(out, inputs)
        out.write_bytes(content)
    elif sys.stdout.isatty() and chosen.suffix in (".zip", ".xlsx"):
        raise InvalidDataError(f"{format} is not text. Name a file for it with --out.")
    else:
        emit(content)
    say_notes(format, notes, in_full=True)


def check_output(out: Path, inputs: Iterable[Path | None]) -> None:
    if out.exists() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise InvalidDataError(f"{out} is one of the inputs, and would be overwritten. Choose another name.")
