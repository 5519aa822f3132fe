"""Reibun's own entity lists: JSON, or a table with a row for each value."""

from reibun.dataset import Dataset
from reibun.entities import as_entities
from reibun.errors import InvalidDataError
from reibun.formats.collector import Collector
from reibun.formats.grid import Columns, Table, items_in
from reibun.formats.notes import Notes
from reibun.formats.source import Source, json_file

COLUMNS = Columns(
    {"entity": ("entity type", "type"), "value": ("canonical value",), "synonyms": ("synonym",)},
    required=("entity", "value"),
)


def read(source: Source, found: Collector) -> None:
    if not isinstance(source.json, dict):
        raise InvalidDataError('Entity lists are a JSON object, such as {"city": {"New York": ["nyc"]}}.')
    found.declared.add("entities")
    found.entities = as_entities(source.json)
    if len(found.entities) < len(source.json):
        raise InvalidDataError("Two entity types have the same name but for spaces or accents. Join them.")
    for (name, entity), given in zip(found.entities.items(), source.json.values(), strict=True):
        values = (
            given["values"] if isinstance(given, dict) and isinstance(given.get("values"), dict) else given
        )
        # A value that comes again with spaces around it would replace the first, and its synonyms.
        if entity.values and isinstance(values, dict) and len(entity.values) < len(values):
            raise InvalidDataError(f"Two values of {name!r} are the same but for spaces. Join them.")


def read_table(table: Table, found: Collector) -> None:
    table.leave_out_other_columns(found.notes)
    for row in table.rows(found):
        with found.at(row.line):
            entity, value = row["entity"].strip(), row["value"].strip()
            if not (entity and value):
                raise InvalidDataError("The row needs both an entity and a value. Fill them in.")
            found.add_value(entity, value, items_in(row["synonyms"]))


def write(dataset: Dataset, notes: Notes) -> bytes:
    return json_file({name: entity.to_dict() for name, entity in dataset.entities.items()})
