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

CONFINED = False
"""Whether this process serves strangers, for whom it reads no path and downloads nothing."""


def confine(**smaller: int) -> None:
    """From now on, with these limits in place of the ones above."""
    globals().update(smaller, CONFINED=True)


def check_unconfined(what: str) -> None:
    if CONFINED:
        raise InputError(f"A classroom's sandbox cannot {what}. Install sslviz for that.")


def size_in_words(size: int) -> str:
    return f"{size / 1e9:,.1f} GB".replace(".0 ", " ") if size >= 1e9 else f"{size / 1e6:.3g} MB"


def check_bytes(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{what} {size_in_words(size)}, and the limit is {size_in_words(MOST_BYTES)}. "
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
