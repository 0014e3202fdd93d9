"""This module reads NumPy's `.npy` and `.npz` files, never with pickle."""

from math import prod
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.io.archive import open_archive
from sslviz.phrases import listed
from sslviz.progress import Progress
from sslviz.table import limits
from sslviz.table.assumptions import ReadOptions
from sslviz.table.cells import from_arrow
from sslviz.table.table import Table, frame_of


def read_npy(file: IO[bytes], name: str, options: ReadOptions, progress: Progress) -> Table:
    return _array_table(_array(file, name), {}, name)


def read_npz(file: IO[bytes], name: str, options: ReadOptions, progress: Progress) -> Table:
    archive = open_archive(file, name)
    arrays = {}
    for done, entry in enumerate(archive.namelist()):
        progress(done / len(archive.namelist()), "Reading arrays")
        with archive.open(entry) as member:
            arrays[entry.removesuffix(".npy")] = _array(member, name)
    if "X" not in arrays and len(arrays) != 1:
        raise InputError(
            f"{name} has no array named X, only {listed(list(arrays)) or 'nothing'}. "
            "Save it with numpy.savez(file, X=features, y=labels)."
        )
    return _array_table(arrays.pop("X" if "X" in arrays else next(iter(arrays))), arrays, name)


def _array(file: IO[bytes], name: str) -> Array:
    npy = np.lib.format
    header = (
        npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    )
    shape, _, dtype = header(file)
    if dtype.hasobject:
        raise InputError(
            f"{name} holds Python objects, which are unsafe to open. "
            "Save numbers, or text with array.astype(str)."
        )
    limits.check_bytes(prod(shape) * dtype.itemsize, f"An array in {name} takes")
    file.seek(0)
    return npy.read_array(file, allow_pickle=False).astype(dtype.newbyteorder("="), copy=False)


def _array_table(X: Array, others: dict[str, Array], name: str) -> Table:
    if X.dtype.kind not in "biuf" or X.ndim == 0 or 0 in X.shape[1:]:
        raise InputError(
            f"The features in {name} are {X.dtype.name} of shape {X.shape}. "
            "Save real numbers, one row per item."
        )
    limits.check_shape(len(X), 1)
    fitting = {
        key: array.ravel()
        for key, array in others.items()
        if array.shape in ((len(X),), (len(X), 1)) and array.dtype.kind in "biufUSM"
    }
    notes: tuple[str, ...] = ()
    if rest := [key for key in others if key not in fitting]:
        notes = (f"Left out {listed(rest)}: a column needs one value for each row of X.",)
    frame = frame_of(fitting, map(_array_column, fitting.values()), len(X))
    return Table(name, frame, X[:, None] if X.ndim == 1 else X, notes=notes)


def _array_column(values: Array) -> pd.Series:
    if values.dtype.kind == "S":
        values = np.strings.decode(values, "utf-8", "replace")
    return from_arrow(pa.array(values, from_pandas=True))
