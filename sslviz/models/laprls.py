"""This module offers Laplacian regularized least squares as a scikit-learn estimator."""

from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import linalg, sparse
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
BLOCK = 512
GRAPH_WEIGHTS = (1.0, 10.0, 0.1)
"""The setting "auto" tries these weights against 0. The first is the best bet."""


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

    def fit(self, X: Any, y: Any, *, graph: Any = None) -> Self:
        """Learn from `X` (n, d), with `y` and `graph` as for `SSLMLPClassifier.fit`."""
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
        is_auto = self.graph_weight == "auto"
        self.graph_weight_ = self._choose(given, weights) if is_auto else float(self.graph_weight)
        self.dual_coef_ = self._solve(given.rows, given.targets, weights, self.graph_weight_)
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

    def _choose(self, given: Given, weights: Sparse) -> float:
        folds = stratified_folds(given.targets, np.random.default_rng(0))
        if not folds:
            return GRAPH_WEIGHTS[0]
        targets = given.targets[np.concatenate(folds)]
        found = {
            weight: _calibrated(self._held_out(given, weights, weight, folds), targets)
            for weight in (0.0, *GRAPH_WEIGHTS)
        }
        return winner([0.0], GRAPH_WEIGHTS, found, targets)

    def _held_out(self, given: Given, weights: Sparse, weight: float, folds: list[Array]) -> Array:
        """Return f at each fold's labels, had they been hidden: Y_F - (I - H_FF)⁻¹ (Y - H Y)_F.

        The scores at the labeled rows are H Y, so one solve serves all folds.
        """
        count = len(given.rows)
        by_label = self._solve(given.rows, np.eye(count), weights, weight)
        hat = self._kernel(self.points_[given.rows]) @ by_label
        residuals = given.targets - hat @ given.targets
        misses = (np.linalg.solve(np.eye(len(f)) - hat[np.ix_(f, f)], residuals[f]) for f in folds)
        return given.targets[np.concatenate(folds)] - np.vstack(list(misses))

    def _solve(self, rows: Array, targets: Array, weights: Sparse, weight: float) -> Array:
        """Return α = ((J + c L) K + γ_A l I)⁻¹ Y, where Σ_ij w_ij (f_i - f_j)² = fᵀ L f."""
        n, count = weights.shape[0], len(rows)
        labeled = sparse.diags_array(np.bincount(rows, minlength=n).astype(float))
        left = labeled + laplacian(weights + weights.T) * (weight * count / (weights.sum() or 1.0))

        # Built in blocks and in LAPACK's order, so that only one n × n array ever exists.
        system = np.empty((n, n), order="F")
        for block in gen_batches(n, BLOCK):
            system[:, block] = left @ self._kernel(self.points_[block]).T
        system[np.diag_indices(n)] += self.ridge * count
        sources = np.zeros((n, targets.shape[1]))
        sources[rows] = targets
        factors = linalg.lu_factor(system, overwrite_a=True, check_finite=False)
        return linalg.lu_solve(factors, sources, check_finite=False)

    def _scores(self, X: Any) -> Array:
        check_is_fitted(self, "dual_coef_")
        X = read_features(self, X, reset=False)
        blocks = (self.scaling_.apply(X[block]) for block in gen_batches(X.shape[0], BLOCK))
        return np.vstack([self._kernel(block) @ self.dual_coef_ for block in blocks])

    def _kernel(self, scaled: Matrix) -> Array:
        """Return the kernel (rows, n) between `scaled` rows and the training rows."""
        return rbf_kernel(scaled, self.points_, gamma=0.5 / (self.kernel_width * ROW_LENGTH) ** 2)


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
