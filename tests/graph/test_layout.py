from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import brentq
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from sslviz.data.samples import load_sample
from sslviz.graph import GraphSettings, build_graph, layout, umap_numpy, umap_process
from sslviz.progress import Cancelled
from tests.graphs import blob_graph, blobs


def test_the_first_map_is_pca():
    graph, _ = blob_graph(100)
    expected = PCA(2).fit_transform(graph.points)
    assert np.allclose(pdist(layout.pca_layout(graph)), pdist(expected), atol=1e-4)


@pytest.mark.parametrize("X", [[[1.0]], [[1.0], [2.0], [4.0]], sparse.eye_array(20)])
def test_too_little_for_umap_still_has_a_finite_map(X):
    distance = "cosine" if sparse.issparse(X) else "euclidean"
    graph = build_graph(X, GraphSettings(distance=distance))
    placed = layout.umap_layout(graph)
    assert placed.shape == (graph.size, 2)
    assert np.isfinite(placed).all()


@pytest.mark.parametrize("most_for_numpy", [100, 0], ids=["numpy", "umap-learn"])
def test_umap_keeps_clusters_together_and_places_a_row_with_no_edge(monkeypatch, most_for_numpy):
    monkeypatch.setattr(layout, "MOST_FOR_NUMPY", most_for_numpy)
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # So few rows take less time than compiling.
    X, y = blobs(60, classes=4, spread=1, features=10)
    graph = build_graph(np.vstack([X, np.zeros(10)]), GraphSettings(distance="cosine"))
    placed = layout.umap_layout(graph)
    assert np.isfinite(placed).all()
    assert KNeighborsClassifier(1).fit(placed[:20], y[:20]).score(placed[20:60], y[20:]) == 1


def test_memberships_are_those_of_the_paper():
    graph, _ = blob_graph(40)
    directed = np.zeros((40, 40))
    for node, (others, distances) in enumerate(zip(*graph.neighbours, strict=True)):
        beyond = distances.astype(float) - distances.min()
        sigma = brentq(lambda s, d: np.exp(-d / s).sum() - np.log2(11), 1e-9, 9, args=(beyond,))
        directed[node, others] = np.exp(-beyond / sigma)
    expected = 1 - (1 - directed) * (1 - directed.T)
    assert np.allclose(umap_numpy.memberships(graph.neighbours).toarray(), expected, atol=1e-4)


def test_the_digits_keep_as_many_neighbours_as_in_the_map_that_umap_learn_made():
    digits = load_sample("digits")
    graph = build_graph(digits.features, GraphSettings(distance=digits.labeling_distance))

    def kept(placed):
        near = NearestNeighbors(n_neighbors=10).fit(placed).kneighbors(return_distance=False)
        return (near[:, :, None] == graph.neighbours.indices[:, None]).any(axis=2).mean()

    assert kept(layout.umap_layout(graph)) > kept(digits.layout[graph.first_row]) - 0.01


def test_a_graph_too_large_for_umap_is_placed_around_a_sample(monkeypatch):
    monkeypatch.setattr(layout, "MOST_FOR_UMAP", 100)
    graph, y = blob_graph(600, spread=0.5)
    placed = layout.umap_layout(graph)
    assert KNeighborsClassifier(1).fit(placed[:50], y[:50]).score(placed, y) == 1


@pytest.mark.parametrize("most_for_numpy", [100, 0], ids=["numpy", "umap-learn"])
def test_umap_can_be_stopped(monkeypatch, most_for_numpy):
    def stop(share, doing):
        raise Cancelled

    monkeypatch.setattr(layout, "MOST_FOR_NUMPY", most_for_numpy)
    with pytest.raises(Cancelled):
        layout.umap_layout(blob_graph(50)[0], progress=stop)


def test_a_subprocess_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(layout, "MOST_FOR_NUMPY", 0)
    monkeypatch.setattr(layout, "LONGEST_WAIT", 0)
    with pytest.raises(RuntimeError, match="UMAP was stopped"):
        layout.umap_layout(blob_graph(50)[0])


def test_the_subprocess_ends_once_its_file_is_no_longer_touched(monkeypatch):
    times, exits = [1, 2, 3, 3, 4], []
    file = SimpleNamespace(stat=lambda: SimpleNamespace(st_mtime_ns=times.pop(0)))
    monkeypatch.setattr(umap_process, "PULSE", 0)
    monkeypatch.setattr(umap_process.os, "_exit", exits.append)
    umap_process.end_with_parent(file)
    assert (times, exits) == ([4], [1])
