"""Where a trained model and the propagation give a row different classes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.phrases import counted
from sslviz.table.cells import spread

MOST_AGREED = 2500
MOST_DIFFERING = 1000
"""How many rows of each kind the map draws."""


@dataclass(frozen=True, eq=False)
class Disagreement:
    predictions: pd.DataFrame
    """The project's, by row."""
    model: Array
    """(n,) the model's class for each row."""

    @cached_property
    def agreed(self) -> Array:
        """The rows whose inferred label is the model's too."""
        return np.flatnonzero(self._inferred & self._same)

    @cached_property
    def differing(self) -> Array:
        return np.flatnonzero(self._inferred & ~self._same)

    def drawn(self) -> tuple[Array, Array]:
        """The agreed and the disputed rows, each cut to a sample that a browser can draw."""
        return _sample(self.agreed, MOST_AGREED), _sample(self.differing, MOST_DIFFERING)

    def sentence(self) -> str:
        differing, inferred = len(self.differing), len(self.agreed) + len(self.differing)
        if not inferred:
            return "No row has an inferred label, so the model has nothing to disagree with."
        if not differing:
            return (
                "The model and the propagation agree on every inferred label, which does not "
                "prove them right: both learned from the same labels."
            )
        return (
            f"The model and the propagation disagree on {differing:,} of "
            f"{counted(inferred, 'inferred label')}: in each of those rows at least one of them "
            "is wrong, so more labels there should help."
        )

    def left_out(self) -> str:
        """What the map does not draw, or nothing."""
        kinds = ("agree", self.agreed, MOST_AGREED), ("disagree", self.differing, MOST_DIFFERING)
        cuts = [
            f"{most:,} of the {len(rows):,} rows where they {verb}"
            for verb, rows, most in kinds
            if len(rows) > most
        ]
        return f"The map shows a random {' and '.join(cuts)}." if cuts else ""

    @cached_property
    def _inferred(self) -> Array:
        return (self.predictions["source"] == "propagated").to_numpy()

    @cached_property
    def _same(self) -> Array:
        return self.predictions["label"].to_numpy(object) == self.model


def _sample(rows: Array, most: int) -> Array:
    return rows[spread(len(rows), most)]
