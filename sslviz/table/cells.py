"""This module gives one view of a column's cells, whichever format they came from."""

import base64
import datetime
import io
import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from PIL import Image

from sslviz.table import limits

TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
"""This is the type that pandas 3 calls "str". Before it, that name meant Python objects."""


def texts(values: Sequence[str | None] | np.ndarray) -> pd.Series:
    return pd.Series(values, dtype=TEXT)


def is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.StringDtype)


def cell_text(value: Any) -> str:
    """Return a cell as a person would type it: 3.0 is "3", and a missing value is empty."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if isinstance(value, list | dict):
        return json.dumps(as_json(value), ensure_ascii=False, default=cell_text)
    if isinstance(value, bytes):  # Some programs store text so. Other bytes are given in Base64.
        text = value.decode("utf-8", "replace")
        is_words = "\ufffd" not in text and "".join(text.split()).isprintable()
        return text if is_words else base64.b64encode(value).decode()
    return str(value)


def as_json(value: Any) -> Any:
    """Replace NaN and infinity, however deep they lie, since JSON has no number for them."""
    if isinstance(value, float) and not math.isfinite(value):
        return cell_text(value) or None
    if isinstance(value, dict):
        return {key: as_json(inner) for key, inner in value.items()}
    return list(map(as_json, value)) if isinstance(value, list | tuple) else value


def as_text(column: pd.Series) -> pd.Series:
    """Apply `cell_text` to every cell."""
    if is_text(column):
        return column.fillna("")
    if column.dtype.kind in "iuf":
        # Arrow prints the shortest digits that read back, in single precision too.
        text = pc.cast(pa.array(column, from_pandas=True), pa.large_string())
        return from_arrow(text).fillna("").replace("nan", "").set_axis(column.index)
    return pd.Series([cell_text(value) for value in column.tolist()], column.index, TEXT)


def trimmed(column: pd.Series) -> pd.Series:
    return as_text(column).str.strip()


def from_arrow(cells: pa.Array | pa.ChunkedArray) -> pd.Series:
    """Make a column that keeps Arrow's types. NumPy's would turn integers with gaps into floats."""
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    if cells.type in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        return pd.Series(pd.array(cells.cast(pa.large_string()), dtype=TEXT))
    return pd.Series(pd.arrays.ArrowExtensionArray(cells))


def from_values(values: Sequence[Any]) -> pd.Series:
    """Make a column of one type if the values have one, and of JSON values if they do not."""
    kinds = set(map(type, values)) - {type(None)}
    if str in kinds:  # Many cells may share one text, which Arrow would copy for each.
        limits.check_bytes(sum(len(v) for v in values if isinstance(v, str)), "One column takes")
    if kinds == {datetime.date, datetime.datetime}:
        return from_arrow(pa.array(pd.to_datetime(values)))
    if len(kinds) <= 1 or kinds == {int, float}:
        try:
            cells = pa.array(values)
        except (pa.ArrowException, OverflowError):
            pass
        else:
            # Arrow would give every object the keys of all the others.
            if "struct" not in str(cells.type) or "binary" in str(cells.type):
                return from_arrow(cells)
    plain = str | int | float | list | dict | None
    return pd.Series([v if isinstance(v, plain) else cell_text(v) for v in values], dtype=object)


def from_pandas(column: pd.Series) -> pd.Series:
    """Convert a column of any of pandas' types into one that can be stored, indexed from 0."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if isinstance(column.dtype, pd.ArrowDtype) or column.dtype.kind in "biufmM" or is_text(column):
        is_half = column.dtype == np.float16
        return from_arrow(pa.array(column.astype(np.float32) if is_half else column))
    return from_values([_plain(value) for value in column.tolist()])


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | set):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {cell_text(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, Image.Image):
        png, mode = io.BytesIO(), "RGBA" if value.has_transparency_data else "RGB"
        value.convert(mode).save(png, "PNG")
        return png.getvalue()
    if pd.isna(value) is True:
        return None
    return value if isinstance(value, str | int | float | bytes | datetime.date) else str(value)


def value_sizes(cells: pa.Array | pa.ChunkedArray, *, binary: bool = True) -> Iterator[pa.Array]:
    """Yield the bytes of each text in `cells`, however it is nested, without decoding any.

    Values of raw bytes count too, unless `binary` is false.
    """
    kinds = [pa.string(), pa.large_string(), *[pa.binary(), pa.large_binary()] * binary]
    if isinstance(cells, pa.ChunkedArray):
        parts = cells.chunks
    elif pa.types.is_struct(cells.type):
        parts = cells.flatten()
    elif pa.types.is_nested(cells.type):
        parts = [cells.values]
    else:
        parts = []
        if cells.type in kinds:
            yield pc.binary_length(cells)
        elif pa.types.is_dictionary(cells.type) and cells.type.value_type in kinds:
            yield pc.binary_length(cells.dictionary).take(cells.indices)
    for part in parts:
        yield from value_sizes(part, binary=binary)


def decoded_size(table: pa.Table | pa.RecordBatch) -> int:
    """Return the bytes of all texts and raw values, with a repeated one counted each time."""
    return sum(pc.sum(s).as_py() or 0 for cells in table.columns for s in value_sizes(cells))


def largest_text(column: pd.Series) -> int:
    """Return the bytes of the longest text in a column."""
    cells = pa.array(as_text(column) if column.dtype == object else column)
    return max((pc.max(s).as_py() or 0 for s in value_sizes(cells, binary=False)), default=0)


def spread(count: int, most: int) -> np.ndarray:
    """Return at most `most` row numbers from all over a table, in order and always the same."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))
