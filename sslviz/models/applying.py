"""This module applies a model to a file of any size, here or on a cluster.

This process reads and writes the rows in order, so workers need no access to the files, and a piece
that is worked on twice is still written once.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from sslviz.cluster import map_in_order
from sslviz.data import ReadOptions, Table, check_destination, read_table, write_table
from sslviz.errors import InputError
from sslviz.io.exports import export_columns
from sslviz.io.pieces import cut, read_pieces, write_pieces
from sslviz.io.read import with_embeddings
from sslviz.models.model_file import Model
from sslviz.phrases import counted


@dataclass
class Tally:
    rows: int = 0
    empty: int = 0
    remarks: dict[str, None] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        empty = f"Gave no label to {counted(self.empty, 'empty row')}."
        return [*self.remarks, *[empty] * bool(self.empty)]


def label_file(
    model: Model,
    source: Path,
    output: Path,
    *,
    options: ReadOptions | None = None,
    embeddings: Path | None = None,
    scheduler: str | None = None,
    on_rows: Callable[[int], None] = lambda rows: None,
) -> Tally:
    """Write the rows of `source` with their labels. A failure leaves `output` as it was."""
    check_destination(output)
    options, tally = options or ReadOptions(), Tally()

    def labeled(pieces: Iterable[Table]) -> Iterator[tuple[Table, pd.DataFrame]]:
        here = ((piece, model.predict(piece)) for piece in pieces)
        results = map_in_order(Model.predict, model, pieces, scheduler) if scheduler else here
        for piece, predictions in results:
            tally.rows += len(piece)
            tally.empty += int(predictions["label"].isna().sum())
            tally.remarks |= dict.fromkeys(piece.notes)
            on_rows(tally.rows)
            yield piece, export_columns(predictions)

    pieces = iter(()) if embeddings else read_pieces(source, model.pipeline, options)
    first = list(islice(pieces, 2))
    is_inside = source.resolve() in output.resolve().parents
    if first and is_inside and output.suffix.lower() == ".parquet":
        raise InputError(f"{output.name} would be read as input next time. Put it elsewhere.")
    if len(first) == 2:
        frames = (piece.frame.assign(**added) for piece, added in labeled(chain(first, pieces)))
        write_pieces(frames, output)
        return tally
    table = first[0] if first else read_table(source, options=options)
    if embeddings:
        table = with_embeddings(table, read_table(embeddings))
    added = pd.concat([added for _, added in labeled(cut(table))], ignore_index=True)
    tally.remarks |= dict.fromkeys(write_table(table.frame.assign(**added), output, table=table))
    return tally
