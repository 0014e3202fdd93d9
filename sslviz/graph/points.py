"""This module turns the caller's features into the points whose distances make the graph."""

import hashlib
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from sklearn.utils import check_array, gen_batches

from sslviz.arrays import Array, Matrix
from sslviz.errors import InputError
from sslviz.features.pixels import distance_for, picture_shape_of
from sslviz.graph.pictures import Frame, describe_pictures

WIDE = 100
"""Dense features with more columns than this are reduced to `COMPONENTS` by PCA."""
COMPONENTS = 50
PCA_SAMPLE = 10_000


class Copies(NamedTuple):
    """Identical rows share one node. Nodes are numbered in the order of their first rows."""

    node_of: Array  # (n,)
    first_row: Array  # (m,)
    counts: Array  # (m,)
    empty: Array  # (m,) true for the one node of the rows that hold nothing, if there are any


def as_features(X: Any) -> Matrix:
    """Return `X` as a finite array or CSR matrix of floats with one row per item."""
    try:
        X = check_array(X, accept_sparse="csr", dtype=[np.float32, np.float64], input_name="X")
    except (TypeError, ValueError) as error:
        raise InputError(f"X must hold finite numbers, one row per item: {error}") from error
    if sparse.issparse(X):
        X = sparse.csr_array(X, copy=True)
        X.sum_duplicates()
        X.eliminate_zeros()
    return X


def usual_distance(X: Matrix) -> str:
    if not isinstance(X, np.ndarray):
        return "cosine"
    return distance_for(picture_shape_of(X), "euclidean")


def find_copies(X: Matrix, empty: Array | None = None) -> Copies:
    """Group identical rows. An `empty` row is no copy of a full one that it was filled to match."""
    empty = np.zeros(X.shape[0], bool) if empty is None else empty
    first = np.arange(X.shape[0])
    first[empty] = empty.argmax()
    rows = np.flatnonzero(~empty)
    if isinstance(X, np.ndarray):
        rows = rows[pd.Index(_checksums(X)[rows]).duplicated(keep=False)]
        contents = ((X[row] + 0.0).tobytes() for row in rows)  # Adding zero turns -0.0 into 0.0.
    else:
        spans = map(slice, X.indptr[rows], X.indptr[rows + 1])
        contents = (X.indices[span].tobytes() + X.data[span].tobytes() for span in spans)
    seen: dict[bytes, int] = {}
    pairs = zip(contents, rows.tolist(), strict=True)
    first[rows] = [seen.setdefault(hashlib.sha256(content).digest(), row) for content, row in pairs]
    first_row, node_of, counts = np.unique(first, return_inverse=True, return_counts=True)
    return Copies(node_of, first_row, counts, empty[first_row])


def _checksums(X: Array) -> Array:
    """Return numbers (n,) that are equal for equal rows, and differ for most other rows."""
    blocks = (X[block] + 0.0 for block in gen_batches(len(X), 4096))
    return np.concatenate([each.view(f"u{each.itemsize}").sum(axis=1) for each in blocks])


def to_points(X: Matrix, distance: str, frame: Frame, seed: int) -> Matrix:
    """Return a float32 point for each row, so that Euclidean distance is the distance asked for."""
    if distance == "cosine":
        return normalize(X).astype(np.float32)
    is_fitted = bool(frame)
    if distance == "picture":
        X = describe_pictures(X, frame)
    if not isinstance(X, np.ndarray):
        return X.astype(np.float32)
    if not is_fitted and X.shape[1] > WIDE and len(X) > COMPONENTS:
        sample = np.random.default_rng(seed).permutation(len(X))[:PCA_SAMPLE]
        pca = PCA(COMPONENTS, random_state=seed).fit(X[np.sort(sample)])
        frame.update(mean=pca.mean_, axes=pca.components_)
    if "axes" in frame:
        blocks = gen_batches(len(X), 4096)
        X = np.vstack([(X[block] - frame["mean"]) @ frame["axes"].T for block in blocks])
    # Weights ignore position and scale. Single precision does not, so take both out.
    X = X - frame.setdefault("centre", X.mean(axis=0, dtype=np.float64).astype(X.dtype))
    return (X / frame.setdefault("scale", np.abs(X).max() or 1.0)).astype(np.float32, copy=False)
