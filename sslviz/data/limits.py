"""How much can be imported. Each limit is checked before the work that it would make."""

from sslviz.errors import InputError

MOST_BYTES = 4_000_000_000
"""Of a file, and of what an archive unpacks to."""
MOST_ROWS = 5_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 200_000_000
"""Of a table. An array is bounded by its bytes instead."""
MOST_CLASSES = 1000
MOST_PICTURES = 200_000
MOST_PIXELS = 120_000_000
"""Of one picture."""


def check_bytes(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{what} {size / 1e9:,.1f} GB, and the limit is {MOST_BYTES / 1e9:g} GB. "
            "Import a part of it."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        check_count(count, most, what)


def check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"There are more than {most:,} {what}, the limit. Import fewer.")
