"""CSV, TSV and Excel files. The header tells examples, entity lists and a thesaurus apart."""

from collections.abc import Callable

from reibun.errors import InvalidDataError
from reibun.formats import entity_lists, thesaurus_files
from reibun.formats.collector import Collector
from reibun.formats.grid import Columns, Table, csv_table
from reibun.formats.source import Source

_READERS: list[tuple[Columns, Callable[[Table, Collector], None]]] = [
    (entity_lists.COLUMNS, entity_lists.read_table),
    (thesaurus_files.COLUMNS, thesaurus_files.read_table),
]
KINDS = [columns for columns, _ in _READERS]

_NO_HEADER = (
    "The table has no header that says what it holds. Name the columns `text` and `intent` for examples; "
    "`entity`, `value` and `synonyms` for entity lists; or `layer 1`, `layer 2` and `word` for a thesaurus."
)


def read_csv(source: Source, found: Collector) -> None:
    table = csv_table(source, KINDS)
    if table is None:
        raise InvalidDataError(_NO_HEADER)
    _READERS[KINDS.index(table.columns)][1](table, found)
