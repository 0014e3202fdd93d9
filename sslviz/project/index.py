"""A project from a DataFrame keeps its index, which names the rows and is a column too."""

import io
from contextlib import suppress
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from sslviz.data import Dataset, Role, table_from_frame
from sslviz.store import Store


def store_index(store: Store, index: pd.Index) -> None:
    """An index that Parquet cannot hold is kept as text."""
    frame = pd.DataFrame(index=index.map(str))
    with suppress(pa.ArrowException, ValueError, TypeError):
        pd.DataFrame(index=index).to_parquet(index=True)
        frame = pd.DataFrame(index=index)
    store.write(folders={"index": {"parquet": frame.to_parquet(index=True)}})


def stored_index(store: Store) -> pd.Index | None:
    with store.decoding():
        stored = store.parts("index").get("parquet")
        return pd.read_parquet(io.BytesIO(stored)).index if stored else None


def with_index(dataset: Dataset, store: Store) -> Dataset:
    """Make the index the first columns, unless it only counts the rows or is there already."""
    index, frame = stored_index(store), dataset.table.frame
    if (
        index is None
        or len(index) != len(frame)
        or (index.name is None and index.equals(frame.index))
    ):
        return dataset
    names = [name or f"index{level or ''}" for level, name in enumerate(index.names)]
    columns = table_from_frame(index.to_frame(index=False).set_axis(names, axis=1)).frame
    columns = columns.loc[:, [not frame.get(n, pd.Series()).equals(c) for n, c in columns.items()]]
    columns = columns.rename(columns=lambda name: f"{name} (index)" if name in frame else name)
    columns = columns.drop(columns=frame.columns, errors="ignore")
    table = replace(dataset.table, frame=pd.concat([columns, frame], axis=1))
    return replace(dataset, table=table, roles=dict.fromkeys(columns, Role.ignored) | dataset.roles)
