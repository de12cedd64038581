"""What `load` refuses."""

MAX_BYTES = 250_000_000
MAX_UNZIPPED_BYTES = 50_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 25_000_000
HEAD = 100  # the rows that decide a file's layout

TOO_LARGE = f"The file is past the limit of {MAX_BYTES // 10**6} MB. Use fewer rows."
NOT_A_TABLE = "This is not a CSV, text or .xlsx table. Save it as CSV (UTF-8) or as .xlsx."


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table is past the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. "
            "Keep only the columns that you need, or a sample of the rows."
        )
