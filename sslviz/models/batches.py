"""This module cuts the training data into full batches or unbiased minibatches."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.models.objective import AllEdges, Batch, SampledEdges
from sslviz.models.outputs import SOFTMAX, Output


@dataclass(frozen=True)
class Problem:
    """A problem is the data that a network learns from."""

    features: Matrix
    """The features (n, d) are centred and scaled."""
    labeled: Array
    """These rows (l,) have targets."""
    targets: Array
    """The targets have a row for each of those, which is laid out as the `output` lays out p."""
    graph: Sparse | None = None
    """These edge weights (n, n) may have any scale, and may be directed."""
    output: Output = SOFTMAX

    @property
    def logit_count(self) -> int:
        return self.targets.shape[1] // self.output.columns_per_logit

    def labeled_only(self) -> "Problem":
        """Return the problem without its graph and its unlabeled rows."""
        count = len(self.labeled)
        everything = np.array_equal(self.labeled, np.arange(self.features.shape[0]))
        features = self.features if everything else self.features[self.labeled]
        return Problem(features, np.arange(count), self.targets, None, self.output)


class FullBatches:
    """A full batch has every row and every edge, so an epoch is one step."""

    per_epoch = 1

    def __init__(self, problem: Problem) -> None:
        features, graph = problem.features, problem.graph
        n, dtype = features.shape[0], features.dtype
        edges = None
        if graph is not None and graph.sum() > 0:
            edges = AllEdges((graph / graph.sum()).astype(dtype))
        shares = np.full((n, 1), 1 / n, dtype)
        targets = np.asfortranarray(problem.targets, dtype)
        labeled = slice(n) if np.array_equal(problem.labeled, np.arange(n)) else problem.labeled
        self.batch = Batch(features, labeled, targets, shares, edges, len(targets))

    def epoch(self, rng: np.random.Generator) -> Iterator[Batch]:
        yield self.batch


class Minibatches:
    """A minibatch has about `size` rows, each with one neighbour. n / size steps visit all.

    Labeled rows fill at least a quarter of each batch, however few they are, and every row is
    weighted by the share of its kind that it stands for. Row i draws neighbour j with probability
    w_ij / Σ_j w_ij and gives that edge the weight Σ_j w_ij. So the gradient is unbiased.
    """

    def __init__(self, problem: Problem, size: int, per_epoch: int) -> None:
        self.problem = problem
        n, count = problem.features.shape[0], len(problem.labeled)
        is_labeled = np.zeros(n, bool)
        is_labeled[problem.labeled] = True
        self.unlabeled = np.flatnonzero(~is_labeled)
        self.per_epoch = per_epoch
        parts = math.ceil(n / size)
        self.labeled_size = max(math.ceil(count / parts), min(count, size // 4))
        self.unlabeled_size = math.ceil((n - count) / parts)
        sizes = [self.labeled_size, self.unlabeled_size]
        shares = np.divide([count, n - count], np.maximum(sizes, 1) * n)
        self.shares = np.repeat(shares, sizes)[:, None].astype(problem.features.dtype)
        graph = problem.graph
        self.walk = _RandomWalk(graph) if graph is not None and graph.sum() > 0 else None

    def epoch(self, rng: np.random.Generator) -> Iterator[Batch]:
        problem, dtype = self.problem, self.shares.dtype
        labels = _shuffled(len(problem.labeled), (self.per_epoch, self.labeled_size), rng)
        others = _shuffled(len(self.unlabeled), (self.per_epoch, self.unlabeled_size), rng)
        rows = np.hstack([problem.labeled[labels], self.unlabeled[others]])
        if self.walk:
            weights = (self.walk.relative_degree[rows, None] * self.shares).astype(dtype)
            rows = np.hstack([rows, self.walk.step(rng)[rows]])
        for step in range(self.per_epoch):
            yield Batch(
                _take(problem.features, rows[step]),
                slice(self.labeled_size),
                np.asfortranarray(_take(problem.targets, labels[step]), dtype),
                self.shares,
                SampledEdges(weights[step]) if self.walk else None,
                len(problem.labeled),
            )


class _RandomWalk:
    """This takes one step of the graph's random walk from every row at once."""

    def __init__(self, graph: Sparse) -> None:
        self.graph = graph
        self.running = np.cumsum(graph.data, dtype=np.float64)
        self.bounds = np.concatenate([[0], self.running])[graph.indptr]
        self.degree = np.diff(self.bounds)
        self.relative_degree = self.degree / self.degree.mean()

    def step(self, rng: np.random.Generator) -> Array:
        """Draw a neighbour (n,) for each row. A row with no edge gets any row, at weight 0."""
        draws = self.bounds[:-1] + self.degree * rng.random(len(self.degree))
        edges = np.searchsorted(self.running, draws, side="right")
        return self.graph.indices[np.minimum(edges, self.graph.indptr[1:] - 1)]


def _take(matrix: Matrix, rows: Array) -> Any:
    """Return `matrix[rows]`, which `take` gives in a third of the time."""
    return matrix.take(rows, axis=0) if isinstance(matrix, np.ndarray) else matrix[rows]


def _shuffled(count: int, shape: tuple[int, int], rng: np.random.Generator) -> Array:
    """Return 0 to count - 1 in a random order, repeated until they fill `shape`."""
    return np.resize(rng.permutation(count), shape)
