"""This module has the kernel that says how alike two nodes are, for ridge regression.

It is a sum: exp(-d² / variance) on dense features, the cosine of the words, and a term for two
nodes that were guessed alike.
"""

from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms

from sslviz.arrays import Array, Sparse
from sslviz.learners.features import Features
from sslviz.table.cells import spread

OFFSET = 0.3
"""This is added to the kernel, so that one class may be the likelier everywhere."""
SAME_GUESS, BY_CONFIDENCE = 0.5, 2.0
"""The errors of one guess may be alike so much, and may vary with its confidence so much."""


class Kernel:
    """It keeps the rows of the labeled nodes. `width` and `height` scale the dense term."""

    def __init__(self, features: Features, width: float = 1.0, height: float = 1.0) -> None:
        self.features, self._width, self._height = features, width, height
        self._held, self._room = np.zeros(0, np.intp), np.zeros((0, features.graph.size), "f4")

    def hold(self, nodes: Array) -> Array:
        """Return the places of these nodes' rows of the kernel, and compute those that are new."""
        new = np.setdiff1d(nodes, self._held)
        if len(self._held) + len(new) > len(self._room):
            kept = np.isin(self._held, nodes)
            rows = np.empty((len(nodes) + 8 + len(nodes) // 4, self._room.shape[1]), np.float32)
            rows[: kept.sum()] = self._room[: len(kept)][kept]
            self._held, self._room = self._held[kept], rows
        if len(new):
            self._room[len(self._held) :][: len(new)] = self.between(new, None)
            self._held = np.r_[self._held, new]
        order = np.argsort(self._held)
        return order[np.searchsorted(self._held, nodes, sorter=order)]

    @property
    def rows(self) -> Array:
        """Return the rows (held, m) to which the places from `hold` refer."""
        return self._room[: len(self._held)]

    def own(self, nodes: Array) -> Array:
        """Return the kernel between each of these nodes and itself."""
        own = np.full(
            len(nodes), OFFSET + self._height * isinstance(self.features.columns, np.ndarray)
        )
        return own if self.linear is None else own + row_norms(self.linear[nodes], squared=True)

    def between(self, nodes: Array, others: Array | None) -> Array:
        """Return the kernel (nodes, others), where None stands for all nodes."""
        columns = self.features.columns
        size = columns.shape[0] if others is None else len(others)
        kernel = np.full((len(nodes), size), OFFSET, np.float32)
        if isinstance(columns, np.ndarray):
            which = slice(None) if others is None else others
            gaps = 2 * columns[nodes] @ columns[which].T
            gaps -= self._squares[which]
            gaps -= self._squares[nodes, None]
            spans = np.float32(self._width * self._variance)
            kernel += self._height * np.exp(np.minimum(gaps, 0) / spans)
        if (linear := self.linear) is not None:
            if others is None and len(nodes) == 1:
                kernel += linear @ linear[nodes].toarray()[0]
            else:
                kernel += (
                    (linear if others is None else linear[others]) @ linear[nodes].T
                ).T.toarray()
        return kernel

    @cached_property
    def _squares(self) -> Array:
        return row_norms(self.features.columns, squared=True)

    @cached_property
    def _variance(self) -> float:
        return float(variances(self.features.columns).sum()) or 1.0

    @cached_property
    def linear(self) -> Sparse | None:
        """Return the sparse features (m, d) whose products are part of the kernel."""
        features, graph = self.features, self.features.graph
        blocks = [] if isinstance(features.columns, np.ndarray) else [normalize(features.columns)]
        if (words := features.words()) is not None:
            blocks.append(words)
        for ids, ranks in features.weak.guesses.values():
            guessed = graph.class_shares(ids, features.weak.classes)
            blocks.append(SAME_GUESS**0.5 * guessed)
            if ranks is not None:
                blocks.append(guessed * (BY_CONFIDENCE**0.5 * (ranks[graph.first_row, None] - 0.5)))
        return sparse.hstack(blocks, "csr", np.float32) if blocks else None


def variances(columns: Array) -> Array:
    """Return each column's variance (d,), from a sample of many nodes."""
    return columns[spread(len(columns), 5000)].var(axis=0, dtype=float)
