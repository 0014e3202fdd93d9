import numpy as np
from scipy import sparse
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import normalize

from sslviz.graph import find_neighbours, postings


def words(rows, topics=30):
    """Each text draws words of its own topic, and a few that all texts use."""
    rng = np.random.default_rng(0)
    own = 20 + 40 * (np.arange(rows) % topics)[:, None] + rng.integers(40, size=(rows, 12))
    terms = np.c_[own, rng.integers(20, size=(rows, 6))]
    weights = rng.uniform(0.5, 1, terms.shape) * np.where(terms < 20, 0.4, 1)
    X = sparse.csr_array((weights.ravel(), (np.repeat(np.arange(rows), 18), terms.ravel())))
    return normalize(X).astype(np.float32)


def test_the_inverted_index_finds_nearly_every_neighbour_at_its_true_distance(monkeypatch):
    monkeypatch.setattr("sslviz.graph.neighbours.EXACT_LIMIT", 100)
    monkeypatch.setattr(postings, "TERMS", 12)
    monkeypatch.setattr(postings, "HOLDERS", 20)
    X = words(1800)
    indices, distances = find_neighbours(X, 10, "cosine", 0)
    true = pairwise_distances(X) + np.diag(np.full(1800, np.inf))
    np.testing.assert_allclose(distances, np.take_along_axis(true, indices, 1), atol=1e-3)
    assert (distances <= np.sort(true)[:, 9:10] + 1e-4).mean() > 0.95
    assert all(len(set(row)) == 10 for row in indices)


def test_a_text_that_shares_no_word_has_no_neighbour(monkeypatch):
    monkeypatch.setattr("sslviz.graph.neighbours.EXACT_LIMIT", 100)
    X = sparse.csr_array(sparse.block_diag([words(1800), [[1]]], "csr", np.float32))
    assert np.isinf(find_neighbours(X, 10, "cosine", 0).distances[-1]).all()
