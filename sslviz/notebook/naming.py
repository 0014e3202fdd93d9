"""A project numbers its rows and names its classes by text. A DataFrame's owner may do neither."""

import os
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import read_classes
from sslviz.errors import InputError
from sslviz.table.cells import cell_text
from sslviz.table.class_names import tidy

Classes: TypeAlias = Iterable[Hashable] | Mapping[Any, str] | str | os.PathLike[str] | None


def described_classes(classes: Classes) -> dict[Any, str]:
    """Return names with their descriptions, from names, a mapping, or a file that lists them."""
    if isinstance(classes, str | os.PathLike):
        return read_classes(Path(classes))
    if isinstance(classes, Mapping):
        return dict(classes)
    return {} if classes is None else dict.fromkeys(classes, "")


class RowNames:
    def __init__(self, index: pd.Index) -> None:
        if not index.is_unique:
            raise InputError(
                f"The index has {index[index.duplicated()].tolist()[0]!r} more than once, so it "
                "cannot name the rows. Give frame.reset_index(drop=True)."
            )
        self.index = index.copy()

    def name(self, row: int) -> Hashable:
        return self.index[row : row + 1].tolist()[0]

    def positions(self, rows: Any) -> Array:
        """Find the rows of one name, of several, or of a mask, as `DataFrame.loc` takes them."""
        is_one = not pd.api.types.is_list_like(rows) or (type(rows) is tuple and rows in self.index)
        names = [rows] if is_one else list(rows)
        if names and all(isinstance(name, bool | np.bool_) for name in names):
            mask = rows.reindex(self.index) if isinstance(rows, pd.Series) else pd.Series(names)
            if len(mask) != len(self.index) or mask.isna().any():
                raise InputError(f"A mask needs True or False for all {len(self.index):,} rows.")
            return np.flatnonzero(mask)
        found = self.index.get_indexer(names) if names else np.array([], np.intp)
        if (found < 0).any():
            raise InputError(
                f"There is no row {names[found.argmin()]!r}. Name rows by the frame's index, "
                f"as in {self.name(0)!r}."
            )
        return found


class ClassNames:
    """A class or a tag of one field that came as a number, or as True, goes back as that."""

    def __init__(self) -> None:
        self._values: dict[str, Hashable] = {}

    def text(self, name: Hashable) -> str:
        if not pd.api.types.is_scalar(name) or not (text := tidy(cell_text(name))):
            raise InputError(f"{name!r:.60} cannot name a class. Give one text or number.")
        if not isinstance(name, str):
            self._values.setdefault(
                text, name.item() if isinstance(name, np.number | np.bool_) else name
            )
        return text

    @property
    def numeric(self) -> list[Hashable]:
        return [value for value in self._values.values() if isinstance(value, int | float)]

    def learn(self, column: pd.Series) -> None:
        values = column.explode() if column.dtype == object else column
        has_lists = len(values) > len(column)
        for value in (
            values.dropna().drop_duplicates() if has_lists or _holds_numbers(values) else ()
        ):
            if isinstance(value, int | float | np.number | np.bool_):
                self.text(value)

    def values(self, texts: Iterable[str | None]) -> Array:
        codes, distinct = pd.factorize(np.array(texts, object))
        return np.array([*(self._values.get(text, text) for text in distinct), None], object)[codes]

    def lists(self, tags: Iterable[list[str] | None]) -> list[list[Hashable] | None]:
        return [None if own is None else [self._values.get(n, n) for n in own] for own in tags]


def _holds_numbers(column: pd.Series) -> bool:
    kind = pd.api.types.infer_dtype(column.dropna().astype(object))
    return kind in ("integer", "floating", "mixed-integer-float", "boolean")
