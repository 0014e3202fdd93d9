"""The search by faiss in a process of its own."""

import sys

import numpy as np
import pytest

from sslviz.graph import apart, approximate, neighbours
from sslviz.progress import Cancelled, silent

X = np.random.default_rng(0).normal(size=(1500, 16)).astype(np.float32)


def test_beside_torch_the_same_neighbours_are_found_without_loading_faiss(monkeypatch):
    expected = approximate.search_cells(X, X, 5, 0, silent, neighbours.RECALL)
    monkeypatch.setattr(neighbours, "EXACT_LIMIT", 100)
    monkeypatch.setattr(neighbours, "FEW_QUERIES", 100)
    monkeypatch.setitem(sys.modules, "torch", sys.modules.get("torch", np))
    for name in ("faiss", approximate.__name__):
        monkeypatch.setitem(sys.modules, name, None)
    shares = []
    found = neighbours.nearly_nearest(X, X, 5, progress=lambda share, _: shares.append(share))
    np.testing.assert_array_equal(found.indices, expected.indices)
    assert shares[-1] == 1


def test_it_can_be_cancelled():
    def cancel(share, doing):
        raise Cancelled

    with pytest.raises(Cancelled):
        apart.search_cells_apart(X, X, 5, 0, cancel, 0.95)


def test_a_failure_comes_with_its_cause():
    with pytest.raises(RuntimeError, match="could not be broadcast"):
        apart.search_cells_apart(X, X[:, :3], 5, 0, silent, 0.95)
