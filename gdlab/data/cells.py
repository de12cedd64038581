"""What one cell of a table says: a number, a date, nothing, or some other text."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

MISSING = {
    spelling
    for word in ["", "NA", "N/A", "N.A.", "#N/A", "<NA>", "NaN", "NaT", "null", "none", "missing"]
    + ["k.A.", "?", "-", "--", "–", "—", ".", ".."]
    for spelling in (word, word.lower(), word.upper(), word.title())
}
DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?(?:[T ]\d.*)?$")
_NUMBER = re.compile(r"([-+]?)([$€£¥₩₹]?) ?(-?[\d.,][\d.,' ]*?(?:e[-+]?\d+)?) ?([$€£¥₩₹%]?)")
_DIGITS = {
    decimal: re.compile(
        rf"[-+]?(?=\D?\d)(\d*|[1-9]\d?\d?([{group}' ])(\d\d\d?\2)*\d\d\d)"
        rf"([{decimal}]\d*)?(e[-+]?\d+)?"
    )
    for decimal, group in [(".", ","), (",", ".")]
}
# Full-width forms, typographic minus signs and apostrophes, and thin or no-break spaces.
_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict(
    zip(map(ord, "−–’\xa0\u2009\u202f"), map(ord, "--'   "), strict=True)
)


class Number(NamedTuple):
    readings: dict[str, float]  # its value under each decimal mark that it allows
    unit: str  # a currency sign, % or nothing


def as_number(cell: object) -> Number | None:
    if isinstance(cell, float):
        return Number({".": cell, ",": cell}, "")
    return _parse(str(cell).strip())


@functools.lru_cache(maxsize=4096)
def _parse(text: str) -> Number | None:
    parts = len(text) < 100 and _NUMBER.fullmatch(text.translate(_TO_ASCII).lower())
    if not parts:
        return None
    sign, before, digits, after = parts.groups()
    readings = {
        decimal: float(re.sub(rf"[^-+\de{decimal}]", "", sign + digits).replace(",", "."))
        for decimal, pattern in _DIGITS.items()
        if pattern.fullmatch(sign + digits)
    }
    if before in ("$", "£", "¥", "₩", "₹") and "." in readings:
        readings = {".": readings["."]}  # $1,500 is not one and a half dollars
    return Number(readings, before + after) if readings else None


def decimal_marks(numbers: Iterable[Number | None]) -> set[str]:
    """The marks that some number proves: 1,5 proves the comma, but 1,500 proves nothing."""
    return {min(number.readings) for number in numbers if number and len(number.readings) == 1}


def is_value(cell: object) -> bool:
    return bool(as_number(cell) or DATE.match(str(cell).strip()))


def is_text(cell: object) -> bool:
    return tidy(cell) not in MISSING and not is_value(cell)


def tidy(cell: object) -> str:
    return " ".join(str(cell).split())


def key(name: object) -> str:
    """A name without its case, outer spaces, comment sign or way of storing accents."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().removeprefix("# ")


def quoted(cell: object) -> str:
    text = tidy(cell)
    return repr(text if len(text) <= 40 else text[:40] + "…")
