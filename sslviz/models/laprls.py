"""This module offers Laplacian regularized least squares as a scikit-learn estimator."""

from collections.abc import Callable
from functools import cache, partial
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import linalg
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils import Tags, gen_batches
from sklearn.utils.validation import check_is_fitted

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.errors import InputError
from sslviz.graph import GraphSettings, build_graph
from sslviz.models.folds import stratified_folds
from sslviz.models.inputs import Given, check_number, read_features, read_graph, read_labels
from sslviz.models.scaling import ROW_LENGTH, Scaling
from sslviz.models.selection import brier, winner
from sslviz.propagation.textbook import laplacian

MOST_ROWS = 12_000
"""The dense system takes 8 n² bytes and n³ time: here, 1.2 GB."""
MOST_REMEMBERED_ROWS = 2000
"""A memo keeps the factors of a system up to this size, which take 32 MB."""
BLOCK = 512
GRAPH_WEIGHTS = (1.0, 10.0, 0.1)
"""The setting "auto" tries these weights against 0. The first is the best bet."""


class Solution(NamedTuple):
    dual: Array  # (n, K) α
    inverse: Array  # (l, l) C = (K_l A + l I)⁻¹

    def held_out(self, targets: Array, folds: list[Array]) -> Array:
        """Return f at each fold's labels, had they been hidden: Y_F - C_FF⁻¹ (C Y)_F."""
        weighted = self.inverse @ targets
        misses = [np.linalg.solve(self.inverse[np.ix_(f, f)], weighted[f]) for f in folds]
        return targets[np.concatenate(folds)] - np.vstack(misses)


