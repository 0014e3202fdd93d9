"""This module reads columns with an embedding in each cell, as a list or as text: `[0.1, 0.2]`."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.table.cells import cell_text, trimmed

FEWEST = 3
"""A shorter list is more likely a place or a range than an embedding."""

_LIST = re.compile(r"\[[-+0-9.eE,\s]+\]")


def holds_vectors(column: pd.Series) -> bool:
    """Say whether the first cells are lists of numbers, all of one length."""
    head = column.iloc[:20].tolist()
    lengths = set()
    for text in filter(None, map(cell_text, head)):
        if not _LIST.fullmatch(text):
            return False
        lengths.add(len(text[1:-1].replace(",", " ").split()))
    return len(lengths) == 1 and lengths.pop() >= FEWEST


def as_vectors(column: pd.Series) -> Array:
    """Return the lists as (n, d) floats, with NaN in a row that has none."""
    wrong = InputError(f"Each cell of {column.name!r} must be a list of equally many numbers.")
    if "list" in str(column.dtype):
        lists = pa.array(column)
    else:
        text = trimmed(column).str.replace(",", " ").str.strip("[] \r\n")
        lists = pc.ascii_split_whitespace(pa.array(text.where(text != "")))
    widths = pc.unique(pc.list_value_length(lists)).drop_null().to_pylist()
    if len(widths) != 1 or not widths[0]:
        raise wrong
    try:
        flat = pc.cast(pc.list_flatten(lists), pa.float32(), safe=False)
    except pa.ArrowException as error:
        raise wrong from error
    X = np.full((len(column), widths[0]), np.nan, np.float32)
    X[np.asarray(lists.is_valid())] = np.asarray(flat).reshape(-1, widths[0])
    return X
