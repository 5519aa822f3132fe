"""CSV, TSV and Excel files. The header tells examples, entity lists and a thesaurus apart."""

from collections.abc import Sequence

from reibun.dataset import Dataset
from reibun.errors import InvalidDataError
from reibun.formats import entity_lists, example_table, thesauri
from reibun.formats.collector import Collector
from reibun.formats.grid import Columns, Table, csv_table, write_csv
from reibun.formats.notes import Notes
from reibun.formats.source import Source

KINDS = [example_table.COLUMNS, entity_lists.COLUMNS, thesauri.COLUMNS]
_READERS = [example_table.read, entity_lists.read_table, thesauri.read_table]

NO_HEADER = (
    "The table has no header that says what it holds. Name the columns `text` and `intent` for examples; "
    "`entity`, `value` and `synonyms` for entity lists; or `layer 1`, `layer 2` and `word` for a thesaurus."
)


def read(source: Source, found: Collector, kinds: Sequence[Columns] = KINDS) -> None:
    table = csv_table(source, kinds)
    if table is None:
        raise InvalidDataError(NO_HEADER)
    read_table(table, found)


def read_thesaurus(source: Source, found: Collector) -> None:
    read(source, found, [thesauri.COLUMNS])


def read_table(table: Table, found: Collector) -> None:
    _READERS[KINDS.index(table.columns)](table, found)


def write_commas(dataset: Dataset, notes: Notes) -> bytes:
    return write_csv(example_table.rows_of(dataset))


def write_tabs(dataset: Dataset, notes: Notes) -> bytes:
    return write_csv(example_table.rows_of(dataset), "\t")
