"""The largest table that is read. Anything larger is refused before it fills the memory."""

from rparity.errors import InputError

MAX_FILE_BYTES = 250_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000


def check_size(place: str, rows: int, columns: int) -> None:
    sizes = (("columns", columns, MAX_COLUMNS), ("rows", rows, MAX_ROWS), ("cells", rows * columns, MAX_CELLS))
    for unit, size, limit in sizes:
        if size > limit:
            raise InputError(f"{place}: the table passes the limit of {limit:,} {unit}. Save a part of it.")
