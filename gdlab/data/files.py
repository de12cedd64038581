"""Read a text file or a workbook into a grid of cells, numbered as a spreadsheet would."""

import csv
import io
import os
import re
import warnings
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any, BinaryIO

import chardet
import pandas as pd

from gdlab.data.cells import MISSING, as_number, is_value
from gdlab.data.layout import Row, find_decimal, find_header
from gdlab.data.limits import HEAD, MAX_BYTES, NOT_A_TABLE, TOO_LARGE, check_size
from gdlab.data.workbooks import read_sheet

_OPENING = 200_000  # bytes read to find the encoding and the layout
_UNEVEN = (
    "Row {} does not have the {} cells of the table, so its columns cannot be told apart. "
    "Look there for a lost cell, or for a separator inside a cell that is not in quotes."
)


@dataclass
class Grid:
    header: Row
    body: pd.DataFrame  # indexed by row number
    decimal: str | None = "."  # how to read 1.234 and 1,234 where their column does not tell
    notes: list[str] = field(default_factory=list)


def read_file(
    source: str | os.PathLike[str] | BinaryIO,
    encoding: str | None,
    decimal: str | None,
    header: int | None,
    sheet: str | None,
) -> Grid:
    if isinstance(source, str | os.PathLike):
        source = Path(source).expanduser()
    elif not hasattr(source, "seek") or not isinstance(source.read(0), bytes):
        raise TypeError('The table must be a path, a file opened with "rb", or a DataFrame.')
    with source.open("rb") if isinstance(source, Path) else nullcontext(source) as file:
        size = file.seek(0, os.SEEK_END)
        if size > MAX_BYTES:
            raise ValueError(TOO_LARGE)
        file.seek(0)
        opening = file.read(_OPENING)
        file.seek(0)
        if opening.startswith(b"PK\x03\x04"):
            return _read_workbook(file, decimal, header, sheet)
    encoding = encoding or _encoding(opening)
    try:
        text = opening.decode(encoding, "replace").lstrip("\ufeff")
    except LookupError:
        raise ValueError(f'There is no encoding {encoding!r}. Try "utf-8" or "cp949".') from None
    if re.match(r"\s*(<[!?]|<html|<table|%PDF|\{|\[\s*[\[{])", text):  # HTML, XML, PDF or JSON
        raise ValueError(NOT_A_TABLE)
    lines = io.StringIO(text, newline="").readlines()
    if len(opening) == _OPENING:
        lines = lines[:-1] or lines
    fewest_rows = len(lines) * size // _OPENING // 2  # a cautious guess, to refuse before reading
    return _read_text(source, lines, fewest_rows, encoding, decimal, header)


def _encoding(opening: bytes) -> str:
    # Digits say nothing about an encoding, and would drown the few letters that do.
    letters = re.sub(rb"[-\d.,;\s]{3,}", b" ", opening)
    encoding = chardet.detect(
        letters, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=not letters.isascii()
    )["encoding"]
    if not encoding:
        raise ValueError(NOT_A_TABLE)
    return "utf-8" if encoding == "ascii" else encoding


def _split(lines: list[str], separator: str, how_many: int) -> list[list[str]]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip().removeprefix("# ") for line in lines[:how_many]]
    try:
        return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), how_many))
    except csv.Error:
        raise ValueError("A cell is far too long. Look for a quote that is not closed.") from None


def _separator(lines: list[str]) -> str:
    """The one that sets the most numbers apart."""
    lines = [line[:1000] for line in lines[:HEAD] if re.search(r"\d", line)][-30:]
    rows = {separator: _split(lines, separator, HEAD) for separator in "\t;|, "}
    # A single space is more often inside a cell than between two.
    aligned = sum(bool(re.search(r"\S  +-?\d", line)) for line in lines) > len(lines) / 2
    scores = {}
    for separator in "\t;|, " if aligned else "\t;|,":
        counts = [sum(map(is_value, row)) for row in rows[separator] if len(row) > 1]
        if sum(map(bool, counts)) > len(rows[separator]) / 3:
            scores[separator] = sum(counts)
    best = max(scores, key=scores.__getitem__, default=" ")
    has_decimal_commas = all(len(row) > 1 and all(map(as_number, row)) for row in rows[" "])
    return " " if best == "," and has_decimal_commas else best


