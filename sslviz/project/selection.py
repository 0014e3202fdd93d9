"""Choosing rows: by their labels, for the table and the export, and by what they say."""

import re
from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import Dataset, Role
from sslviz.data.cells import as_text
from sslviz.data.vectors import holds_vectors
from sslviz.errors import InputError, check_choice
from sslviz.provenance import GIVEN

SOURCES = {
    "given": GIVEN,
    "inferred": ("propagated", "model"),
    **{source: (source,) for source in (*GIVEN, "propagated", "unreached")},
}
"""Each word for a source, and the values of the export's column that it covers."""


@dataclass(frozen=True)
class Selection:
    """A row must meet all three. No sources, or no classes, means any."""

    sources: Collection[str] = ()
    classes: Collection[Hashable] = ()
    min_confidence: float = 0.0
    """Above 0 it leaves out the unreached rows too. A given label always passes."""

    def __post_init__(self) -> None:
        for source in self.sources:
            check_choice("source", source, SOURCES)
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"The confidence is {self.min_confidence}. Use a number from 0 to 1.")

    def of(self, predictions: pd.DataFrame) -> Array:
        """(n,) whether each row is chosen."""
        chosen = np.ones(len(predictions), bool)
        source = predictions["source"]
        if self.sources:
            chosen &= source.isin([s for word in self.sources for s in SOURCES[word]]).to_numpy()
        if self.classes:
            chosen &= predictions["label"].isin(list(self.classes)).to_numpy()
        if self.min_confidence:
            sure = predictions["confidence"] >= self.min_confidence
            chosen &= (sure | source.isin(GIVEN)).to_numpy()
        return chosen


def search(dataset: Dataset, query: str) -> Array:
    """(n,) whether each row holds every word of `query`, in any case. "#12" is the 12th row."""
    if numbered := re.fullmatch(r"\s*#(\d{1,18})\s*", query):
        return np.arange(1, len(dataset) + 1) == int(numbered[1])
    found = np.ones(len(dataset), bool)
    for word in query.split():
        holds = np.zeros(len(dataset), bool)
        for name in _searched_columns(dataset, word):
            text = as_text(dataset.table.frame[name])
            holds |= text.str.contains(word, case=False, regex=False).to_numpy(bool)
        found &= holds
    return found


def _searched_columns(dataset: Dataset, word: str) -> list[str]:
    """Columns of numbers are many and slow to print, so only a number is looked for in them."""
    roles = {Role.text, Role.category, Role.shown}
    if dataset.picture_shape is None and re.fullmatch(r"[-+.,\d]+", word):
        roles.add(Role.number)
    return [
        name
        for name, role in dataset.roles.items()
        if (role in roles or name == dataset.display_column)
        and not holds_vectors(dataset.table.frame[name])
    ]
