"""Finding rows by what they say."""

import re

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import Dataset, Role
from sslviz.data.cells import as_text
from sslviz.data.vectors import holds_vectors


def search(dataset: Dataset, query: str, labels: pd.Series | None = None) -> Array:
    """(n,) whether each row, or its label, holds every word of `query`, in any case.

    "#12" is the 12th row.
    """
    if numbered := re.fullmatch(r"\s*#(\d{1,18})\s*", query):
        return np.arange(1, len(dataset) + 1) == int(numbered[1])
    found = np.ones(len(dataset), bool)
    for word in query.split():
        holds = np.zeros(len(dataset), bool)
        columns = [dataset.table.frame[name] for name in _searched_columns(dataset, word)]
        for column in columns if labels is None else [*columns, labels]:
            holds |= as_text(column).str.contains(word, case=False, regex=False).to_numpy(bool)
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
        and name not in dataset.telling_columns
        and not holds_vectors(dataset.table.frame[name])
    ]
