"""This module records what was assumed about an ambiguous file, and how to say otherwise."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class ReadOptions:
    """Each option answers the `Assumption` that names it. None leaves it to be detected."""

    sheet: str | None = None
    lines: str | None = None  # of a .txt file: "texts" or "table"
    first_row: str | None = None  # "names" or "item"
    second_row: str | None = None  # "units" or "item"
    folder_level: int | None = None  # of the subfolders that are classes, from 1; 0 for none
    picture_column: str | None = None  # that holds the paths of pictures; "none" for none


class Assumption(NamedTuple):
    option: str  # the field of `ReadOptions` that decides it
    question: str
    answers: dict[str | int, str]  # each value of that field, and what it means
    taken: str | int
