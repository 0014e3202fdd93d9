"""These tests compare a grown graph with one that is built from scratch on the same points."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits

from sslviz.graph import GraphSettings, build_graph, find_neighbours, growing
from tests.graphs import blobs

DIGITS = load_digits().data[:600]


@pytest.mark.parametrize(
    ("X", "distance"),
    [
        (DIGITS, "picture"),
        (np.hstack([DIGITS, DIGITS**2]), "euclidean"),
        (sparse.csr_array(DIGITS), "cosine"),
    ],
    ids=["picture", "wide", "sparse"],
)
def test_inserting_moves_no_point_and_finds_nearly_every_neighbour(X, distance, monkeypatch):
    monkeypatch.setattr(growing, "EXACT_LIMIT", 0)
    settings = GraphSettings(distance=distance)
    first = build_graph(X[:560], settings)
    grown = growing.grow_graph(first, X[np.r_[:600, 7]], settings)
    assert abs(grown.points[:560] - first.points).max() == 0
    assert grown.size == 600 and grown.node_of[-1] == 7

    exact = find_neighbours(grown.points, 10, distance, 0).indices
    found = (grown.neighbours.indices[:, :, None] == exact[:, None, :]).any(axis=1)
    assert found[560:].mean() > 0.99 and found[exact >= 560].mean() > 0.95 and found.mean() > 0.99


def test_a_new_row_gets_the_point_of_an_old_one_that_is_nearly_the_same():
    settings = GraphSettings(distance="picture")
    first = build_graph(DIGITS[:300], settings)
    grown = growing.grow_graph(first, np.vstack([DIGITS[:300], DIGITS[:5] * 1.00001]), settings)
    assert grown.points[300:] == pytest.approx(first.points[:5], abs=1e-3)


def test_old_rows_keep_their_nodes_when_other_rows_count_as_empty_now():
    X, rows = blobs(22)[0], np.arange(24)
    first = build_graph(X[:20], empty=rows[:20] < 2)
    longer, empty = np.vstack([X, X[[9, 20]]]), np.isin(rows, [0, 5, 21])
    grown = growing.grow_graph(first, longer, GraphSettings(), empty=empty)
    assert grown.node_of.tolist() == [0, *range(19), 19, 0, 8, 19]
    assert np.flatnonzero(grown.empty).tolist() == np.flatnonzero(~grown.linked).tolist() == [0]


def test_the_strangers_are_the_rows_of_a_cluster_that_was_not_there():
    X, y = blobs(400, spread=1)
    old, new = X[:300][y[:300] < 2], np.arange(300, 400)
    grown = growing.grow_graph(build_graph(old), np.vstack([old, X[new]]), GraphSettings())
    strange = np.isin(np.arange(len(old), grown.size), growing.strangers(grown, len(old)))
    assert strange[y[new] == 2].all() and strange[y[new] < 2].mean() < 0.1
