"""This module applies a model to a file of any size, here or on a cluster.

This process reads and writes the rows in order, so workers need no access to the files, and a piece
that is worked on twice is still written once.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from sslviz.cluster import map_in_order
from sslviz.data import Assumption, ReadOptions, Table, check_destination, read_table, write_table
from sslviz.errors import InputError
from sslviz.io.exports import export_columns
from sslviz.io.pieces import cut, read_pieces, write_pieces
from sslviz.io.read import with_embeddings
from sslviz.models.model_file import Model
from sslviz.models.score import Stratum, score_of
from sslviz.phrases import counted, listed
from sslviz.table.class_names import read_class_names


@dataclass
class Tally:
    rows: int = 0
    empty: int = 0
    labeled: int = 0
    right: int = 0
    strange: dict[str, None] = field(default_factory=dict)
    """These classes of the label column are none of the model's."""
    remarks: dict[str, None] = field(default_factory=dict)
    assumptions: tuple[Assumption, ...] = ()

    @property
    def notes(self) -> list[str]:
        empty = f"Gave no label to {counted(self.empty, 'empty row')}."
        return [*self.remarks, *[empty] * bool(self.empty)]

    @property
    def verdict(self) -> str:
        """Say how often the model agreed with the label column."""
        if not self.labeled:
            return "The label column is empty, so there is no score."
        said = f"Right on {score_of(Stratum(1, self.right, self.labeled))}."
        strange = f" The model does not know {listed(list(self.strange))}, so those count as wrong."
        return said + strange * bool(self.strange)

    def compare(
        self, model: Model, cells: pd.Series, predicted: pd.Series, unlabeled: Sequence[str]
    ) -> None:
        known = [str(name) for name in model.classes]
        truth = read_class_names(cells, unlabeled=unlabeled, known=known).names
        self.labeled += int(pd.notna(truth).sum())
        self.right += int(
            np.sum(
                predicted.map(str, na_action="ignore").to_numpy(object) == truth,
                where=pd.notna(truth),
            )
        )
        self.strange |= dict.fromkeys(
            name for name in pd.unique(truth) if name and name not in known
        )


def label_file(
    model: Model,
    source: Path,
    output: Path,
    *,
    options: ReadOptions | None = None,
    embeddings: Path | None = None,
    label_column: str | None = None,
    unlabeled: Sequence[str] = (),
    scheduler: str | None = None,
    on_rows: Callable[[int], None] = lambda rows: None,
) -> Tally:
    """Write the rows of `source` with their labels. A failure leaves `output` as it was."""
    check_destination(output)
    options, tally = model.pipeline.reading(options or ReadOptions()), Tally()

    def labeled(pieces: Iterable[Table]) -> Iterator[tuple[Table, pd.DataFrame]]:
        here = ((piece, model.predict(piece)) for piece in pieces)
        results = map_in_order(Model.predict, model, pieces, scheduler) if scheduler else here
        for piece, predictions in results:
            tally.rows += len(piece)
            tally.empty += int(predictions["label"].isna().sum())
            tally.remarks |= dict.fromkeys(piece.notes)
            if label_column is not None:
                tally.compare(model, piece.column(label_column), predictions["label"], unlabeled)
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
    tally.assumptions = table.assumptions
    if embeddings:
        table = with_embeddings(table, read_table(embeddings))
    added = pd.concat([added for _, added in labeled(cut(table))], ignore_index=True)
    tally.remarks |= dict.fromkeys(write_table(table.frame.assign(**added), output, table=table))
    return tally
