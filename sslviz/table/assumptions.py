"""This module records what was assumed about an ambiguous file, and how to say otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class ReadOptions:
    """Each option answers the `Assumption` that names it. None leaves it to be detected."""

    encoding: str | None = None  # of a text file, by any name that Python knows
    sheet: str | None = None
    lines: str | None = None  # of a .txt file: "texts" or "table"
    first_row: str | None = None  # "names" or "item"
    second_row: str | None = None  # "units", "titles" or "item"
    rejected: str | None = None  # a label that was rejected in Prodigy: "class" or "unlabeled"
    duplicates: str | None = None  # among references: asked about "once", or kept "apart"
    folder_level: int | None = None  # of the subfolders that are classes, from 1; 0 for none
    media_column: str | None = None  # that holds the paths of pictures or sound; "none" for none
    window: float | None = None  # the seconds into which recordings are cut; 0 keeps them whole
    times: str | None = None  # the columns start and end beside recordings: "used" or "ignored"


class Assumption(NamedTuple):
    option: str  # the field of `ReadOptions` that decides it
    question: str
    answers: Mapping[Any, str]  # each value of that field, and what it means
    taken: str | float
