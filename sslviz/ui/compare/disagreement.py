"""This module finds the rows on which a trained model and the project disagree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.phrases import counted
from sslviz.provenance import INFERRED
from sslviz.table.cells import spread

MOST_AGREED = 2500
MOST_DIFFERING = 1000
"""The map draws at most this many rows of each kind."""


@dataclass(frozen=True, eq=False)
class Disagreement:
    predictions: pd.DataFrame
    """These are the project's predictions, by row."""
    model: Array
    """This holds the model's class (n,) for each row, or its list of tags."""

    @cached_property
    def agreed(self) -> Array:
        """Return the rows where the model and the project predict the same class."""
        return np.flatnonzero(self._inferred & self._same)

    @cached_property
    def differing(self) -> Array:
        return np.flatnonzero(self._inferred & ~self._same)

    def drawn(self) -> tuple[Array, Array]:
        """Return the agreed and the differing rows, each cut to what a browser can draw."""
        return _sample(self.agreed, MOST_AGREED), _sample(self.differing, MOST_DIFFERING)

    def sentence(self) -> str:
        differing, inferred = len(self.differing), len(self.agreed) + len(self.differing)
        if not inferred:
            return "The project has no predictions to compare the model with."
        if not differing:
            return (
                "The model agrees with every prediction of the project. That does not prove them "
                "right, since it learned from them."
            )
        return (
            f"The model and the project disagree on {differing:,} of "
            f"{counted(inferred, 'prediction')}. At least one of them is wrong on each of "
            "those rows, so labeling them should help."
        )

    def left_out(self) -> str:
        """Say which rows the map leaves out, or return an empty text."""
        kinds = ("agree", self.agreed, MOST_AGREED), ("disagree", self.differing, MOST_DIFFERING)
        cuts = [
            f"{most:,} of the {len(rows):,} rows where they {verb}"
            for verb, rows, most in kinds
            if len(rows) > most
        ]
        return f"The map shows a random {' and '.join(cuts)}." if cuts else ""

    @cached_property
    def _inferred(self) -> Array:
        return self.predictions["source"].isin(INFERRED).to_numpy()

    @cached_property
    def _same(self) -> Array:
        return self.predictions["label"].to_numpy(object) == self.model


def _sample(rows: Array, most: int) -> Array:
    return rows[spread(len(rows), most)]
