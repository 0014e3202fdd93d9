"""This module holds what the learners may know of the nodes before any answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd, row_norms

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.graph import Graph, GraphSettings
from sslviz.learners.side import Side

LARGE = 12_000
WIDEST = 2000
"""Of a table with more features than this, the learners see only the principal components."""
DIMENSIONS, MOST_ROWS = 128, 20_000
"""Texts are compared with names in so many principal components, found from so many texts."""


class Guess(NamedTuple):
    """This is one column of guesses."""

    ids: Array  # (n,) a class's ID, or -1
    ranks: Array | None = None
    """Each row's stated confidence has this rank (n,) in the column, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class WeakLabels:
    """Weak labels are what a person brings besides answers: class names, and guesses."""

    texts: Matrix | None = None  # (m, d)
    names: Mapping[int, Array] = field(default_factory=dict)
    """This maps a class ID to the vectors (wordings, d) of its name and of those merged into it."""
    guesses: Mapping[str, Guess] = field(default_factory=dict)
    key: str | None = None
    """The key is equal for equal weak labels, and None for rows with neither text nor guesses."""

    @cached_property
    def classes(self) -> Array:
        guessed = [column.ids for column in self.guesses.values()]
        ids = np.concatenate([list(self.names), *guessed]).astype(np.intp)
        return np.unique(ids[ids >= 0])

    @cached_property
    def directions(self) -> tuple[Array, Array]:
        """Return the texts (m, r) and the wordings (w, r), each about their mean, at length 1."""
        assert self.texts is not None
        texts, names = normalize(self.texts), normalize(np.vstack(list(self.names.values())))
        sample = texts[:: 1 + texts.shape[0] // MOST_ROWS]
        axes = randomized_svd(sample, DIMENSIONS, n_iter=3, random_state=0)[2].T
        reduced = texts @ axes, names @ axes
        texts, names = (normalize(each - each.mean(axis=0)).astype(np.float32) for each in reduced)
        return texts * (row_norms(self.texts) > 0)[:, None], names


@dataclass(frozen=True, eq=False)
class Features:
    """Each part is worked out when a learner first wants it."""

    graph: Graph
    """This graph owes nothing to the labels."""
    settings: GraphSettings = field(default_factory=GraphSettings)
    weak: WeakLabels = field(default_factory=WeakLabels)
    rows: Matrix | None = None
    """The graph was built from these features (n, d)."""
    words: Callable[[], Sparse | None] = lambda: None
    """This gives the nodes' words (m, terms), where the graph was built from an embedding."""
    is_table: bool = False
    """Each of the rows' features means something by itself, unlike those of an embedding."""
    side: Side | None = None
    """These columns stand beside the item, and are no part of the graph."""
    helpful: tuple[str, ...] = ()
    """The answers have shown that these of the side columns tell the class."""
    zero_shot: dict[type, Array] = field(default_factory=dict)
    """Each weak learner keeps here what it says before any answer."""
    learned_graphs: dict[bytes, Graph] = field(default_factory=dict)
    """The graph of the latest distance is kept here, by the bytes of its projection."""

    def helped_by(self, columns: tuple[str, ...]) -> "Features":
        return self if columns == self.helpful else replace(self, helpful=columns)

    def telling_columns(self, labels: Array) -> tuple[str, ...]:
        """Return the side columns that go with the `labels` (n,). Copies count once."""
        if self.side is None:
            return ()
        rows, labeled = self.graph.first_row.copy(), np.flatnonzero(labels >= 0)
        rows[self.graph.node_of[labeled]] = labeled
        rows = rows[~self.graph.empty]
        return self.side.telling(rows, labels[rows])

    @cached_property
    def beside(self) -> Array | None:
        """Return (m, s) the features of the helpful columns, as the mean of each node's rows."""
        if self.side is None or not self.helpful:
            return None
        nodes = self.graph.node_of
        shares = 1 / self.graph.counts[nodes], (nodes, np.arange(len(nodes)))
        return (sparse.csr_array(shares) @ self.side.of(self.helpful)).astype(np.float32)

    @cached_property
    def levels(self) -> Array:
        """Return (columns, m) the helpful columns' levels in each node's first row."""
        assert self.side is not None
        return self.side.levels(self.helpful, self.graph.first_row)

    @property
    def is_large(self) -> bool:
        """Tell whether a refit must do without solving the whole graph, as far as it can."""
        return self.graph.size > LARGE

    @cached_property
    def columns(self) -> Matrix:
        """Return (m, d) the points, or the table's own columns where the graph has mixed them."""
        graph, rows = self.graph, self.rows
        is_mixed = self.is_table and (
            self.settings.distance != "euclidean" or "axes" in graph.frame
        )
        if rows is None or not is_mixed or rows.shape[1] > WIDEST:
            return graph.points
        distinct = rows if graph.size == rows.shape[0] else rows[graph.first_row]
        return distinct.astype(np.float32, copy=False)

    @cached_property
    def walk(self) -> Sparse:
        """Return D⁻¹W, which takes the mean over each node's neighbours."""
        return normalize(self.graph.weights, "l1").astype(np.float32)
