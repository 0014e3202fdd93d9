"""This module names the array types that packages share, and converts arrays to and from bytes."""

import io
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = sparse.csr_array
Matrix: TypeAlias = Array | Sparse


def stacked(top: Matrix, bottom: Matrix) -> Matrix:
    dense = isinstance(top, np.ndarray)
    return np.vstack([top, bottom]) if dense else sparse.vstack([top, bottom], "csr")


def to_bytes(arrays: Mapping[str, Array]) -> bytes:
    """Return the named arrays as an uncompressed `.npz`, without pickle."""
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def from_bytes(stored: bytes) -> dict[str, Array]:
    with np.load(io.BytesIO(stored), allow_pickle=False) as arrays:
        return dict(arrays)
