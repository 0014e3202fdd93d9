"""This module makes what a person is shown of a row."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from sslviz.arrays import Matrix
from sslviz.features.cleaning import Cleaning
from sslviz.features.pixels import to_png
from sslviz.table.cells import cell_text, spread
from sslviz.table.table import Table
from sslviz.table.vectors import holds_vectors

MOST_FIELDS, MOST_VALUES = 100, 30
"""An item shows so many columns, or so many values of an array."""


class Item(NamedTuple):
    """An item is what a person is shown of one row. It never holds the row's label."""

    picture: bytes | None  # PNG or JPEG
    text: str | None
    fields: list[tuple[str, str]]
    sound: bytes | None = None  # FLAC, which is empty if the row's sound is missing
    original: str | None = None  # the text as it is in the file, if cleaning has changed it


@dataclass(frozen=True, eq=False)
class Items:
    """These are the items of a table, by row."""

    table: Table
    text_columns: Sequence[str]
    other_columns: Sequence[str]  # if there are too many, the last give way
    cleanings: Mapping[str, Cleaning]
    features: Matrix  # (n, d)
    picture_shape: tuple[int, ...] | None  # of features that are pixels

    def __getitem__(self, row: int) -> Item:
        picture = sound = None
        if self.table.pictures is not None:
            picture = self.table.pictures[row]
        elif self.table.media is not None:
            sound = self.table.media[row]
        elif self.picture_shape is not None:
            picture = to_png(self.features[row], self.picture_shape, *self._pixel_range)
        cells, cleanings = [cell(row) for cell in self._text_cells], self.cleanings
        texts = [
            cleanings[name].clean(cell) if name in cleanings else cell
            for name, cell in zip(self.text_columns, cells, strict=True)
        ]
        fields = [(name, cell(row)) for name, cell in self._field_cells.items()]
        if picture is None and sound is None and not texts and self.table.array is not None:
            values = self.table.array[row].ravel()[:MOST_VALUES]
            fields += [(f"X[{index}]", f"{value:.4g}") for index, value in enumerate(values)]
        text, original = ("\n\n".join(filter(None, each)) for each in (texts, cells))
        is_changed = text.split() != original.split()
        return Item(
            picture, text if texts else None, fields, sound, original if is_changed else None
        )

    @cached_property
    def _pixel_range(self) -> tuple[float, float]:
        sample = self.features[spread(len(self.table), 1000)]
        return float(sample.min()), float(sample.max())

    @cached_property
    def _text_cells(self) -> list[Callable[[int], str]]:
        return [_cell_reader(self.table.frame[name]) for name in self.text_columns]

    @cached_property
    def _field_cells(self) -> dict[str, Callable[[int], str]]:
        names = [name for name in self.other_columns if name not in self.text_columns]
        chosen, frame = set(names[:MOST_FIELDS]), self.table.frame
        columns = (frame[name] for name in frame if name in chosen)
        return {str(c.name): _cell_reader(c) for c in columns if not holds_vectors(c)}


def _cell_reader(column: pd.Series) -> Callable[[int], str]:
    """Return a function that gives one cell as text, ten times as fast as indexing a Series."""
    if column.dtype == object:
        values = column.to_numpy()
        return lambda row: cell_text(values[row])
    cells: Any = pa.array(column)
    if cells.type == pa.float32():
        return lambda row: cell_text(np.float32(cells[row].as_py()))
    return lambda row: cell_text(cells[row].as_py())
