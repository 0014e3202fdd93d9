"""This module takes the features that a file brings: an array, or a column of embeddings."""

from dataclasses import dataclass

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.features.encoder import Fitted
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.table.table import Table
from sslviz.table.vectors import as_vectors


@dataclass(frozen=True)
class Vectors:
    """This encoder passes on the table's array or column of embeddings. Gaps take `fill`."""

    columns: list[str]
    fill: list[float]

    @property
    def names(self) -> list[str]:
        stem = self.columns[0] if self.columns else "X"
        return [f"{stem}[{index}]" for index in range(len(self.fill))]

    def transform(self, table: Table, progress: Progress) -> Array:
        X = read_vectors(table, self.columns)
        if X.shape[1] != len(self.fill):
            raise InputError(
                f"Each row of {table.name} has {counted(X.shape[1], 'number')}, but "
                f"{len(self.fill):,} are needed. Make them as the first rows were made."
            )
        return self.encode(X)

    def encode(self, X: Array) -> Array:
        if X.dtype.kind != "f" or (finite := np.isfinite(X)).all():
            return X
        return np.where(finite, X, np.array(self.fill, X.dtype))


def fit_vectors(table: Table, columns: list[str], progress: Progress) -> Fitted:
    X = read_vectors(table, columns)
    finite = np.isfinite(X)
    fill = X.sum(axis=0, where=finite, dtype=np.float64) / np.maximum(finite.sum(axis=0), 1)
    gaps = int(X.size - np.count_nonzero(finite))
    encoder = Vectors(columns, fill.tolist())
    notes = [f"Filled {counted(gaps, 'gap')} in the array with the column's mean."] if gaps else []
    return Fitted(encoder, encoder.encode(X), notes)


def read_vectors(table: Table, columns: list[str]) -> Array:
    if columns:
        return as_vectors(table.column(columns[0]))
    if table.array is None:
        raise InputError(
            f"{table.name} holds no array, and the features come from one. "
            "Give a .npy or .npz file, or embeddings for these rows."
        )
    return table.array if table.array.ndim == 2 else table.array.reshape(len(table), -1)
