"""This module ranks the rows for a search that must miss few rows of one class.

A row's score joins two opinions, each in standard deviations over all rows. One is a kernel ridge
regression of the hits (+1) against the misses (-1), with both weighted equally. The misses were
all read for being like the hits, so alone it drifts away from their topic. The other holds it
there: how much more a row is like the hits than like the whole file.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from sslviz.arrays import Array, Matrix
from sslviz.data import Dataset
from sslviz.features.words import Words, fit_words
from sslviz.graph import Graph
from sslviz.learners import Features
from sslviz.learners.kernel_ridge import solve_ridge
from sslviz.learners.scores import Beliefs, top_two
from sslviz.progress import silent
from sslviz.table.cells import spread, trimmed
from sslviz.table.table import Table

# `benchmarks/finding.py` names the tasks on which these were chosen, and those kept out.
RIDGE = 3.0
INTERCEPT = 10.0
"""The intercept has this prior variance, which leaves it nearly free."""
TOPIC = 0.7
"""The second opinion has this weight against the first."""
DENSE = 4.0
"""An embedding or a table's numbers have this weight against words."""
SHORT = 1 / 3
"""Short columns have this share of the words' weight on their own."""
DESCRIPTION = 2.0
"""A description weighs as much as both opinions once there are this many hits."""

MOST_EXAMPLES = 400
"""So many hits are used, and as many misses, or fewer where they would pass `MOST_CELLS`."""
MOST_CELLS = 100_000_000
MOST_WORDED = 20_000
"""With more rows than this, only the features that the data set has already are compared."""
BACKGROUND = 200
SIDE = 0.1
"""Side columns that the answers have shown to help have this share."""


@dataclass(frozen=True, eq=False)
class RowKernel:
    """A kernel compares rows by cosine if sparse, or else by exp(-distance / median distance)."""

    points: Matrix  # (n, d)
    share: float = 1.0
    encode: Callable[[list[str]], Matrix | None] = lambda texts: None
    """This makes points of texts, if it can."""

    def likeness(self, others: Matrix) -> Array:
        """Return the mean likeness (n,) of each row to the `others` (k, d)."""
        if sparse.issparse(self.points):
            direction = normalize(others).mean(axis=0).astype(np.float32)
            return self.share * (self.points @ direction) / np.sqrt(self._squares.clip(1e-12))
        each = (np.exp(-self._distances(other) / self._scale) for other in others)
        return np.asarray(self.share * DENSE * sum(each, np.float32(0)) / len(others))

    def _distances(self, point: Array) -> Array:
        squares = self._squares - 2 * safe_sparse_dot(self.points, point) + point @ point
        return np.sqrt(squares.clip(0))

    @cached_property
    def _squares(self) -> Array:
        return row_norms(self.points, squared=True)

    @cached_property
    def _scale(self) -> float:
        some = self.points[spread(len(self.points), 20)]
        distances = np.concatenate([self._distances(point) for point in some])
        apart = distances[distances > 0.01 * distances.mean()]
        return float(np.median(apart)) if len(apart) else 1.0


def views_of(graph: Graph, dataset: Dataset | None = None) -> list[RowKernel]:
    """Return kernels on the graph's points or, for texts, on their features and their words.

    Text columns are compared joined, and all but the longest also alone, so that a title is not
    drowned in its abstract.
    """
    if dataset is None or (block := dataset.pipeline.text_block) is None:
        return [RowKernel(graph.points[graph.node_of])]
    if len(dataset) > MOST_WORDED:
        return [RowKernel(dataset.features, 1.0, dataset.encode_texts)]
    table, columns = dataset.clean_table, list(block[0].columns)
    *short, _ = sorted(columns, key=lambda name: trimmed(table.column(name)).str.len().sum())
    joined = (columns, 1 - SHORT if short else 1.0)
    apart = [([name], SHORT / len(short)) for name in short]
    views = [_words(table, *each) for each in apart]
    if isinstance(block[0], Words):
        return [*views, RowKernel(dataset.features, joined[1], dataset.encode_texts)]
    return [*views, _words(table, *joined), RowKernel(dataset.features, 1.0, dataset.encode_texts)]


def side_views(features: Features) -> list[RowKernel]:
    """Return a kernel on the side columns that have been shown to help, if any have."""
    beside = features.beside
    return [] if beside is None else [RowKernel(beside[features.graph.node_of], SIDE)]


def _words(table: Table, columns: list[str], share: float) -> RowKernel:
    encoder, features, _ = fit_words(table, columns, silent)
    assert isinstance(encoder, Words)
    return RowKernel(features, share, encoder.encode_texts)