def _read_text(
    source: Path | BinaryIO,
    lines: list[str],
    fewest_rows: int,
    encoding: str,
    decimal: str | None,
    header: int | None,
) -> Grid:
    separator = _separator(lines)
    spaced = separator == " "
    rows = _split(lines, separator, HEAD + (header or 0))
    check_size(fewest_rows, max(map(len, rows), default=0))
    grid, start = _top_of_grid(rows, decimal, header, None if separator == ";" else ".")
    widths = [len(row) for row in rows[start:] if any(row)] or [len(grid.header)]
    if spaced and grid.header and set(widths) == {len(grid.header) + 1}:
        grid.header = ["", *grid.header]  # R and pandas write no name over the row labels
    width = len(grid.header) or mode(widths)
    columns = range(max(width, *widths))
    breaks = sum(len(re.findall("\r\n?|\n", cell)) for row in rows[:start] for cell in row)
    if breaks or any(line.endswith("\r") for line in lines[:start]):
        source, encoding = _with_plain_top(source, encoding, start + breaks, start), "utf-8"
    missing = dict.fromkeys(columns, MISSING)
    if spaced:
        missing[width - 1] = {""}  # so that a short row differs from one that ends in NA
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            body = pd.read_csv(
                source,
                sep=r"\s+" if spaced else separator,
                names=columns,
                skiprows=start,
                compression=None,
                skip_blank_lines=False,
                skipinitialspace=spaced or any(f"{separator} " in line for line in lines),  # slow
                na_values=missing,
                keep_default_na=False,
                decimal=grid.decimal or "\a",  # in doubt, leave 1.234 and 1,234 as text
                encoding=encoding,
                encoding_errors="replace",
            )
    except pd.errors.ParserError as error:
        if line := re.search(r"in line (\d+)", str(error)):
            raise ValueError(_UNEVEN.format(line[1], width)) from None
        where = re.search(r"at row (\d+)", str(error))
        raise ValueError(_open_quote(int(where[1]) + 1) if where else NOT_A_TABLE) from None
    check_size(*body.shape)
    body.index += start + 1

    for number, row in enumerate(rows[start:], start + 1):
        inner = [line.split(separator) for cell in row for line in cell.split("\n")[1:]]
        if any(len(cells) > 1 and sum(map(is_value, cells)) >= len(cells) / 2 for cells in inner):
            raise ValueError(_open_quote(number))
        if len(row) > width and grid.header[-1:] == [""] and row[width - 1]:
            raise ValueError(_UNEVEN.format(number, width - 1))  # hidden by trailing separators
    uneven = body.iloc[:, width:].notna().to_numpy().any(axis=1)
    if spaced and width > 1:
        uneven = uneven | (body[width - 1].isna() & body[0].notna()).to_numpy()
    if uneven.any():
        raise ValueError(_UNEVEN.format(body.index[uneven.argmax()], width))
    grid.body = body.iloc[:, :width]
    return grid


def _with_plain_top(source: Path | BinaryIO, encoding: str, lines: int, rows: int) -> BinaryIO:
    """pandas miscounts the rows to skip if they end in a bare CR or hold a quoted line break."""
    raw = source.read_bytes() if isinstance(source, Path) else source.read()
    text = io.StringIO(raw.decode(encoding, "replace"), newline=None)
    return io.BytesIO(("-\n" * rows + "".join(islice(text, lines, None))).encode())


def _open_quote(row: int) -> str:
    return f'A quote (") opens in row {row} and swallows the rows below. Close it or delete it.'


def _top_of_grid(
    rows: list[Any], decimal: str | None, header: int | None, usual: str | None
) -> tuple[Grid, int]:
    """A grid that lacks only its body, and how many rows precede that."""
    header, start = find_header(rows, header)
    if header > len(rows):
        raise ValueError(f"header={header} is past the last row, which is row {len(rows)}.")
    notes = []
    if not header:
        notes.append(f"There is no header: the data starts in row {start + 1}.")
    elif start > 1:
        notes.append(f"The names are in row {header}; the data starts in row {start + 1}.")
    names = rows[header - 1] if header else []
    return Grid(names, pd.DataFrame(), decimal or find_decimal(rows[start:], usual), notes), start


def _read_workbook(
    file: BinaryIO, decimal: str | None, header: int | None, sheet: str | None
) -> Grid:
    rows, notes = read_sheet(file, sheet)
    head = [["" if cell is None else cell for cell in row] for row in rows[: HEAD + (header or 0)]]
    grid, start = _top_of_grid(head, decimal, header, ".")
    body = pd.DataFrame(rows[start:], index=range(start + 1, len(rows) + 1), dtype=object)
    return Grid(grid.header, body.infer_objects(), grid.decimal, notes + grid.notes)
