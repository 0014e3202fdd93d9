import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.stats import zscore
from sklearn.metrics.pairwise import cosine_similarity

from sslviz.data import ImportOptions, prepare
from sslviz.graph import build_graph
from sslviz.queries import finding
from sslviz.queries.finding import Ranker, RowKernel, views_of
from sslviz.table.table import Table

NONE = np.array([], int)


def test_scores_match_the_closed_form_whatever_was_asked_before():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20, 3)).astype(np.float32)
    words = sparse.random_array((20, 30), density=0.3, format="csr", rng=rng, dtype=np.float32)
    distances = cdist(X, X)
    K = finding.DENSE * np.exp(-distances / np.median(distances[distances > 0]))
    K += 0.5 * cosine_similarity(words)
    hits, misses = np.arange(2), np.arange(2, 8)
    system = K[:8, :8] + finding.INTERCEPT + np.diag(finding.RIDGE / np.repeat([2, 2 / 3], [2, 6]))
    ridge = K[:, :8] @ np.linalg.solve(system, [1] * 2 + [-1] * 6)
    expected = zscore(ridge) + finding.TOPIC * zscore(K[hits].mean(0) - K.mean(0))

    ranker = Ranker([RowKernel(X), RowKernel(words, 0.5)])
    ranker.scores(np.array([5, 11]), np.array([0, 12]))
    assert ranker.scores(hits, misses) == pytest.approx(expected, abs=0.01)


def test_hits_inside_a_ring_of_misses_come_first_also_from_a_sample_of_them(monkeypatch):
    monkeypatch.setattr(finding, "MOST_EXAMPLES", 30)
    X = np.random.default_rng(0).normal(size=(600, 2)).astype(np.float32)
    inside, read = np.linalg.norm(X, axis=1) < 0.5, np.arange(600) < 300
    ranker = Ranker(views_of(build_graph(X)))
    scores = ranker.scores(np.flatnonzero(inside & read), np.flatnonzero(~inside & read))
    first = np.argsort(-scores[~read])[: 2 * inside[~read].sum()]
    assert inside[~read][first].sum() == inside[~read].sum()


def test_a_description_ranks_texts_before_the_first_hit():
    topics = ["sleep and caffeine", "knee surgery outcomes", "soil and rainfall"] * 10
    frame = pd.DataFrame(
        {"title": topics, "abstract": [f"We studied {t} at site {i}" for i, t in enumerate(topics)]}
    )
    options = ImportOptions(dict.fromkeys(frame, "text"))
    dataset = prepare(Table("papers.csv", frame), options)
    ranker = Ranker(views_of(build_graph(dataset.features), dataset))
    scores = ranker.scores(NONE, NONE, "operations on knees")
    assert set(np.argsort(-scores)[:10] % 3) == {1}
    assert ranker.scores(NONE, np.array([0])) is None
    assert ranker.scores(NONE, NONE, "zzzz") is None


def test_rows_that_are_all_alike_get_finite_scores():
    scores = Ranker([RowKernel(np.zeros((5, 2), np.float32))]).scores(np.array([0]), np.array([1]))
    assert np.isfinite(scores).all()
