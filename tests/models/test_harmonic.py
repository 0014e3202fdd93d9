import numpy as np
import pytest
from sklearn.datasets import load_digits, make_blobs
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.semi_supervised import LabelSpreading

from sslviz import HarmonicClassifier, Labeler
from sslviz.errors import InputError


def test_it_replaces_label_spreading_in_a_pipeline_and_does_no_worse():
    X, truth = load_digits(return_X_y=True)
    y = np.where(np.arange(800) < 20, truth[:800], -1)
    scores = []
    for model in (LabelSpreading("knn", n_neighbors=10, alpha=0.9, tol=0.1), HarmonicClassifier()):
        pipeline = make_pipeline(PCA(20, random_state=0), model).fit(X[:800], y)
        scores += [
            [np.mean(model.transduction_ == truth[:800]), pipeline.score(X[800:], truth[800:])]
        ]
    assert np.all(np.greater_equal(scores[1], scores[0]))


def test_it_gives_what_the_labeler_gives_and_a_training_row_keeps_its_class():
    X, truth = make_blobs(120, cluster_std=4, random_state=0)
    model, labeler = HarmonicClassifier(), Labeler(X)
    for row in range(9):
        labeler.label(row, truth[row])
    model.fit(X, np.where(np.arange(120) < 9, truth, -1))
    assert model.transduction_.tolist() == labeler.predictions()["label"].tolist()
    assert model.predict(X).tolist() == model.transduction_.tolist()


def test_an_island_takes_the_nearest_class_and_not_the_first():
    X, island = make_blobs(90, centers=[(0, 0), (50, 0), (90, 0)], shuffle=False, random_state=0)
    y = np.full(90, None)
    y[[0, 30]] = "cat", "dog"
    model = HarmonicClassifier().fit(X, y)
    assert model.transduction_.tolist() == np.array(["cat", "dog", "dog"])[island].tolist()
    np.testing.assert_allclose(model.label_distributions_.sum(axis=1), 1)


def test_soft_targets_are_refused():
    with pytest.raises(InputError, match="one class"):
        HarmonicClassifier().fit(np.eye(3), np.full((3, 2), 0.5))
