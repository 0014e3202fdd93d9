"""This module holds what rows bring to each field, and finds the field of a column of guesses."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import pandas as pd

from sslviz.arrays import Array
from sslviz.table.cells import spread
from sslviz.table.tag_cells import name_counts, read_tags

K = TypeVar("K")


@dataclass(frozen=True, eq=False)
class FieldData:
    """The rows bring this to one field. `Dataset` has the same attributes, but for `columns`."""

    labels: Array
    answers: Array | None = None
    classes: dict[str, str] = field(default_factory=dict)
    earlier_names: tuple[str, ...] = ()
    field_name: str = ""
    has_tags: bool = False
    scopes: Array | None = None
    columns: tuple[str, ...] = ()  # those of its labels and of its guesses


class Field(NamedTuple):
    """This is how a field stands in a project."""

    name: str
    has_tags: bool = False
    classes: Collection[str] = ()


def field_of_guesses(guesses: pd.Series, fields: Mapping[K, Field]) -> K:
    """Return the field whose name is in the column's, else whose classes it has, else the first."""
    if len(fields) == 1:
        return next(iter(fields))
    counts = name_counts(read_tags(guesses.iloc[spread(len(guesses), 2000)]))

    def fit(key: K) -> tuple[int, int]:
        name, known = _words(fields[key].name), {each.casefold() for each in fields[key].classes}
        # In the name of a column of guesses, "label" says nothing about the field.
        is_named = name not in ("  ", " label ") and name in _words(str(guesses.name))
        return len(name) * is_named, sum(
            n for each, n in counts.items() if each.casefold() in known
        )

    return max(fields, key=fit)


def _words(name: str) -> str:
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", name.casefold())))
