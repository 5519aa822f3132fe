"""Tells a file's format from its content and, where that leaves a doubt, from its name."""

import re
from itertools import islice
from typing import Any

from reibun.dataset import DataKind
from reibun.entities import EntityType
from reibun.errors import InvalidDataError
from reibun.formats import archive, conll, outline, rasa_yaml, tables
from reibun.formats.grid import csv_table
from reibun.formats.notes import Notes
from reibun.formats.source import Source, parse_json

_SUFFIXES = {
    ".csv": "csv",
    ".tsv": "tsv",
    **dict.fromkeys(rasa_yaml.SUFFIXES, "rasa-yaml"),
    **dict.fromkeys((".ttl", ".nt", ".rdf"), "skos"),
    **dict.fromkeys((".conll", ".bio", ".iob"), "conll"),
}
_TELLING_KEYS = {
    "rasa_nlu_data": "rasa-json",
    "luis_schema_version": "luis",
    "interactionModel": "alexa",
    "languageModel": "alexa",
}
_LINES_LOOKED_AT = 200
_UNKNOWN = "The file's format can't be told from its name or its content. Name it with the option `format`."


def detect(source: Source, kind: DataKind | None, notes: Notes) -> str:
    if source.is_bundle:
        return _bundle_format(source.members)
    if source.suffix == ".tsv" and not csv_table(source, tables.KINDS) and _is_tagged(source):
        return "conll"
    if source.suffix in _SUFFIXES:
        return _SUFFIXES[source.suffix]
    if source.suffix in (".jsonl", ".ndjson", ".json"):
        return _json_format(source, kind, notes)
    if _is_tagged(source):
        return "conll"
    if source.text.lstrip().startswith(("{", "[")):
        return _json_format(source, kind, notes)
    return _text_format(source, kind)


def _bundle_format(members: list[Source]) -> str:
    names = {member.name for member in members}
    if "xl/workbook.xml" in names:
        return "xlsx"
    if "agent.json" in names:
        return "dialogflow"
    if names & archive.READERS.keys():
        return "archive"
    if any(member.path.name == "seq.in" for member in members):
        return "conll"
    if any(member.suffix in rasa_yaml.SUFFIXES or b'"rasa_nlu_data"' in member.data for member in members):
        return "rasa-yaml"
    raise InvalidDataError(
        "These files are no Reibun project, Rasa bot, Dialogflow agent or .xlsx workbook, "
        "and there is no seq.in. Give them one at a time."
    )


def _top_lines(source: Source) -> list[str]:
    return [line for _, line in islice(source.filled_lines(), _LINES_LOOKED_AT)]


def _is_tagged(source: Source) -> bool:
    lines = [line for line in _top_lines(source) if not line.startswith("#")]
    return 2 * sum(map(conll.is_tagged, lines)) > len(lines)


def _text_format(source: Source, kind: DataKind | None) -> str:
    if re.search(r"^nlu *:", source.text, re.MULTILINE):
        return "rasa-yaml"
    if "www.w3.org/2004/02/skos/core" in source.text:
        return "skos"
    lines = _top_lines(source)
    is_indented = 2 * sum(bool(outline.indent_of(line)) for line in lines) >= len(lines)
    if not is_indented and csv_table(source, tables.KINDS):
        return "csv"
    if kind == "thesaurus" or (kind is None and is_indented and len(set(map(outline.indent_of, lines))) > 1):
        return "outline"
    raise InvalidDataError(_UNKNOWN)


def _json_format(source: Source, kind: DataKind | None, notes: Notes) -> str:
    lines = _top_lines(source)
    first = _object_on(lines[0])
    is_named_lines = source.suffix in (".jsonl", ".ndjson")
    records = (_object_on(line) for line in lines if '"annot_utt"' in line)
    if any(record and isinstance(record.get("annot_utt"), str) for record in records):
        return "massive"
    if first is not None and (len(lines) > 1 or is_named_lines or isinstance(first.get("text"), str)):
        return "jsonl"
    try:
        document = source.json
    except InvalidDataError:
        if is_named_lines or any(_object_on(line) for line in lines if line.startswith("{")):
            return "jsonl"
        raise
    return _foreign_format(document) or _own_format(document, source.path.stem.lower(), kind, notes)


def _object_on(line: str) -> dict[str, Any] | None:
    try:
        value = parse_json(line)
    except InvalidDataError:
        return None
    return value if isinstance(value, dict) else None


def _foreign_format(document: Any) -> str | None:
    if isinstance(document, list) and document and isinstance(document[0], dict):
        return "massive" if "annot_utt" in document[0] else None
    if not isinstance(document, dict):
        return None
    for key, format in _TELLING_KEYS.items():
        if key in document:
            return format
    first = next(iter(document.values()), None)
    is_benchmark = isinstance(first, list) and first and isinstance(first[0], dict) and "data" in first[0]
    is_dataset = isinstance(document.get("intents"), dict) and isinstance(document.get("language"), str)
    return "snips" if is_dataset or is_benchmark else None


def _own_format(document: Any, stem: str, kind: DataKind | None, notes: Notes) -> str:
    first = document[0] if isinstance(document, list) and document else document
    if isinstance(first, dict) and isinstance(first.get("text"), str):
        return "json"
    if kind == "entities" or kind == "thesaurus":
        return kind
    if isinstance(first, dict) and isinstance(first.get("name"), str):
        return "thesaurus"
    if not (isinstance(document, dict) and document):
        raise InvalidDataError(_UNKNOWN)
    return _lists_or_thesaurus(document, stem, notes)


def _lists_or_thesaurus(document: dict[str, Any], stem: str, notes: Notes) -> str:
    """Entity lists have the shape of a two-layer thesaurus in its short form."""
    if not all(isinstance(entry, dict | list) for entry in document.values()):
        raise InvalidDataError(_UNKNOWN)
    fields = [field for entry in document.values() if isinstance(entry, dict) for field in entry.items()]
    is_deep = any(isinstance(value, dict) and key != "values" for key, value in fields)
    has_options = any(key in EntityType.model_fields for key, _ in fields)
    if is_deep and (has_options or "entit" in stem):
        raise InvalidDataError(
            "The file could be entity lists or a thesaurus. Set the option `format` to entities or thesaurus."
        )
    if is_deep or ("thesaur" in stem and not has_options):
        return "thesaurus"
    if not (has_options or "entit" in stem or any(value == [] for _, value in fields)):
        notes.add("The file is read as entity lists. For a thesaurus, set the option `format` to thesaurus.")
    return "entities"