class Ranker:
    """A ranker's scores depend only on its arguments. It caches the examples' likenesses."""

    def __init__(self, views: list[RowKernel]) -> None:
        self._views = [view for view in views if view.points.shape[1]]
        self._size = views[0].points.shape[0]
        self._most = int(np.clip(MOST_CELLS // (2 * self._size), 25, MOST_EXAMPLES))
        self._priority = np.random.default_rng(0).permutation(self._size)
        self._columns: dict[int, Array] = {}
        self._descriptions: dict[str, Array | None] = {"": None}

    def scores(self, hits: Array, misses: Array, description: str = "") -> Array | None:
        """Return scores (n,), higher for likelier hits, or None without a hit or a description."""
        described = self._described(description)
        if not len(hits):
            return described
        examples = [self._examples(hits), self._examples(misses)]
        self._columns = {row: self._column(row) for row in np.concatenate(examples).tolist()}
        mean = sum(self._columns[row] for row in examples[0].tolist()) / len(examples[0])
        scores = TOPIC * _standard(mean - self._background)
        if len(misses):
            scores += _standard(self._regression(*map(len, examples)))
        if described is not None:
            scores += (1 + TOPIC) * DESCRIPTION / len(hits) * described
        return scores

    def _regression(self, hits: int, misses: int) -> Array:
        """Return K_·L (K_LL + λ / w)⁻¹ y, with the hits first among the examples L."""
        rows, columns = np.array(list(self._columns)), self._columns.values()
        weights = np.repeat([len(rows) / (2 * hits), len(rows) / (2 * misses)], [hits, misses])
        K = np.array([column[rows] for column in columns], float) + INTERCEPT
        signs = np.repeat([1.0, -1.0], [hits, misses])
        factors = solve_ridge(K, RIDGE / weights, signs)
        scores = np.zeros(self._size, np.float32)
        for factor, column in zip(factors.astype(np.float32), columns, strict=True):
            scores += factor * column
        return scores

    def _examples(self, rows: Array) -> Array:
        """Return the rows, or a random sample of too many that changes little as more come."""
        return rows[np.argsort(self._priority[rows])[: self._most]]

    def _column(self, row: int) -> Array:
        known = self._columns.get(row)
        return self._likeness(np.array([row])) if known is None else known

    def _likeness(self, rows: Array) -> Array:
        views = [view.likeness(view.points[rows]) for view in self._views]
        return np.asarray(np.sum(views, 0, np.float32))

    @cached_property
    def _background(self) -> Array:
        return self._likeness(self._priority[:BACKGROUND])

    def _described(self, description: str) -> Array | None:
        if description not in self._descriptions:
            points = [(view, view.encode([description])) for view in self._views]
            each = [view.likeness(point) for view, point in points if point is not None]
            scores = _standard(np.sum(each, 0)) if each else None
            self._descriptions[description] = scores if np.any(scores) else None
        return self._descriptions[description]


def in_order_of(beliefs: Beliefs, id: int, scores: Array, free: Array) -> Beliefs:
    """Deal the class's probabilities among the `free` nodes (m,) again, in the order of `scores`.

    The learners are calibrated, and so know how many hits to expect. The ranking knows better
    where they are. The other classes keep their proportions.
    """
    nodes = np.flatnonzero(free & (beliefs.best >= 0))
    if id not in beliefs.classes or len(beliefs.classes) < 2 or not len(nodes):
        return beliefs
    nodes = nodes[np.argsort(scores[nodes], kind="stable")]
    place, chances = np.searchsorted(beliefs.classes, id), beliefs.probabilities[:, nodes]
    dealt, chances[place] = np.sort(chances[place]), 0
    chances *= (1 - dealt) / chances.sum(axis=0)
    chances[place] = dealt
    parts = beliefs.probabilities, beliefs.best, beliefs.confidence, beliefs.leaders, beliefs.margin
    probabilities, best, confidence, leaders, margin = (part.copy() for part in parts)
    probabilities[:, nodes], confidence[nodes] = chances, chances.max(axis=0)
    leaders[:, nodes], margin[nodes] = top_two(chances)
    best[nodes] = beliefs.classes[leaders[0, nodes]]
    changed = probabilities, best, confidence, leaders, margin
    return Beliefs(beliefs.classes, *changed, beliefs.reach, beliefs.converged)


def _standard(scores: Array) -> Array:
    return (scores - scores.mean()) / (scores.std() or 1.0)
