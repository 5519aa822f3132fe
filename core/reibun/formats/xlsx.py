"""Excel workbooks. Each sheet is a table of its own."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from reibun.dataset import Dataset
from reibun.errors import InvalidDataError
from reibun.formats import example_table, tables
from reibun.formats.bundles import unpacked_limit, zipped
from reibun.formats.collector import Collector
from reibun.formats.grid import MAX_COLUMNS, TOO_WIDE, NumberedRow, table_in
from reibun.formats.notes import Notes, quoted
from reibun.formats.source import Source

if TYPE_CHECKING:
    from openpyxl import Workbook

_ROW_SIZE = 8
_MAX_ROWS = 1_048_576
_MAX_CELL_LENGTH = 32_767
# Characters that XML can't hold are written as _x000D_, and so is the underscore of a text that looks so.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2}|FFF[EF])_")

_Sheet = list[tuple[int, tuple[object, ...]]]


def read(source: Source, found: Collector) -> None:
    sheets = _load(source)
    for title, sheet in sheets.items():
        with found.at(f"the sheet {quoted(title)}" if len(sheets) > 1 else None):
            if table := table_in(_rows_of(sheet), tables.KINDS):
                _check_cells(sheet, set(table.places.values()), len(table.above), found)
                tables.read_table(table, found)
            elif len(sheets) == 1:
                raise InvalidDataError(tables.NO_HEADER)
            else:
                found.notes.leave_out(
                    f"the sheet {quoted(title)}, which has no column `text`, `value` or `word`"
                )


def write(dataset: Dataset, notes: Notes) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    rows = [[_escaped(text) for text in row] for row in example_table.rows_of(dataset)]
    if len(rows) > _MAX_ROWS or any(len(text) > _MAX_CELL_LENGTH for row in rows for text in row):
        raise InvalidDataError("The examples have more rows or longer cells than Excel takes. Write csv.")
    book, out = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("examples")
    sheet.column_dimensions["A"].width = 80
    sheet.freeze_panes = "A2"
    for row in rows:
        cells = [WriteOnlyCell(sheet, text) for text in row]
        for cell in cells:
            # Text, even where it starts with = or looks like a number, and also after someone edits it.
            cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    book.save(out)
    return out.getvalue()


def _load(source: Source) -> dict[str, _Sheet]:
    """The rows that have content, of the sheets that have any."""
    from openpyxl import load_workbook

    # Packed again from what was unpacked within our limits, since openpyxl has none.
    packed = zipped({member.name: member.data for member in source.members}, compress=False)
    try:
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(packed), read_only=True, data_only=True, keep_links=False)
            return _filled_sheets(book, unpacked_limit(len(source.data)))
    except InvalidDataError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        raise InvalidDataError("The workbook can't be read. Save it again as .xlsx or as CSV.") from error


def _filled_sheets(book: "Workbook", size_limit: int) -> dict[str, _Sheet]:
    """A few bytes can skip a million rows or repeat a long text, so the size is counted as it is read."""
    sheets: dict[str, _Sheet] = {}
    size = 0
    for sheet in book.worksheets:
        rows = sheet.iter_rows(max_row=_MAX_ROWS, max_col=MAX_COLUMNS + 1, values_only=True)
        for line, row in enumerate(rows, 1):
            size += _ROW_SIZE
            if row.count(None) < len(row):
                sheets.setdefault(sheet.title, []).append((line, row))
                size += sum(len(value) for value in row if isinstance(value, str))
            if row[-1] is not None:
                raise InvalidDataError(TOO_WIDE)
            if size > size_limit:
                raise InvalidDataError("The workbook holds far more than its size suggests. Save it as CSV.")
    return sheets


def _rows_of(sheet: _Sheet) -> Iterator[NumberedRow]:
    for line, values in sheet:
        cells = [_as_text(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        yield line, cells


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def _escaped(text: str) -> str:
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _check_cells(sheet: _Sheet, places: set[int], rows_above: int, found: Collector) -> None:
    """What was typed into a cell is lost once Excel has made a date or an error of it."""
    for line, values in sheet[rows_above:]:
        for value in (values[at] for at in places):
            is_error = isinstance(value, str) and value in ("#NAME?", "#VALUE!", "#REF!", "#N/A", "#DIV/0!")
            if is_error or isinstance(value, datetime.date | datetime.time | datetime.timedelta):
                with found.at(line):
                    raise InvalidDataError(
                        f"Excel has turned a cell into {value}. Format the column as text, and type it again."
                    )
