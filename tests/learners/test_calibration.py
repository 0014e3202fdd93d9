import numpy as np
import pytest

from sslviz import Labeler, harmonic
from sslviz.graph import build_graph
from sslviz.learners.calibration import Calibration, LeftOut, calibrate
from tests.graphs import blobs


def test_the_calibration_that_drew_the_labels_is_found_again():
    rng, true = np.random.default_rng(0), Calibration(4.0, 0.1)
    scores, nearness = rng.dirichlet([0.3] * 5, 4000).T, rng.uniform(0.5, 1, 4000)
    targets = rng.multinomial(1, true.chances(scores, nearness).T).T
    found = calibrate(LeftOut(np.arange(4000), targets, scores, nearness, nearness > 0))
    assert found == pytest.approx(true, rel=0.15)


@pytest.mark.parametrize("spread", [1.5, 6])
def test_confidence_is_about_the_accuracy_and_is_the_largest_probability(spread):
    X, y = blobs(700, classes=4, spread=spread)
    labeler = Labeler(X)
    for name in range(4):
        labeler.label(np.flatnonzero(y == name)[:45], f"class {name}")
    predicted, chances = labeler.predictions(), labeler.probabilities()
    assert np.allclose(chances.sum(axis=1), 1) and (chances.idxmax(axis=1) == predicted.label).all()
    inferred = predicted.source == "propagated"
    assert np.allclose(chances.max(axis=1), predicted.confidence.fillna(1), atol=1e-5)
    right = predicted.label[inferred] == [f"class {name}" for name in y[inferred]]
    assert predicted.confidence.mean() == pytest.approx(right.mean(), abs=0.07)


def test_an_unreached_row_has_no_probabilities():
    X, y = blobs(60, spread=0.1)
    labeler = Labeler(X)
    assert labeler.probabilities().shape == (60, 0)
    labeler.label(0, "only")
    assert np.array_equal(labeler.probabilities()["only"].notna(), y == y[0])


def test_the_plain_rule_shows_the_harmonic_function():
    X, y = blobs(300, spread=5)
    labeler, labels = Labeler(X, rule="plain"), np.full(300, -1)
    for _ in range(20):
        labeler.label(row := labeler.suggest(), y[row])
        labels[row] = y[row]
    textbook = harmonic(build_graph(X).weights, labels).argmax(axis=1)
    assert np.array_equal(labeler.predictions().label, textbook)
