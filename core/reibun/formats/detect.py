"""Tells a file's format from its content and, where that leaves a doubt, from its name."""

from typing import Any

from reibun.dataset import DataKind
from reibun.entities import EntityType
from reibun.errors import InvalidDataError
from reibun.formats.grid import csv_table
from reibun.formats.notes import Notes
from reibun.formats.source import Source, parse_json
from reibun.formats.tables import KINDS

_SUFFIXES = {".csv": "csv", ".tsv": "csv"}
_UNKNOWN = "The file's format can't be told from its name or its content. Name it with the option `format`."


def detect(source: Source, kind: DataKind | None, notes: Notes) -> str:
    if source.suffix in _SUFFIXES:
        return _SUFFIXES[source.suffix]
    if source.suffix in (".jsonl", ".ndjson", ".json") or source.text.lstrip().startswith(("{", "[")):
        return _json_format(source, kind, notes)
    if csv_table(source, KINDS):
        return "csv"
    raise InvalidDataError(_UNKNOWN)


def _json_format(source: Source, kind: DataKind | None, notes: Notes) -> str:
    lines = source.filled_lines()
    first = _object_on(next(lines)[1])
    is_one_line = next(lines, None) is None
    is_named_lines = source.suffix in (".jsonl", ".ndjson")
    if first is not None and (not is_one_line or isinstance(first.get("text"), str)):
        return "jsonl"
    try:
        document = source.json
    except InvalidDataError:
        if is_named_lines or any(_object_on(line) for _, line in source.filled_lines() if line[0] == "{"):
            return "jsonl"
        raise
    if is_named_lines and first is not None:
        return "jsonl"
    return _document_format(document, source.path.stem.lower(), kind, notes)


def _object_on(line: str) -> dict[str, Any] | None:
    try:
        value = parse_json(line)
    except InvalidDataError:
        return None
    return value if isinstance(value, dict) else None


def _document_format(document: Any, stem: str, kind: DataKind | None, notes: Notes) -> str:
    first = document[0] if isinstance(document, list) and document else document
    if isinstance(first, dict) and isinstance(first.get("text"), str):
        return "json"
    if kind in ("entities", "thesaurus"):
        return kind
    if isinstance(first, dict) and isinstance(first.get("name"), str):
        return "thesaurus"
    if not isinstance(document, dict) or not document:
        raise InvalidDataError(_UNKNOWN)
    return _lists_or_thesaurus(document, stem, notes)


def _lists_or_thesaurus(document: dict[str, Any], stem: str, notes: Notes) -> str:
    """Entity lists have the shape of a two-layer thesaurus in its short form."""
    if not all(isinstance(entry, dict | list) for entry in document.values()):
        raise InvalidDataError(_UNKNOWN)
    entries = [entry for entry in document.values() if isinstance(entry, dict)]
    fields = [(key, value) for entry in entries for key, value in entry.items()]
    is_deep = any(isinstance(value, dict) and key != "values" for key, value in fields)
    has_options = any(key in EntityType.model_fields for key, _ in fields)
    if is_deep and has_options:
        raise InvalidDataError(
            "The file could be entity lists or a thesaurus. Set the option `format` to entities or thesaurus."
        )
    if is_deep or ("thesaur" in stem and not has_options):
        return "thesaurus"
    if not (has_options or "entit" in stem or any(value == [] for _, value in fields)):
        notes.add(
            "The file is read as entity lists. If it is a thesaurus, set the option `format` to thesaurus."
        )
    return "entities"
