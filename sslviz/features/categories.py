"""This module makes features from columns of categories."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.features.encoder import Fitted
from sslviz.phrases import listed
from sslviz.progress import Progress
from sslviz.table import limits
from sslviz.table.cells import TEXT, trimmed
from sslviz.table.table import Table

MOST_LEVELS = 100
"""A category's rarer values share the code of a gap."""


@dataclass(frozen=True)
class Categories:
    """This one-hot encoder puts two values as far apart as two typical standardized numbers."""

    columns: list[str]
    levels: list[list[str]]

    @property
    def names(self) -> list[str]:
        pairs = zip(self.columns, self.levels, strict=True)
        return [f"{column} = {level}" for column, levels in pairs for level in levels]

    def transform(self, table: Table, progress: Progress) -> Array:
        limits.check_bytes(4 * len(table) * len(self.names), "The categories would take")
        codes = np.zeros((len(table), len(self.names)), np.float32)
        start = 0
        for name, levels in zip(self.columns, self.levels, strict=True):
            progress(start / codes.shape[1], "Encoding categories")
            index = pd.Index(levels, dtype=TEXT).get_indexer(levels_of(table.column(name)))
            codes[index >= 0, start + index[index >= 0]] = 1
            start += len(levels)
        return codes


def fit_categories(table: Table, columns: list[str], progress: Progress) -> Fitted:
    levels, alike, gappy, rare = {}, [], [], []
    for name in columns:
        counts = levels_of(table.column(name)).value_counts()
        if len(counts) == 1:
            alike.append(name)
            continue
        common = counts.drop("", errors="ignore").index
        levels[name] = sorted(common[:MOST_LEVELS])
        gappy += [name] * ("" in counts)
        rare += [name] * (len(common) > MOST_LEVELS)
    notes = [
        sentence.format(listed(names))
        for names, sentence in (
            (alike, "Left out {}: every row is alike."),
            (gappy, "A gap in {} counts as none of the categories."),
            (rare, f"Only the {MOST_LEVELS} commonest values of {{}} are told apart."),
        )
        if names
    ]
    encoder = Categories(list(levels), list(levels.values()))
    return Fitted(encoder, encoder.transform(table, progress), notes)


def levels_of(column: pd.Series) -> pd.Series:
    """Return each cell's category. `Male`, `MALE` and `male.` are one, and `NA` is a gap."""
    codes, typed = pd.factorize(trimmed(column))
    levels = pd.Series(typed).str.normalize("NFKC").str.casefold().str.rstrip(".")
    return levels.mask(levels.isin(["na", "n/a", "nan", "null", "?"]), "").take(codes)
