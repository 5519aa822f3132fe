"""Every format, with its reader and its writer."""

from collections.abc import Callable
from dataclasses import dataclass

from reibun.dataset import DataKind, Dataset
from reibun.errors import InvalidDataError
from reibun.formats import entity_lists, jsonl, tables, thesaurus_files
from reibun.formats.collector import Collector
from reibun.formats.notes import Notes, quoted
from reibun.formats.source import Source


@dataclass(frozen=True, slots=True)
class Format:
    """A kind of file."""

    description: str
    media_type: str
    suffix: str
    reader: Callable[[Source, Collector], None]
    writer: Callable[[Dataset, Notes], bytes] | None = None
    writes: tuple[DataKind, ...] = ()
    """The kinds of data that an export holds."""


_JSON = "application/json"
_CSV = "text/csv"

FORMATS: dict[str, Format] = {
    "jsonl": Format(
        "Reibun's examples", "application/x-ndjson", ".jsonl", jsonl.read, jsonl.write, ("examples",)
    ),
    "json": Format("Reibun's examples in one JSON list", _JSON, ".json", jsonl.read_list),
    "entities": Format("Entity lists", _JSON, ".json", entity_lists.read, entity_lists.write, ("entities",)),
    "thesaurus": Format(
        "A thesaurus as a tree",
        _JSON,
        ".json",
        thesaurus_files.read_tree,
        thesaurus_files.write_tree,
        ("thesaurus",),
    ),
    "thesaurus-csv": Format(
        "A thesaurus as a table", _CSV, ".csv", tables.read_csv, thesaurus_files.write_table, ("thesaurus",)
    ),
    "csv": Format("A table of examples with inline marks", _CSV, ".csv", tables.read_csv),
}

EXPORT_FORMATS = tuple(name for name, format in FORMATS.items() if format.writer)

_OTHER_NAMES = {"rasa": "rasa-yaml", "bio": "conll", "thesaurus-json": "thesaurus"}


def format_name(given: str) -> str:
    """The key in `FORMATS` of a format's name as someone typed it."""
    name = given.strip().lower().replace("_", "-")
    name = _OTHER_NAMES.get(name, name)
    if name not in FORMATS:
        raise InvalidDataError(f"{quoted(given)} is no format. Use one of: {', '.join(FORMATS)}.")
    return name
