"""Examples in a table: a text with inline marks, and its intent.

A `spans` cell holds, as JSON, what marks can't say. Its row's text is then taken as it stands.
"""

import re
from collections.abc import Iterator

from reibun.dataset import Dataset
from reibun.errors import InvalidDataError
from reibun.examples import Example, ExampleSpan
from reibun.formats import markup
from reibun.formats.collector import Collector
from reibun.formats.foreign import Fields
from reibun.formats.grid import Columns, Row, Table, heading_key
from reibun.formats.notes import quoted
from reibun.formats.source import json_line, parse_json

TEXT_HEADINGS = (
    "utterance",
    "utterances",
    "sentence",
    "example",
    "examples",
    "query",
    "question",
    "phrase",
    "transcript",
)

_JSON_COLUMNS = ("spans", "segments", "metadata")
_NAME_COLUMNS = ("intents", "expected", "annotated")

COLUMNS = Columns(
    {
        "text": TEXT_HEADINGS,
        "intents": ("intent", "intent name", "label", "labels", "category", "class"),
        **dict.fromkeys(("expected", "annotated", *_JSON_COLUMNS), ()),
    },
    required=("text",),
)


def read(table: Table, found: Collector) -> None:
    for at in table.other_places:
        found.notes.add(
            f"The column {quoted(table.header[at])} is not part of an example, and is moved to `metadata`."
        )
    rows = []
    for row in table.rows(found):
        with found.at(row.line):
            rows.append((row, _fields_of(row, table, found)))
    has_marks = any(fields["spans"] for row, fields in rows if not row["spans"].strip())
    for row, fields in rows:
        # A table without a single mark says nothing about spans.
        if not has_marks and not row["spans"].strip():
            del fields["spans"]
        found.add_example(fields, row.line)
    if unlabelled := sum("intents" not in fields for _, fields in rows):
        found.notes.add(f"Rows with no intent teach nothing about intents: {unlabelled:,}. [] means none.")


def rows_of(dataset: Dataset) -> Iterator[list[str]]:
    """A header and a row for each example, with the columns that any of them needs."""
    has_marks = any(each.spans and _marked(each) for each in dataset.examples)
    rows = [_cells_of(each, _marked(each), has_marks) for each in dataset.examples]
    header = [
        name for name in COLUMNS.names if name in ("text", "intents") or any(name in row for row in rows)
    ]
    yield header
    yield from ([row.get(name, "") for name in header] for row in rows)


def names_in(cell: str, *, is_list: bool = True) -> object:
    """A JSON list, or names joined by `+`. Under a plural heading, commas and the like separate them too."""
    if re.match(r'\[\s*["\]]', cell):
        return parse_json(cell)
    names = [name.strip() for name in re.split(r"[+,;|]" if is_list else r"\+", cell)]
    return names if all(names) else [cell]


def _marked(example: Example) -> str | None:
    return markup.write(example.text, example.spans or (), _described)


def _fields_of(row: Row, table: Table, found: Collector) -> Fields:
    if not row["text"].strip():
        raise InvalidDataError("The row has no text. Fill it in, or remove the row.")
    is_plain = bool(row["spans"].strip())
    fields: Fields = (
        {"text": row["text"]} if is_plain else markup.parse(row["text"].strip(), found.notes, row.line)
    )
    for name in _NAME_COLUMNS:
        if cell := row[name].strip():
            is_list = name != "intents" or heading_key(table.header[table.places[name]]).endswith("s")
            fields[name] = names_in(cell, is_list=is_list)
    fields |= {name: parse_json(row[name], row.line) for name in _JSON_COLUMNS if row[name].strip()}
    others = {table.header[at]: row.cells[at] for at in table.other_places if row.cells[at].strip()}
    if others and isinstance(metadata := fields.get("metadata", {}), dict):
        fields["metadata"] = others | metadata
    return fields


def _cells_of(example: Example, marked: str | None, has_marks: bool) -> dict[str, str]:
    fields = example.to_dict()
    cells = {name: _names_cell(fields[name]) for name in _NAME_COLUMNS if name in fields}
    cells |= {name: json_line(fields[name]) for name in ("segments", "metadata") if name in fields}
    if marked is not None and marked == marked.strip() and has_marks == (example.spans is not None):
        return {**cells, "text": marked}
    return {**cells, "text": example.text, "spans": json_line(fields.get("spans"))}


def _names_cell(names: list[str]) -> str:
    is_plain = names and not re.search(r"[+,;|\[]", "".join(names))
    return "+".join(names) if is_plain else json_line(names)


def _described(span: ExampleSpan) -> Fields:
    others = span.model_dump(mode="json", exclude_defaults=True, include={"value", "features", "group"})
    return ({"entity": span.entity, "role": span.label} if span.entity else {"entity": span.label}) | others
