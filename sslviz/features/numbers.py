"""This module makes features from columns of numbers."""

from dataclasses import dataclass, field

import numpy as np

from sslviz.arrays import Array
from sslviz.features.encoder import Fitted
from sslviz.features.pixels import picture_shape_of
from sslviz.phrases import counted, listed
from sslviz.progress import Progress
from sslviz.table.cells import trimmed
from sslviz.table.numerals import is_ambiguous, is_gap
from sslviz.table.table import Table

FLATTENED = 3.0
"""A column is compressed if its standard deviation is so many times its robust one."""
ROBUST = 1.4826
"""This times the median absolute deviation is the standard deviation of normal numbers."""
FARTHEST = 12.0
"""A compressed value stops here, which is 80,000 robust deviations from the median."""


@dataclass(frozen=True)
class Numbers:
    """This encoder fills gaps with `fill`, and standardizes columns unless they share a unit."""

    columns: list[str]
    fill: list[float]
    centre: list[float] | None
    scale: list[float] | None
    compressed: dict[str, float] = field(default_factory=dict)
    """Each of these columns first becomes asinh((x - fill) / width), with this width."""

    @property
    def names(self) -> list[str]:
        return self.columns

    def transform(self, table: Table, progress: Progress) -> Array:
        return self.encode(_read_numbers(table, self.columns, progress))

    def encode(self, values: Array) -> Array:
        np.copyto(values, self.fill, where=np.isnan(values))
        if self.centre is None or self.scale is None:
            return _compact(values)
        for index, name in enumerate(self.columns):
            if width := self.compressed.get(name):
                values[:, index] = _compress(values[:, index], self.fill[index], width)
        values /= self.scale
        values -= np.divide(self.centre, self.scale)
        return values.astype(np.float32, order="C")


def fit_numbers(
    table: Table, columns: list[str], same_unit: bool | None, progress: Progress
) -> Fitted:
    """Fit the encoder. With `same_unit` None, only a picture's pixels share a unit."""
    values = _read_numbers(table, columns, progress)
    is_picture = picture_shape_of(values) is not None
    gaps = np.isnan(values).sum(axis=0)
    empty = gaps == len(table)
    constant = np.fmin.reduce(values) == np.fmax.reduce(values)
    kept = ~empty & (~constant | is_picture | (constant | empty).all())
    names = np.array(columns, object)
    notes = [
        f"Left out {listed(list(names[which]))}: {why}."
        for which, why in ((empty, "no row has a number"), (constant & ~kept, "every row is alike"))
        if which.any()
    ]
    notes += _gap_notes(table, names[kept], values, np.flatnonzero(kept))
    if not table.decimal and (open_ := [n for n in names[kept] if is_ambiguous(table.frame[n])]):
        notes.append(
            f"Read the commas in {listed(open_)} as marking thousands: 1,234 is over a thousand. "
            "If they are decimal commas, save the file with decimal points."
        )
    values = values if kept.all() else np.asfortranarray(values[:, kept])
    fill, width, centre, scale = np.array([*map(_summary, values.T)]).reshape(-1, 4).T
    encoder = Numbers(list(names[kept]), fill.tolist(), None, None)
    if not (is_picture if same_unit is None else same_unit):
        widths = {name: w for name, w in zip(encoder.columns, width.tolist(), strict=True) if w}
        encoder = Numbers(encoder.columns, encoder.fill, centre.tolist(), scale.tolist(), widths)
        if widths:
            notes.append(
                f"Put {listed(list(widths), 8)} on a logarithmic scale, since far values would "
                "flatten the others. If one such as -999 means no value, blank it in the file."
            )
    return Fitted(encoder, encoder.encode(values), notes)


def _read_numbers(table: Table, columns: list[str], progress: Progress) -> Array:
    values = np.empty((len(table), len(columns)), order="F")
    for index, name in enumerate(columns):
        progress(index / len(columns), "Reading numbers")
        values[:, index] = table.numbers(name)
    return values


def _summary(column: Array) -> tuple[float, float, float, float]:
    """Return the median, the width to compress by or 0, and then the mean and the deviation."""
    known = column[~np.isnan(column)]
    size = np.abs(known).max() or 1.0  # Dividing by it keeps the squares from overflowing.
    known = known / size
    median = np.median(known)
    # Values at the median are left out, or a column of mostly zeros would have no width.
    gaps = np.abs(known - median)[known != median]
    width = ROBUST * np.median(gaps) if len(gaps) else np.inf
    if known.std() <= FLATTENED * width:
        return median * size, 0.0, known.mean() * size, known.std() * size or 1.0
    known = _compress(known, median, width)
    return median * size, width * size, known.mean(), known.std()


def _compress(values: Array, median: float, width: float) -> Array:
    """Keep the values near the median in proportion, and take the logarithm of far ones."""
    with np.errstate(over="ignore"):
        return np.arcsinh((values - median) / width).clip(-FARTHEST, FARTHEST)


def _gap_notes(table: Table, names: Array, values: Array, indices: Array) -> list[str]:
    counts, unread = {}, []
    for name, index in zip(names, indices, strict=True):
        if len(rows := np.flatnonzero(np.isnan(values[:, index]))):
            counts[name] = len(rows)
            text = trimmed(table.frame[name].iloc[rows])
            unread += [(name, cell) for cell in text[~is_gap(text)].head(1)]
    if not counts:
        return []
    notes = [
        f"Filled {counted(sum(counts.values()), 'gap')} (blank, infinite or not a number) "
        f"with the column's median, in {listed(list(counts), 8)}."
    ]
    return notes + [f"{c[:40]!r} in {n!r} is not a number, so it is a gap." for n, c in unread[:5]]


def _compact(values: Array) -> Array:
    """Return the values in the smallest type that loses nothing."""
    with np.errstate(invalid="ignore", over="ignore"):
        for kind in (np.uint8, np.float32):
            if ((small := values.astype(kind, order="C")) == values).all():
                return small
    return np.ascontiguousarray(values)
