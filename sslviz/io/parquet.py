"""This module reads Parquet files."""

import json
from contextlib import suppress
from itertools import accumulate, chain
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sslviz.phrases import listed
from sslviz.progress import Progress
from sslviz.table import limits
from sslviz.table.assumptions import ReadOptions
from sslviz.table.cells import decoded_size, from_arrow, from_pandas
from sslviz.table.table import Table, frame_of

_VALUE_BYTES = {"BOOLEAN": 1, "INT64": 8, "DOUBLE": 8, "INT96": 12}
"""These are the widths of Parquet's types, where they are not four bytes."""


def read_parquet(file: IO[bytes], name: str, options: ReadOptions, progress: Progress) -> Table:
    stored = open_parquet(file)
    limits.check_shape(stored.metadata.num_rows, len(stored.schema_arrow))
    _check_decoded_size(file, stored.metadata, name)
    return table_of(stored.read(), name)


def _check_decoded_size(file: IO[bytes], about: pq.FileMetaData, name: str) -> None:
    """Refuse a file whose values would pass the limit, before they are decoded.

    The sizes that a file states are those of its encoded values, among which a repeated value takes
    next to nothing. Texts with a dictionary are therefore measured by their codes. Texts that
    share their beginnings are decoded, so few at a time that a batch is within the limit.
    """
    size, longest, coded, prefixed = 0, 1, [], []
    for index, column in enumerate(about.schema):
        chunks = [about.row_group(group).column(index) for group in range(about.num_row_groups)]
        stated = [chunk.total_uncompressed_size for chunk in chunks]
        encodings = " ".join(encoding for chunk in chunks for encoding in chunk.encodings)
        width = max(column.length, 0) or _VALUE_BYTES.get(column.physical_type, 4)
        size += max(sum(stated), width * sum(chunk.num_values for chunk in chunks))
        if column.physical_type == "BYTE_ARRAY" and "DELTA" in encodings:
            prefixed.append(column.path)
            longest += max(stated)
        elif column.physical_type == "BYTE_ARRAY" and "DICTIONARY" in encodings:
            coded.append(column.path)
    limits.check_bytes(size, f"{name} unpacks to")

    stored = pq.ParquetFile(file, read_dictionary=coded, arrow_extensions_enabled=False)
    few = min(about.num_rows, limits.most().bytes // longest) or 1
    texts = chain(stored.iter_batches(columns=coded), stored.iter_batches(few, columns=prefixed))
    for size in accumulate(map(decoded_size, texts)):
        limits.check_bytes(size, f"{name} unpacks to at least")


def open_parquet(file: IO[bytes] | Path) -> pq.ParquetFile:
    """Open a file with a buffer, so that a row group can be read without holding all of it."""
    # In nanoseconds, Spark's and Hive's "end of time", 9999-12-31, would wrap around to 1816.
    return pq.ParquetFile(
        file, coerce_int96_timestamp_unit="us", buffer_size=2**16, pre_buffer=False
    )


def table_of(cells: pa.Table, name: str) -> Table:
    class_names = _class_names(cells.schema)
    for key, names in class_names.items():
        cells = cells.set_column(cells.column_names.index(key), key, _named(cells[key], names))
    described = (cells.schema.pandas_metadata or {}).get("columns", [])
    kinds = {column["field_name"]: str(column["numpy_type"]) for column in described}
    columns = map(_column, cells.columns, (kinds.get(key, "") for key in cells.column_names))
    frame = frame_of(cells.column_names, columns, len(cells))
    note = f"Took the names of the classes in {listed(list(class_names))} from the file's metadata."
    return Table(name, frame, notes=(note,) * bool(class_names), class_names=class_names)


def _class_names(schema: pa.Schema) -> dict[str, list[str]]:
    """Return the classes of the columns that Hugging Face's `datasets` stores as codes."""
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        return {
            key: [str(name) for name in features[key]["names"]]
            for key, kind in zip(schema.names, schema.types, strict=True)
            if pa.types.is_integer(kind) and features.get(key, {}).get("names")
        }
    return {}


def _named(codes: pa.ChunkedArray, names: list[str]) -> pa.ChunkedArray:
    """Return each code's name. A negative code means no label, and an unknown one is kept."""
    places = pc.index_in(codes.cast(pa.int64()), pa.array(range(len(names)), pa.int64()))
    limits.check_bytes(len(codes) * max(map(len, names)), "The names of the classes take")
    unknown = pc.if_else(pc.less(codes, 0), None, codes.cast(pa.string()))
    return pc.coalesce(pa.array(names).take(places), unknown)


def _column(cells: pa.ChunkedArray, kind: str) -> pd.Series:
    """Convert a column. A period is stored as a count, which pandas' `kind` makes a month again."""
    if kind.startswith(("period[", "interval[")):
        return from_pandas(pd.Series(pd.api.types.pandas_dtype(kind).__from_arrow__(cells)))
    return from_arrow(cells)
