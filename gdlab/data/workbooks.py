"""The rows of one sheet of an .xlsx workbook."""

import warnings
import zipfile
import zlib
from itertools import islice
from typing import Any, BinaryIO

from gdlab.data.cells import is_value
from gdlab.data.limits import HEAD, MAX_UNZIPPED_BYTES, NOT_A_TABLE, check_size

_DAMAGED = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    LookupError,
    OSError,
    SyntaxError,
    TypeError,
)


def read_sheet(file: BinaryIO, name: str | None) -> tuple[list[list[Any]], list[str]]:
    """The named sheet, or else the first visible one with a table, and a note saying which."""
    try:
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNZIPPED_BYTES:
            limit = MAX_UNZIPPED_BYTES // 10**6
            raise ValueError(f"Unzipped, the file is past the limit of {limit} MB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles and charts
            book = _open(file, data_only=False)
            names = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
            if name is None:
                name = next((each for each in names if _has_table(book[each])), names[0])
            if name not in book.sheetnames:
                raise ValueError(f"There is no sheet {name!r}. The sheets are {names}.")
            rows = _rows(book[name])
            if any(cell.data_type == "f" for row in rows for cell in row):
                results = _open(file, data_only=True)
                rows = _calculated(rows, _rows(results[name], trim=False))
    except _DAMAGED as error:
        raise ValueError(NOT_A_TABLE) from error
    notes = [f"Read the sheet {name!r}, of {', '.join(map(repr, names))}."] * (len(names) > 1)
    return [[cell.value for cell in row] for row in rows], notes


def _open(file: BinaryIO, data_only: bool) -> Any:
    import openpyxl  # slow to import, and most files are text

    try:
        return openpyxl.load_workbook(file, read_only=True, data_only=data_only)
    except ValueError as error:
        raise ValueError(NOT_A_TABLE) from error


def _rows(sheet: Any, how_many: int = 2**20, trim: bool = True) -> list[list[Any]]:
    sheet.reset_dimensions()  # some programs record a wrong size
    rows, width = [], 0
    for row in map(list, islice(sheet.rows, how_many)):
        while trim and row and row[-1].value is None:
            row.pop()
        rows.append(row)
        if trim and row:
            check_size(len(rows), width := max(width, len(row)))
    while trim and rows and not rows[-1]:
        rows.pop()
    return rows


def _has_table(sheet: Any) -> bool:
    return sum(sum(is_value(cell.value) for cell in row) > 1 for row in _rows(sheet, HEAD)) > 1


def _calculated(rows: list[list[Any]], results: list[list[Any]]) -> list[list[Any]]:
    """Put each formula's saved result in its place. One with no result stays as its text."""
    places = [
        (i, j) for i, row in enumerate(rows) for j, cell in enumerate(row) if cell.data_type == "f"
    ]
    # Programs that write formulas without calculating them save nothing, or 0 for every one.
    if any(results[i][j].value != 0 for i, j in places):
        for i, j in places:
            if results[i][j].value is not None or results[i][j].data_type != "n":
                rows[i][j] = results[i][j]
    return rows
