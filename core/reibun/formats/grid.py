"""Tables as people save them: any usual separator, a title above the header, and empty rows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from reibun.errors import Fault, InvalidDataError
from reibun.formats.collector import Collector
from reibun.formats.notes import Notes, quoted
from reibun.formats.source import Source
from reibun.tokens import normal_form

NumberedRow = tuple[int, list[str]]

MAX_COLUMNS = 100
TOO_WIDE = f"A table may have {MAX_COLUMNS} columns. Remove the others."

_ROWS_ABOVE_HEADER = 30
# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


@dataclass(frozen=True)
class Columns:
    """The columns of one kind of table, each with its other names."""

    names: Mapping[str, tuple[str, ...]]
    required: tuple[str, ...]

    def find(self, header: Sequence[str]) -> dict[str, int] | None:
        """The place of each column, or None where the row is no header of this kind."""
        headings = [heading_key(cell) if len(cell) < 100 else "" for cell in header]
        places = {}
        for name, others in self.names.items():
            keys = [key for key in map(heading_key, (name, *others)) if key in headings]
            if keys:
                places[name] = headings.index(keys[0])
        return places if places.keys() >= set(self.required) else None


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]
    places: Mapping[str, int]

    def __getitem__(self, column: str) -> str:
        return self.cells[self.places[column]] if column in self.places else ""


@dataclass
class Table:
    """A header, and the rows below it."""

    columns: Columns
    header: list[str]
    places: dict[str, int]
    above: list[NumberedRow]
    body: Iterator[NumberedRow]

    @property
    def other_places(self) -> list[int]:
        return [at for at, name in enumerate(self.header) if name and at not in self.places.values()]

    def leave_out_other_columns(self, notes: Notes) -> None:
        for at in self.other_places:
            notes.leave_out(f"the column {quoted(self.header[at])}")

    def rows(self, found: Collector) -> Iterator[Row]:
        for line, _ in self.above:
            found.notes.leave_out("a row above the header", line)
        self._check_header()
        width = len(self.header)
        for line, cells in self.body:
            if [cell.strip() for cell in cells[:width]] == self.header and width > 1:
                found.notes.leave_out("a repeat of the header", line)
            elif any(cell.strip() for cell in cells[width:]):
                with found.at(line):
                    raise InvalidDataError(
                        f"The row has more cells than the header's {width}. "
                        "Put quotes around a text that holds the separator, or give the column a heading."
                    )
            else:
                cells = [*cells[:width], *[""] * (width - len(cells))]
                if any(cell.strip() for cell, name in zip(cells, self.header, strict=True) if not name):
                    found.notes.leave_out("a cell in a column with no heading", line)
                yield Row(line, cells, self.places)

    def _check_header(self) -> None:
        if len(self.header) > MAX_COLUMNS:
            raise InvalidDataError(TOO_WIDE)
        keys = [heading_key(name) for name in self.header]
        for name, key in zip(self.header, keys, strict=True):
            if key and keys.count(key) > 1:
                raise InvalidDataError(f"Two columns are called {quoted(name)}. Rename one.")


def heading_key(heading: str) -> str:
    return re.sub(r"[\s_\-*:]", "", normal_form(heading))


def items_in(cell: str) -> list[str]:
    """The items of a list that someone typed. The comma in 1,000 separates nothing."""
    return [item.strip() for item in re.split(r"(?<!\d),|,(?!\d{3}\b)|[;|\n、，]", cell) if item.strip()]


def table_in(rows: Iterable[NumberedRow], kinds: Sequence[Columns]) -> Table | None:
    """The table whose header is the first of the top rows to name the most columns of one of the kinds."""
    filled = (row for row in rows if any(cell.strip() for cell in row[1]))
    top = list(islice(filled, _ROWS_ABOVE_HEADER))
    headers = [
        (len(places), -index, -kinds.index(columns), places)
        for index, (_, cells) in enumerate(top)
        for columns in kinds
        if (places := columns.find(cells))
    ]
    if not headers:
        return None
    _, index, kind, places = max(headers, key=lambda header: header[:3])
    header = [cell.strip() for cell in top[-index][1]]
    while not header[-1]:
        header.pop()
    return Table(kinds[-kind], header, places, top[:-index], chain(top[1 - index :], filled))


def csv_table(source: Source, kinds: Sequence[Columns]) -> Table | None:
    """The table in a text file. Its separator is the one that makes the most of its header."""
    text, tables = source.text, []
    for separator in "\t,;|" if source.suffix in (".tsv", ".tab") else ",;\t|":
        # Lenient, so that a fault below the header is reported as such and doesn't hide the header.
        try:
            table = table_in(_csv_rows(text, separator, strict=False), kinds)
        except InvalidDataError:
            continue
        if table:
            tables.append((len(table.places), len(table.header), separator))
    if not tables:
        return None
    separator = max(tables, key=lambda table: table[:2])[2]
    try:
        return table_in(list(_csv_rows(text, separator)), kinds)
    except InvalidDataError:
        if separator != "\t":
            raise
        # Tab-separated files are as often written with no quoting at all.
        return table_in(((number, line.split("\t")) for number, line in source.lines()), kinds)


def write_csv(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    out = io.StringIO(newline="")
    # Quoted throughout, so that no other separator can start a new cell, and so a formula.
    csv.writer(out, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(map(_guarded, row) for row in rows)
    return out.getvalue().encode("utf-8-sig")


def _csv_rows(text: str, separator: str, *, strict: bool = True) -> Iterator[NumberedRow]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            yield line, [_unguarded(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        advice = 'Close the quotes around the cell, and write a quote inside it as "".'
        raise InvalidDataError([Fault(f"The row can't be read: {error}. {advice}", line)]) from None


def _guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