class LapRLSClassifier(ClassifierMixin, BaseEstimator):
    """Fit kernel least squares that is smooth along a graph (Belkin, Niyogi and Sindhwani 2005).

        minimize (1/l) Σ_labeled ‖y_i - f_i‖² + γ_A ‖f‖² + (γ_I/n²) Σ_ij w_ij ‖f_i - f_j‖²

    It keeps every training row, and takes at most 12,000.

    Parameters
    ----------
    graph_weight : γ_I Σw / n²: the weight of the mean edge against the mean label. "auto"
        chooses it by cross-validation on the given labels, as `SSLMLPClassifier` does.
    ridge : γ_A.
    kernel_width : σ of the RBF kernel, over the root mean square length of a centred row.
    n_neighbors, metric : the graph to build if `fit` gets none; "euclidean" or "cosine".

    Attributes
    ----------
    classes_ : (K,) the classes.
    graph_weight_ : the weight that was used.
    dual_coef_ : (n, K) α, with f(x) = Σ_i α_i k(x, x_i).
    """

    def __init__(
        self,
        *,
        graph_weight: float | str = 1.0,
        ridge: float = 1e-5,
        kernel_width: float = 1.0,
        n_neighbors: int = 10,
        metric: str = "euclidean",
    ) -> None:
        self.graph_weight = graph_weight
        self.ridge = ridge
        self.kernel_width = kernel_width
        self.n_neighbors = n_neighbors
        self.metric = metric

    def fit(self, X: Any, y: Any, *, graph: Any = None, memo: dict | None = None) -> Self:
        """Learn from `X` (n, d), with `y` and `graph` as for `SSLMLPClassifier.fit`.

        Most of the work does not depend on `y`. Fits with the same `X` and `graph` share that
        work if they get the same dictionary as `memo`.
        """
        if self.graph_weight != "auto":
            check_number("graph_weight", self.graph_weight, Real, 0)
        check_number("ridge", self.ridge, Real, 1e-12)
        check_number("kernel_width", self.kernel_width, Real, 1e-12)
        settings = GraphSettings(self.n_neighbors, self.metric)
        X = read_features(self, X, reset=True)
        check_size(X.shape[0])
        given = read_labels(y, X.shape[0])
        weights = read_graph(build_graph(X, settings) if graph is None else graph, X.shape[0])

        self.scaling_ = Scaling.of(X)
        self.points_ = self.scaling_.apply(X).astype(np.float64)
        solve = partial(self._solve, given, weights, memo)
        if self.graph_weight == "auto":
            self.graph_weight_, solution = _choose(given.targets, solve)
        else:
            self.graph_weight_ = float(self.graph_weight)
            solution = solve(self.graph_weight_)
        self.dual_coef_ = solution.dual
        self.classes_ = given.classes
        return self

    def decision_function(self, X: Any) -> Array:
        """Return f(x) (n, K), or for two classes (n,) the second's lead over the first."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: Any) -> Array:
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _solve(self, given: Given, weights: Sparse, memo: dict | None, weight: float) -> Solution:
        """Solve (J K / l + M) α = Y / l, where M = c L K + γ_A I and J marks the labeled rows.

        M holds no label. With A the labeled columns of M⁻¹, α = A (K_l A + l I)⁻¹ Y, which is ridge
        regression with the kernel K_l A that the graph has deformed.
        """
        n, count = weights.shape[0], len(given.rows)
        columns = np.zeros((n, count), order="F")
        columns[given.rows, np.arange(count)] = 1
        if weight:
            factors = self._factors(weights, weight, {} if memo is None else memo)
            columns = linalg.lu_solve(factors, columns, overwrite_b=True, check_finite=False)
        else:
            columns /= self.ridge
        deformed = self._kernel(self.points_[given.rows]) @ columns
        deformed[np.diag_indices(count)] += count
        inverse = np.linalg.inv(deformed)
        return Solution(columns @ (inverse @ given.targets), inverse)

    def _factors(self, weights: Sparse, weight: float, memo: dict) -> tuple[Array, Array]:
        """Return the LU factors of M, where Σ_ij w_ij (f_i - f_j)² = fᵀ L f."""
        if (key := (weight, self.ridge, self.kernel_width)) in memo:
            return memo[key]
        n = weights.shape[0]
        left = laplacian(weights + weights.T) * (weight / (weights.sum() or 1.0))
        # Built in blocks and in LAPACK's order, so that only one n × n array is needed.
        system = np.empty((n, n), order="F")
        for block in gen_batches(n, BLOCK):
            system[:, block] = left @ self._kernel(self.points_[block]).T
        system[np.diag_indices(n)] += self.ridge
        factors = linalg.lu_factor(system, overwrite_a=True, check_finite=False)
        if n <= MOST_REMEMBERED_ROWS:
            memo[key] = factors
        return factors

    def _scores(self, X: Any) -> Array:
        check_is_fitted(self, "dual_coef_")
        X = read_features(self, X, reset=False)
        blocks = (self.scaling_.apply(X[block]) for block in gen_batches(X.shape[0], BLOCK))
        return np.vstack([self._kernel(block) @ self.dual_coef_ for block in blocks])

    def _kernel(self, scaled: Matrix) -> Array:
        """Return the kernel (rows, n) between `scaled` rows and the training rows."""
        return rbf_kernel(scaled, self.points_, gamma=0.5 / (self.kernel_width * ROW_LENGTH) ** 2)


def _choose(targets: Array, solve: Callable[[float], Solution]) -> tuple[float, Solution]:
    """Return the graph weight that cross-validation picks, and its solution."""
    folds, solved = stratified_folds(targets, np.random.default_rng(0)), cache(solve)
    if not folds:
        return GRAPH_WEIGHTS[0], solve(GRAPH_WEIGHTS[0])
    hidden = targets[np.concatenate(folds)]

    def held_out(weight: float) -> list[Array]:
        return [_calibrated(solved(weight).held_out(targets, folds), hidden)]

    best, _ = winner([0.0], GRAPH_WEIGHTS, held_out, hidden)
    return best, solved(best)


def _calibrated(scores: Array, targets: Array) -> Array:
    """Return probabilities at the temperature that suits best, since smoothing shrinks scores."""
    tried = (softmax(scores * beta, axis=1) for beta in np.geomspace(1, 64, 13))
    return min(tried, key=lambda p: brier(p, targets))


def check_size(row_count: int) -> None:
    if row_count > MOST_ROWS:
        raise InputError(
            f"LapRLS takes at most {MOST_ROWS:,} rows, and {row_count:,} would need "
            f"{8e-9 * row_count**2:,.1f} GB for its dense kernel. Use SSL-MLP, or fewer rows."
        )
