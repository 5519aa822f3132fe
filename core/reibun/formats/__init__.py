"""Files in and out: Reibun's own, and those of other tools."""

from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from reibun.bulk import in_bulk
from reibun.dataset import KIND_NAMES, DataKind, Dataset
from reibun.errors import Fault, InvalidDataError
from reibun.formats.bundles import folder_files
from reibun.formats.collector import Collector, TooManyFaultsError
from reibun.formats.corpus import CORPUS_FORMATS, Utterance, read_corpus
from reibun.formats.detect import detect
from reibun.formats.notes import Notes
from reibun.formats.registry import EXPORT_FORMATS, FORMATS, Format, format_name
from reibun.formats.source import DEFAULT_ENCODING, Source

__all__ = [
    "CORPUS_FORMATS",
    "EXPORT_FORMATS",
    "FORMATS",
    "Export",
    "Format",
    "Utterance",
    "export",
    "format_name",
    "read",
    "read_corpus",
    "read_path",
    "write",
]


class Export(NamedTuple):
    """A written file, and what its format couldn't hold."""

    data: bytes
    notes: list[Fault]


def read(
    data: bytes,
    *,
    name: str = "",
    format: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    kind: DataKind | None = None,
    language: str | None = None,
    keep_repeats: bool = False,
) -> Dataset:
    """Read a file, or raise `InvalidDataError` with all of its faults.

    Without `format`, it is told from the content and the `name`. `kind` says what the file must hold.
    `language` picks one from a file that has several. Examples with the same text are settled into one,
    unless `keep_repeats` is set, as for a test set.
    """
    return _read(Source(data, name, encoding), format, kind, language, keep_repeats)


def read_path(
    path: str | PathLike[str],
    *,
    format: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    kind: DataKind | None = None,
    language: str | None = None,
    keep_repeats: bool = False,
) -> Dataset:
    """Read a file or a folder on this machine, as `read` does."""
    path = Path(path)
    if path.is_dir():
        source = Source(b"", path.name, encoding, folder_files(path))
    else:
        source = Source(path.read_bytes(), path.name, encoding)
    return _read(source, format, kind, language, keep_repeats)


@in_bulk()
def export(dataset: Dataset, format: str) -> Export:
    """Write a dataset, and say what was lost on the way."""
    chosen, notes = FORMATS[format_name(format)], Notes()
    if chosen.writer is None:
        raise InvalidDataError(f"{format} can only be read. Write one of: {', '.join(EXPORT_FORMATS)}.")
    for kind in sorted(dataset.filled - set(chosen.writes)):
        notes.leave_out(f"the {KIND_NAMES[kind]}")
    return Export(chosen.writer(dataset, notes), notes.to_list())


def write(dataset: Dataset, format: str) -> bytes:
    return export(dataset, format).data


@in_bulk()
def _read(
    source: Source, format: str | None, kind: DataKind | None, language: str | None, keep_repeats: bool
) -> Dataset:
    found, format = Collector(language), format and format_name(format)
    is_wrapped = source.is_bundle and len(source.members) == 1 and source.members[0].name != "seq.in"
    if is_wrapped and format not in ("archive", "dialogflow"):
        source = source.members[0]
    if not source.is_bundle and not source.text.strip():
        raise InvalidDataError("The file is empty.")
    format = format or detect(source, kind, found.notes)
    with suppress(TooManyFaultsError), found.at():
        FORMATS[format].reader(source, found)
    dataset = found.finish(keep_repeats=keep_repeats)
    dataset.format = format
    if not dataset.kinds or (kind and kind not in dataset.kinds):
        wanted = KIND_NAMES[kind] if kind else "examples, entity lists or thesaurus"
        raise InvalidDataError([Fault(f"Read as {format}, the file holds no {wanted}."), *dataset.notes])
    return dataset
