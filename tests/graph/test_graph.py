import numpy as np
import pytest
from hypothesis import given
from scipy import sparse
from scipy.spatial.distance import cdist, pdist, squareform

from sslviz.errors import InputError
from sslviz.graph import (
    GraphSettings,
    Neighbours,
    build_graph,
    find_copies,
    find_neighbours,
    nearest,
    neighbours,
)
from sslviz.graph.weights import WEIGHTS
from tests.graphs import blobs, seeds


def by_sorting(X, k, metric="euclidean"):
    distances = cdist(X, X, metric) + np.diag(np.full(len(X), np.inf))
    indices = distances.argsort(axis=1)[:, :k]
    return indices, np.take_along_axis(distances, indices, axis=1)


def symmetric_with_mean_degree_one(W):
    return (W + W.T) * len(W) / (2 * W.sum())


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
def test_neighbours_are_the_nearest(distance, form):
    X = np.random.default_rng(0).random((60, 8))
    graph = build_graph(form(X), GraphSettings(5, distance))
    assert np.array_equal(graph.neighbours.indices, by_sorting(X, 5, distance)[0])


@given(seeds)
def test_the_default_weights_follow_their_formula(seed):
    X = np.random.default_rng(seed).normal(size=(30, 3))
    indices, distances = by_sorting(X, 6)
    circles = [{row, *near} for row, near in enumerate(indices)]
    W = np.zeros((30, 30))
    for i in range(30):
        for j, distance in zip(indices[i], distances[i], strict=True):
            W[i, j] = np.exp(-4 * (distance / distances[i, -1]) ** 2) * len(circles[i] & circles[j])
    built = build_graph(X, GraphSettings(6)).weights.toarray()
    assert np.allclose(built, symmetric_with_mean_degree_one(W), atol=1e-5)


def test_the_papers_weights_follow_their_formula():
    X = np.random.default_rng(0).normal(size=(30, 3))
    indices, distances = by_sorting(X, 6)
    sigma = distances[:, 4].mean() / 3
    W = np.zeros((30, 30))
    np.put_along_axis(W, indices, np.exp(-(distances**2) / (2 * sigma**2)), axis=1)
    built = build_graph(X, GraphSettings(6, weights="rbf")).weights.toarray()
    assert np.allclose(built, symmetric_with_mean_degree_one(W), atol=1e-4)


@pytest.mark.parametrize(("scale", "shift"), [(1e-25, 0), (1e25, 0), (1, 1e9)])
def test_the_unit_and_the_origin_do_not_matter(scale, shift):
    X, _ = blobs(50)
    moved = build_graph(X * scale + shift).weights
    assert np.allclose(moved.toarray(), build_graph(X).weights.toarray(), atol=1e-4)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_identical_rows_are_one_node(form):
    graph = build_graph(form([[1.0, 0.0], [2.0, 2.0], [1.0, -0.0], [3.0, 1.0], [1.0, 0.0]]))
    assert graph.node_of.tolist() == [0, 1, 0, 2, 0]
    assert graph.counts.tolist() == [3, 1, 1]


@given(seeds)
def test_rows_share_a_node_only_if_they_are_equal_or_both_empty(seed):
    """Rows that hold the same values in another order have the same checksum."""
    rng = np.random.default_rng(seed)
    X = rng.choice([-0.0, 0.0, 1.0, 2.5], (40, 3)).astype(rng.choice(["f4", "f8"]), order="F")
    empty = rng.random(40) < rng.choice([0, 0.2, 1])
    keys = [None if is_empty else tuple(row) for row, is_empty in zip(X, empty, strict=True)]
    distinct = list(dict.fromkeys(keys))
    for copies in (find_copies(each, empty) for each in (X, sparse.csr_array(X))):
        assert copies.node_of.tolist() == [distinct.index(key) for key in keys]
        assert copies.empty.tolist() == [key is None for key in distinct]


@given(seeds)
def test_a_point_keeps_the_nearest_of_those_it_found_and_those_that_found_it(seed):
    rng = np.random.default_rng(seed)
    gaps = squareform(pdist(rng.normal(size=(20, 2)))) + np.diag(np.full(20, np.inf))

    def lists(allowed):
        indices = np.where(allowed, gaps, np.inf).argsort(axis=1)[:, :4]
        return Neighbours(indices, np.take_along_axis(gaps, indices, axis=1))

    found = lists(rng.permuted(np.tile(np.arange(20) < 6, (20, 1)), axis=1))
    met = np.zeros((20, 20), bool)
    np.put_along_axis(met, found.indices, True, axis=1)
    found.consider(found)
    assert np.array_equal(found, lists(met | met.T))


def test_under_cosine_rows_with_nothing_in_common_have_no_edge():
    X = sparse.csr_array([[1.0, 1, 0], [1, 2, 0], [0, 0, 1], [0, 0, 0]])
    W = build_graph(X, GraphSettings(distance="cosine")).weights.toarray()
    assert np.argwhere(W).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(("recall", "least"), [(neighbours.RECALL, 0.95), (0.995, 0.99)])
@pytest.mark.parametrize("spread", [2, 50])
def test_the_approximate_search_finds_nearly_every_neighbour(spread, recall, least, monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_LIMIT", 100)
    X = blobs(4000, classes=12, spread=spread, features=16)[0].astype(np.float32)
    found = find_neighbours(X, 10, "euclidean", seed=0, recall=recall)
    exact = nearest(X, X, 11).indices[:, 1:]
    assert (found.indices[:, :, None] == exact[:, None]).any(axis=2).mean() >= least
    true_distances = np.linalg.norm(X[found.indices] - X[:, None], axis=2)
    assert np.allclose(found.distances, true_distances, rtol=1e-4)


@pytest.mark.parametrize("k", [1, 40])
def test_so_it_does_for_strangers_among_tight_clusters_and_outliers(k, monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_LIMIT", 100)
    rng = np.random.default_rng(0)
    X = 100 * rng.normal(size=(40, 9))[rng.integers(40, size=6000)] + rng.normal(size=(6000, 9))
    X[::100] *= 3
    points, queries = np.split(X.astype(np.float32), [4000])
    found = neighbours.nearly_nearest(points, queries, k)
    exact = nearest(points, queries, k).indices
    assert (found.indices[:, :, None] == exact[:, None]).any(axis=2).mean() >= 0.95
    true_distances = np.linalg.norm(points[found.indices] - queries[:, None], axis=2)
    assert np.allclose(found.distances, true_distances, rtol=1e-3)
    assert all(len(set(row)) == k for row in found.indices.tolist())


def test_reducing_wide_data_keeps_most_neighbours():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 12)) @ rng.normal(size=(12, 300)) + rng.normal(size=(400, 300))
    found, exact = build_graph(X).neighbours.indices, by_sorting(X, 10)[0]
    assert (found[:, :, None] == exact[:, None]).any(axis=2).mean() >= 0.9


@pytest.mark.parametrize("X", [[[np.nan, 1.0]], [], [1, 2, 3], [["a"], ["b"]]])
def test_features_that_are_no_table_of_numbers_are_refused(X):
    with pytest.raises(InputError, match="one row per item"):
        build_graph(X)


def test_the_weights_are_computed_once_and_only_when_they_are_used(monkeypatch):
    calls = []
    monkeypatch.setitem(WEIGHTS, "shared", lambda found: calls.append(found) or len(calls))
    graph = build_graph(np.arange(20.0)[:, None])
    assert not calls
    assert graph.weights == graph.weights == 1
