"""This module says how much can be imported. Each limit is checked before the work it bounds."""

from typing import NamedTuple

from sslviz.errors import InputError


class Limits(NamedTuple):
    """These are the largest sizes that an import may have."""

    bytes: int = 4_000_000_000  # of a file, and of what it unpacks to
    cell_bytes: int = 10_000_000  # of the text in one cell
    rows: int = 5_000_000
    columns: int = 20_000
    cells: int = 200_000_000  # of a table; an array is bounded by its bytes instead
    classes: int = 1000
    pictures: int = 200_000
    pixels: int = 120_000_000  # of one picture
    clips: int = 200_000
    clip_seconds: int = 600  # of one item. A longer recording is cut into windows
    sound_minutes: int = 24 * 60  # of all recordings together


USUAL = Limits()
CLASSROOM = Limits(
    bytes=25_000_000,
    cell_bytes=1_000_000,
    rows=12_000,
    columns=1000,
    cells=1_000_000,
    pictures=500,
    pixels=16_000_000,
    clips=1000,
    clip_seconds=60,
    sound_minutes=15,
)

CONFINED = False
"""This is true if the process serves a classroom. It then reads no path and downloads nothing."""


def confine() -> None:
    """Hold the whole process to a classroom's limits from now on."""
    global CONFINED
    CONFINED = True


def most() -> Limits:
    """Return the limits that hold in this process."""
    return CLASSROOM if CONFINED else USUAL


def check_unconfined(what: str) -> None:
    if CONFINED:
        raise InputError(f"A classroom's sandbox cannot {what}. Install sslviz for that.")


def size_in_words(size: int) -> str:
    return f"{size / 1e9:,.1f} GB".replace(".0 ", " ") if size >= 1e9 else f"{size / 1e6:.3g} MB"


def check_bytes(size: int, what: str) -> None:
    if size > most().bytes:
        raise InputError(
            f"{what} {size_in_words(size)}, and the limit is {size_in_words(most().bytes)}. "
            "Import a part of it."
        )


def check_cell(size: int, where: str) -> None:
    if size > most().cell_bytes:
        raise InputError(
            f"A cell in {where} holds {size_in_words(size)} of text, and the limit for one cell "
            f"is {size_in_words(most().cell_bytes)}. Shorten it, or split it into several rows."
        )


def sound_in_words() -> str:
    minutes = most().sound_minutes
    return f"{minutes / 60:g} hours" if minutes > 60 else f"{minutes} minutes"


def check_sound(seconds: float) -> None:
    if seconds > 60 * most().sound_minutes:
        raise InputError(f"There is more than {sound_in_words()} of sound, the limit. Import less.")


def check_shape(rows: int, columns: int) -> None:
    check_count(rows, most().rows, "rows")
    check_count(columns, most().columns, "columns")
    check_count(rows * columns, most().cells, "cells")


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"There are more than {limit:,} {what}, the limit. Import fewer.")


def out_of_memory(name: str) -> InputError:
    """Return the error for a file that is within the limits, but too large for this computer."""
    return InputError(f"There is not enough memory to read {name}. Free some, or use less data.")
