"""Parquet files."""

from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sslviz.progress import Progress
from sslviz.table import limits
from sslviz.table.assumptions import ReadOptions
from sslviz.table.cells import from_arrow, from_pandas
from sslviz.table.table import Table, frame_of


def read_parquet(file: IO[bytes], name: str, options: ReadOptions, progress: Progress) -> Table:
    stored = open_parquet(file)
    about = stored.metadata
    limits.check_shape(about.num_rows, len(stored.schema_arrow))
    groups = map(about.row_group, range(about.num_row_groups))
    limits.check_bytes(sum(group.total_byte_size for group in groups), f"{name} unpacks to")
    return table_of(stored.read(), name)


def open_parquet(file: IO[bytes] | Path) -> pq.ParquetFile:
    """With a buffer, so that a row group can be read without holding all of it."""
    # In nanoseconds, Spark's and Hive's "end of time", 9999-12-31, would wrap around to 1816.
    return pq.ParquetFile(
        file, coerce_int96_timestamp_unit="us", buffer_size=2**16, pre_buffer=False
    )


def table_of(cells: pa.Table, name: str) -> Table:
    described = (cells.schema.pandas_metadata or {}).get("columns", [])
    kinds = {column["field_name"]: str(column["numpy_type"]) for column in described}
    columns = map(_column, cells.columns, (kinds.get(key, "") for key in cells.column_names))
    return Table(name, frame_of(cells.column_names, columns, len(cells)))


def _column(cells: pa.ChunkedArray, kind: str) -> pd.Series:
    """A period is stored as a count, which only pandas' own `kind` of it turns into a month."""
    if kind.startswith(("period[", "interval[")):
        return from_pandas(pd.Series(pd.api.types.pandas_dtype(kind).__from_arrow__(cells)))
    return from_arrow(cells)
