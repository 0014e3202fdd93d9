"""This module defines `Table`, which holds what a file held."""

import difflib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.phrases import listed
from sslviz.table import limits
from sslviz.table.assumptions import Assumption, ReadOptions
from sslviz.table.cells import as_text, largest_text
from sslviz.table.lazy import LazyMedia
from sslviz.table.media import PICTURES, Medium
from sslviz.table.numerals import as_numbers, decimal_mark
from sslviz.table.originals import Original


@dataclass(frozen=True, eq=False)
class Table:
    """A table has a file's columns unchanged, and perhaps an array, a picture or a clip a row."""

    name: str
    frame: pd.DataFrame
    array: Array | None = None  # (n, d), or (n, height, width[, colours])
    media: Sequence[bytes] | None = None  # the project's copies: thumbnails or clips
    notes: tuple[str, ...] = ()  # what reading left out or assumed
    originals: Sequence[Original | None] | None = None  # where the media came from
    roles: Mapping[str, str] = field(default_factory=dict)  # those that the format settles
    options: ReadOptions = field(default_factory=ReadOptions)  # by which it was read
    assumptions: tuple[Assumption, ...] = ()  # where other options would read it otherwise
    in_folders: bool = False  # its rows are files, and only their folders can label them
    class_names: Mapping[str, list[str]] = field(default_factory=dict)  # of columns stored as codes
    medium: Medium = PICTURES  # of `media`
    window: float | None = None  # the seconds into which its recordings were cut

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def pictures(self) -> Sequence[bytes] | None:
        return self.media if self.medium == PICTURES else None

    @cached_property
    def decimal(self) -> str | None:
        return decimal_mark(self.frame)

    def find(self, name: str) -> str:
        """Return the column `name`, or the only one that differs from it by case or spaces.

        A column with a title, such as `Q2: What went wrong?`, is also found as `Q2`.
        """
        if name in self.frame.columns:
            return name
        columns = list(self.frame.columns)
        alike = [column for column in columns if column.casefold() == name.strip().casefold()]
        alike = alike or [column for column in columns if column.startswith(f"{name}: ")]
        if len(alike) == 1:
            return alike[0]
        if not columns:
            raise InputError(f"{self.name} has no column {name!r}. It holds only an array.")
        close = difflib.get_close_matches(name, columns, 3)
        choices = listed(close + [column for column in columns if column not in close], 12)
        raise InputError(f"{self.name} has no column {name!r}. Its columns are {choices}.")

    def column(self, name: str) -> pd.Series:
        return self.frame[self.find(name)]

    def numbers(self, name: str) -> Array:
        """Return a column as (n,) floats, with NaN in its gaps."""
        return as_numbers(self.as_stored(name), self.decimal)

    def as_stored(self, name: str) -> pd.Series:
        """Return a column with the file's own codes, where reading put the classes' names."""
        if (names := self.class_names.get(self.find(name))) is None:
            return self.column(name)
        return as_text(self.column(name)).replace({n: str(code) for code, n in enumerate(names)})

    def renamed(self, sources: Mapping[str, str]) -> "Table":
        """Return the table in which each column in `sources`' values is called by its key."""
        names = {self.find(old): new for new, old in sources.items()}
        frame = self.frame.rename(columns=names)
        if len(names) < len(sources) or not frame.columns.is_unique:
            raise InputError(f"Give each of {listed(list(sources))} a column of its own.")
        roles = {names.get(name, name): role for name, role in self.roles.items()}
        return replace(self, frame=frame, roles=roles)

    def spelled_like(self, names: Collection[str]) -> "Table":
        """Give these names to the columns that differ from them only by case or by a title."""
        others = [name for name in self.frame if name not in names]
        own = {name.partition(": ")[0].casefold(): name for name in others}
        own |= {name.casefold(): name for name in others}
        lacking = (name for name in names if name not in self.frame)
        return self.renamed({n: own.pop(n.casefold()) for n in lacking if n.casefold() in own})

    def followed_by(self, other: "Table") -> "Table":
        """Return these rows and then the other's. A column that one lacks is blank there."""
        first, second = self.frame.copy(deep=False), other.spelled_like(self.frame.columns).frame
        for name in first.columns.intersection(second.columns):
            kinds = {first[name].dtype.kind, second[name].dtype.kind}
            if first[name].dtype != second[name].dtype and not kinds <= set("if"):
                first[name], second[name] = as_text(first[name]), as_text(second[name])
        array = media = originals = None
        if self.array is not None and other.array is not None:
            array = np.concatenate([self.array, other.array.reshape(-1, *self.array.shape[1:])])
        if self.media is not None and other.media is not None and self.medium == other.medium:
            media = LazyMedia.joined(self.media, other.media)
            originals = [o for t in (self, other) for o in t.originals or [None] * len(t)]
        frame = pd.concat([first, second], ignore_index=True)
        return Table(self.name, frame, array, media, self.notes, originals, medium=self.medium)


def frame_of(names: Iterable[str], columns: Iterable[pd.Series], rows: int) -> pd.DataFrame:
    """Make a frame, within the limit for one cell. A second column `x` is named `x (2)`."""
    named: dict[str, pd.Series] = {}
    for name, column in zip(map(str.strip, names), columns, strict=True):
        limits.check_cell(max(len(name), largest_text(column)), f"the column {name[:60]!r}")
        free, count = name, 1
        while free in named:
            count += 1
            free = f"{name} ({count})".strip()
        named[free] = column
    return pd.DataFrame(named, pd.RangeIndex(rows))
