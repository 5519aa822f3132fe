"""Every format, with its reader and its writer."""

from collections.abc import Callable
from dataclasses import dataclass

from reibun.dataset import KIND_NAMES, DataKind, Dataset
from reibun.errors import InvalidDataError
from reibun.formats import (
    alexa,
    archive,
    conll,
    dialogflow,
    entity_lists,
    jsonl,
    luis,
    massive,
    outline,
    rasa_json,
    rasa_yaml,
    skos,
    snips,
    tables,
    thesauri,
    xlsx,
)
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


_JSON = "application/json", ".json"
_JSONL = "application/x-ndjson", ".jsonl"
_CSV = "text/csv", ".csv"
_ZIP = "application/zip", ".zip"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".xlsx"
_YAML = "application/yaml", ".yml"
_EXAMPLES: tuple[DataKind, ...] = ("examples",)
_BOT: tuple[DataKind, ...] = ("examples", "entities")

FORMATS: dict[str, Format] = {
    "jsonl": Format("Reibun's examples", *_JSONL, jsonl.read, jsonl.write, _EXAMPLES),
    "json": Format("Reibun's examples in one list", *_JSON, jsonl.read_list),
    "entities": Format("Entity lists", *_JSON, entity_lists.read, entity_lists.write, ("entities",)),
    "thesaurus": Format("A thesaurus", *_JSON, thesauri.read_tree, thesauri.write_tree, ("thesaurus",)),
    "archive": Format("A whole project", *_ZIP, archive.read, archive.write, tuple(KIND_NAMES)),
    "csv": Format("A table", *_CSV, tables.read, tables.write_commas, _EXAMPLES),
    "tsv": Format("A table", "text/tab-separated-values", ".tsv", tables.read, tables.write_tabs, _EXAMPLES),
    "xlsx": Format("An Excel workbook", *_XLSX, xlsx.read, xlsx.write, _EXAMPLES),
    "rasa-yaml": Format("Rasa 2 and 3", *_YAML, rasa_yaml.read, rasa_yaml.write, _BOT),
    "rasa-json": Format("Rasa's older JSON", *_JSON, rasa_json.read, rasa_json.write, _BOT),
    "snips": Format("A Snips NLU dataset", *_JSON, snips.read),
    "dialogflow": Format("A Dialogflow ES agent", *_ZIP, dialogflow.read),
    "luis": Format("A LUIS application", *_JSON, luis.read),
    "alexa": Format("An Alexa interaction model", *_JSON, alexa.read),
    "conll": Format("Tokens with BIO tags", "text/plain", ".conll", conll.read, conll.write, _EXAMPLES),
    "massive": Format("Amazon's MASSIVE", *_JSONL, massive.read),
    "thesaurus-csv": Format(
        "A thesaurus", *_CSV, tables.read_thesaurus, thesauri.write_table, ("thesaurus",)
    ),
    "outline": Format("A thesaurus as indented text", "text/plain", ".txt", outline.read),
    "skos": Format("A SKOS vocabulary", "text/turtle", ".ttl", skos.read),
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
