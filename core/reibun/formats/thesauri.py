"""A thesaurus as a JSON tree, or as a table with a column for each layer."""

import re

from reibun.dataset import Dataset
from reibun.errors import InvalidDataError
from reibun.formats.collector import Collector
from reibun.formats.grid import Columns, Table, heading_key, items_in, write_csv
from reibun.formats.notes import Notes, quoted
from reibun.formats.source import Source, json_file
from reibun.thesaurus import Row, Thesaurus

COLUMNS = Columns({"word": ("words", "term", "terms")}, required=("word",))

_LAYER = re.compile(r"(sub)*(layer|level|category|class|path|parent)\d*")
_STEP = re.compile(r"[/>]")


def read_tree(source: Source, found: Collector) -> None:
    found.declared.add("thesaurus")
    if source.json not in ([], {}):
        found.thesaurus = Thesaurus.from_tree(source.json)


def write_tree(dataset: Dataset, notes: Notes) -> bytes:
    return json_file([] if dataset.thesaurus is None else dataset.thesaurus.to_tree())


def read_table(table: Table, found: Collector) -> None:
    layers = _layer_places(table, found.notes)
    holds_paths = len(layers) == 1 and heading_key(table.header[layers[0]]) in ("path", "category")
    holds_lists = heading_key(table.header[table.places["word"]]).endswith("s")
    rows: list[Row] = []
    path: tuple[str, ...] = ()
    for row in table.rows(found):
        with found.at(row.line):
            names = [row.cells[at] for at in layers]
            path = _path_of(_STEP.split(names[0].strip(" /")) if holds_paths else names, path)
            words = items_in(row["word"]) if holds_lists else [row["word"].strip()]
            rows += [(path, None), *((path, word) for word in words if word)]
    found.add_thesaurus(rows)


def write_table(dataset: Dataset, notes: Notes) -> bytes:
    rows = [] if dataset.thesaurus is None else list(dataset.thesaurus.rows())
    depth = max((len(path) for path, _ in rows), default=1)
    header = [*(f"layer {number + 1}" for number in range(depth)), "word"]
    return write_csv([header, *([*path, *[""] * (depth - len(path)), word or ""] for path, word in rows)])


def _layer_places(table: Table, notes: Notes) -> list[int]:
    """The columns that are named like layers or, where none is, those to the left of the words."""
    others = table.other_places
    layers = [at for at in others if _LAYER.fullmatch(heading_key(table.header[at]))]
    if all(re.search(r"\d$", table.header[at]) for at in layers):
        layers.sort(key=lambda at: int(re.findall(r"\d{1,9}", table.header[at])[-1]))
    layers = layers or [at for at in others if at < table.places["word"]]
    if not layers:
        raise InvalidDataError("The table has no categories. Add the columns `layer 1`, `layer 2` and so on.")
    for at in others:
        if at not in layers:
            notes.leave_out(f"the column {quoted(table.header[at])}")
    return layers


def _path_of(cells: list[str], above: tuple[str, ...]) -> tuple[str, ...]:
    """Empty cells on the left repeat the row above, as merged cells do."""
    names = [cell.strip() for cell in cells]
    while names and not names[-1]:
        names.pop()
    repeated = next((at for at, name in enumerate(names) if name), len(above))
    path = (*above[:repeated], *names[repeated:])
    if not path or repeated > len(above) or not all(path):
        raise InvalidDataError("A category is missing. Fill in the layers from the left, with no gap.")
    return path
