"""Find the header and the start of the data among the first rows of a file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from gdlab.data.cells import as_number, decimal_marks, is_text, is_value, tidy

Row = Sequence[Any]

_UNIT = re.compile(
    r"[(\[].*[)\]]|[$€£%℃]|°.?|[kcmμ]?[gmsl][23²³]?(/\w+)?|k?(Hz|Pa|Wh?|[NVJ])|h|min|sec"
    r"|USD|EUR|GBP|lbs?|ft|sq ?ft|years|days|hours|units?"
)


def find_header(rows: Sequence[Row], header: int | None) -> tuple[int, int]:
    """The header's row number (0 if there is none), and how many rows precede the data."""
    values = [{j for j, cell in enumerate(row) if is_value(cell)} for row in rows]
    if not any(values):
        raise ValueError("There is no table of numbers here: no row near the top has a number.")
    tally = Counter(j for row in values for j in row)
    numeric = {j for j in tally if tally[j] > max(tally.values()) / 2}
    shares = [len(row & numeric) / len(numeric) for row in values]
    first = next(i for i, share in enumerate(shares) if share > 0.5 or share == max(shares))
    if header is None:
        header = _numbers_as_header(rows, first) or _words_as_header(rows[:first], numeric)
    if header == 0:
        return 0, next(i for i, row in enumerate(values) if row)
    if header >= first or values[header]:
        return header, header
    words = [cell for j, cell in enumerate(rows[header]) if j in numeric and is_text(cell)]
    only_words = len(words) > 1 and not re.search(r"\b\d", " ".join(map(str, words)))
    return header, header + (only_words or _has_units(rows[header]))


def find_decimal(rows: Sequence[Row], usual: str | None = ".") -> str | None:
    """The decimal mark of the whole table, or None if that is in doubt."""
    cells = [cell for row in rows for cell in row[:50] if as_number(cell)]
    marks = decimal_marks(map(as_number, cells))
    if len(marks) == 1:
        return min(marks)
    return None if any("," in str(cell) for cell in cells) else usual


def _words_as_header(rows: Sequence[Row], numeric: set[int]) -> int:
    """Of the rows above the data, the one that best names the columns of numbers."""
    ranked = []
    for number, row in enumerate(rows, 1):
        named = {j for j in numeric if j < len(row) and is_text(row[j])}
        is_title = sum(map(is_text, row)) == 1 and min(numeric) in named and len(numeric) > 1
        has_values = any(is_value(cell) for cell in row[: min(numeric) + 1])
        if named and not is_title and not has_values:
            stray_numbers = sum(bool(re.search(r"\b\d+\b", str(row[j]))) for j in named)
            if len(named) > 1 or not any(map(is_value, row)):
                filled = sum(map(is_text, row[: max(numeric)]))  # a row of units has gaps
                ranked.append((len(named), not _has_units(row), -stray_numbers, filled, number))
    return max(ranked)[-1] if ranked else 0


def _numbers_as_header(rows: Sequence[Row], first: int) -> int:
    """Columns may be named by years, or by the 0, 1, 2 that pandas writes."""
    labels = _plain_numbers(rows[first])
    below = [value for row in rows[first + 1 :] for value in _plain_numbers(row)]
    if len(labels) < 2 or not below or (first and all(map(is_text, rows[first - 1]))):
        return 0
    steps = set(np.diff(labels))
    if 1900 <= labels[0] <= 2100 and steps in ({1}, {-1}, {5}, {10}):
        return 0 if all(1900 <= value <= 2100 for value in below[:2]) else first + 1
    if first == 0 and labels[0] == 0 and steps == {1}:
        if tidy(rows[0][0]) == "":
            return 1
        if len(labels) > 3 or all(value % 1 for value in below):
            raise ValueError(
                "Row 1 counts 0, 1, … across the columns, so it could be names or data. "
                "Put words there, or pass header=1 if it is names and header=0 if it is data."
            )
    return 0


def _plain_numbers(row: Row) -> list[float]:
    return [min(number.readings.values()) for number in map(as_number, row) if number]


def _has_units(row: Row) -> bool:
    return any(_UNIT.fullmatch(unicodedata.normalize("NFKC", tidy(cell))) for cell in row)
