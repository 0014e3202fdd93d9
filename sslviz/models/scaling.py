"""This module centres and scales features to the size that the network expects."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.utils.extmath import row_norms

from sslviz.arrays import Array, Matrix

ROW_LENGTH = 4.0
"""This is the root mean square length of a scaled row."""
BLOCK = 4096


class Scaling(NamedTuple):
    """A scaling has one factor for all columns, so the network sees the graph's distances."""

    centre: Array  # (d,), zero for sparse features, which must stay sparse
    factor: float

    @classmethod
    def of(cls, X: Matrix) -> "Scaling":
        n, d = X.shape
        if isinstance(X, np.ndarray):
            centre = X.mean(axis=0, dtype=np.float64)
            blocks = (X[i : i + BLOCK] - centre for i in range(0, n, BLOCK))
            squares = sum(row_norms(block, squared=True).sum() for block in blocks)
        else:
            centre, squares = np.zeros(d), np.square(X.data, dtype=np.float64).sum()
        return cls(centre, float(ROW_LENGTH / (np.sqrt(squares / n) or 1.0)))

    def apply(self, X: Matrix) -> Matrix:
        """Return a scaled copy of `X` (n, d) in float32."""
        if not isinstance(X, np.ndarray):
            if not self.centre.any():
                return (X * self.factor).astype(np.float32)
            X = X.toarray()
        scaled = np.empty(X.shape, np.float32)
        for i in range(0, len(X), BLOCK):
            scaled[i : i + BLOCK] = (X[i : i + BLOCK] - self.centre) * self.factor
        return scaled

    def in_blocks(self, X: Matrix) -> Iterator[Matrix]:
        """Yield `X` scaled, a few thousand rows at a time, for work that needs no whole copy."""
        return (self.apply(X[i : i + BLOCK]) for i in range(0, X.shape[0], BLOCK))
