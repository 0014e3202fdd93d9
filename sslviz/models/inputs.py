"""This module checks the arguments of an estimator's `fit`, and converts them to arrays."""

import warnings
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.errors import InputError
from sslviz.graph import Graph

UNLABELED = -1
FLOATS = (np.float64, np.float32)


class Given(NamedTuple):
    """These are the labels that a model may learn from."""

    classes: Array  # (K,)
    rows: Array  # (l,)
    targets: Array  # (l, K), each row a distribution, or (l, 2K) for tags


def check_number(name: str, value: Any, kind: type, least: float) -> Any:
    """Return `value` if it is a finite number of that `kind`, and no less than `least`."""
    number: Any = value
    if not isinstance(value, kind) or not least <= number < np.inf:
        what = "a whole number" if kind is Integral else "a number"
        raise InputError(f"{name} is {value!r}. Use {what} of at least {least}.")
    return value


def read_features(estimator: BaseEstimator, X: Any, *, reset: bool) -> Matrix:
    """Return `X` as finite floats. Note its columns if `reset`, and otherwise check them."""
    X = validate_data(estimator, X, reset=reset, accept_sparse="csr", dtype=FLOATS)
    return sparse.csr_array(X) if sparse.issparse(X) else X


def read_labels(y: Any, row_count: int) -> Given:
    """Read classes (n,) with -1 or blanks, or distributions (n, K) with rows of zeros."""
    if y is None:
        raise InputError("Training requires y to be passed, but the target y is None.")
    # As objects, a list of names and -1 does not turn its -1 into text.
    array = np.asarray(y)
    if array.dtype.kind in "US":
        array = np.asarray(y, object)
    if array.shape[:1] != (row_count,):
        raise InputError(
            f"X has {row_count} rows and y has shape {array.shape}. Give each a label."
        )
    given = _soft(array) if array.ndim == 2 and array.shape[1] > 1 else _hard(array)
    if not len(given.rows):
        raise InputError("No row has a label. Label a few rows of each class.")
    return given


def read_tag_labels(y: Any, row_count: int) -> Given:
    """Read (n, K) the chance that each tag applies, with -1 or NaN where that is unknown."""
    if np.ndim(y) != 2 or len(y) != row_count:
        raise InputError(
            f"X has {row_count} rows and y has shape {np.shape(y)}. With a sigmoid output, y needs "
            "a row for each, and a column for each tag."
        )
    y = check_array(y, dtype=np.float32, ensure_all_finite="allow-nan", input_name="y")
    known = ~np.isnan(y) & (y != UNLABELED)
    if np.any(known & ((y < 0) | (y > 1))):
        raise InputError("Each entry of y must be from 0 to 1, or else -1 or NaN if it is unknown.")
    if not len(rows := np.flatnonzero(known.any(axis=1))):
        raise InputError("No row has a label. Label a few rows with each tag and without it.")
    targets = np.hstack([np.where(known, each, 0)[rows] for each in (y, 1 - y)])
    return Given(np.arange(y.shape[1]), rows, targets)


def _hard(y: Array) -> Given:
    y = column_or_1d(y, warn=True)
    blank = pd.isna(y)
    y = np.where(blank, UNLABELED, y) if blank.any() else y
    known = y != UNLABELED
    if y.dtype == object:
        known &= y != str(UNLABELED)
    if not (known | blank).all() and known.any() and np.all(y[known] == 1):
        # One class is nothing to learn from, so this can only be the other common use of -1.
        warnings.warn("y holds only -1 and 1, so -1 is read as a class.", stacklevel=4)
        known = ~blank
    # Numbers that stood beside None are objects, which scikit-learn takes for no kind of class.
    names = pd.Series(y[known]).infer_objects().to_numpy() if y.dtype == object else y[known]
    if len(names):
        check_array(names, ensure_2d=False, dtype=None, input_name="y")
        # Repeating the labels stops a warning that y, with one label a class, is not classes.
        check_classification_targets(np.tile(names, 3))
    classes, positions = np.unique(names, return_inverse=True)
    return Given(classes, np.flatnonzero(known), np.eye(len(classes), dtype=np.float32)[positions])


def _soft(y: Array) -> Given:
    y = check_array(y, input_name="y")
    rows = np.flatnonzero(y.any(axis=1))
    if y.min() < 0 or not np.allclose(y[rows].sum(axis=1), 1, atol=1e-3):
        raise InputError(
            "Each row of y must be probabilities that sum to 1, or zeros if unlabeled."
        )
    targets = y[rows] / y[rows].sum(axis=1, keepdims=True)
    return Given(np.arange(y.shape[1]), rows, targets.astype(np.float32))


def read_graph(graph: Any, row_count: int) -> Sparse:
    """Return edge weights (n, n) between rows, from a matrix or a `Graph` of the same rows."""
    if isinstance(graph, Graph):
        # Each copy of a row has the edges of its node, which end at the neighbours' first rows.
        edges, n = graph.weights[graph.node_of], len(graph.node_of)
        graph = sparse.csr_array((edges.data, graph.first_row[edges.indices], edges.indptr), (n, n))
    weights = sparse.csr_array(check_array(graph, accept_sparse="csr", input_name="graph"))
    if weights.shape != (row_count, row_count):
        raise InputError(
            f"The graph has shape {weights.shape}. It needs a row and a column for each of the "
            f"{row_count} rows of X."
        )
    if weights.data.min(initial=0) < 0:
        raise InputError(f"The graph has an edge of weight {weights.data.min()}. Use 0 or more.")
    return weights
