"""This module applies a model to a file of any size, here or on a cluster.

This process reads and writes the rows in order, so workers need no access to the files, and a piece
that is worked on twice is still written once.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from sslviz.cluster import map_in_order
from sslviz.data import Assumption, ReadOptions, Table, check_destination, read_table, write_table
from sslviz.errors import InputError
from sslviz.io.exports import export_columns
from sslviz.io.pieces import cut, read_pieces, write_pieces
from sslviz.io.read import with_embeddings
from sslviz.models.grading import Grade, grade_for
from sslviz.models.model_file import Model
from sslviz.phrases import counted


@dataclass
class Tally:
    rows: int = 0
    empty: int = 0
    grades: list[Grade] = field(default_factory=list)
    remarks: dict[str, None] = field(default_factory=dict)
    assumptions: tuple[Assumption, ...] = ()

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
    label_columns: Sequence[str] = (),
    unlabeled: Sequence[str] = (),
    scheduler: str | None = None,
    on_rows: Callable[[int], None] = lambda rows: None,
) -> Tally:
    """Write the rows of `source` with their labels. A failure leaves `output` as it was."""
    check_destination(output)
    options, tally = model.pipeline.reading(options or ReadOptions()), Tally()
    tally.grades = [grade_for(model, flag, unlabeled) for flag in label_columns]

    def labeled(pieces: Iterable[Table]) -> Iterator[tuple[Table, pd.DataFrame]]:
        here = ((piece, model.predict_fields(piece)) for piece in pieces)
        results = (
            map_in_order(Model.predict_fields, model, pieces, scheduler) if scheduler else here
        )
        for piece, predictions in results:
            tally.rows += len(piece)
            tally.empty += min(int(each["label"].isna().sum()) for each in predictions.values())
            tally.remarks |= dict.fromkeys(piece.notes)
            for grade in tally.grades:
                grade.add(piece.column(grade.column), predictions[grade.field_name]["label"])
            on_rows(tally.rows)
            yield piece, _added_columns(model, predictions)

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


def _added_columns(model: Model, predictions: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    parts = [
        export_columns(predictions[name], model.endings[name], tags=bool(own and own.has_tags))
        for name, own in model.fields.items()
    ]
    return pd.concat(parts, axis=1)
