import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from sklearn.datasets import load_digits

import sslviz
from sslviz import Labeler
from tests.graphs import blobs, seeds

X, TRUTH = blobs(90, spread=0.5)
FIRST = [int(np.argmax(number == TRUTH)) for number in range(3)]


def test_the_public_names_come_without_streamlit_or_umap():
    names = ["HarmonicClassifier", "Labeler", "LapRLSClassifier", "SSLMLPClassifier"]
    names += ["expected_error", "harmonic", "load_model"]
    assert sslviz.__all__ == names
    check = "import sys; from sslviz import *; import sslviz; sslviz.open; "
    check += "sys.exit(bool({'streamlit', 'umap'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_labels_spread_to_their_cluster_and_no_further():
    labeler = Labeler(X)
    labeler.label(FIRST[0], "cat")
    labeler.label(FIRST[1], -1)
    predictions = labeler.predictions()

    assert list(predictions) == ["label", "source", "confidence"]
    assert predictions.label.tolist() == [["cat", -1, None][number] for number in TRUTH]
    sources = np.where(TRUTH == 2, "unreached", "propagated")
    sources[FIRST[:2]] = "human"
    assert predictions.source.tolist() == sources.tolist()
    assert predictions.confidence.between(0, 1).tolist() == list(sources == "propagated")
    assert TRUTH[labeler.suggest()] == 2


def test_no_labels_one_class_and_an_undone_class_claim_no_certainty():
    labeler = Labeler(X)
    assert set(labeler.predictions().source) == {"unreached"}
    labeler.label(labeler.suggest(), "cat")
    assert labeler.predictions().confidence.max() <= 0.5
    labeler.label(labeler.suggest(), "dog")
    labeler.undo()
    assert set(labeler.predictions().label.dropna()) == {"cat"}
    assert labeler.predictions().confidence.max() <= 0.5
    assert labeler.suggest() is not None


@settings(max_examples=10)
@given(seeds)
def test_undo_leads_back_through_the_same_states_and_redo_forward(seed):
    rng = np.random.default_rng(seed)
    labeler = Labeler(blobs(60, spread=4)[0], refit=False)
    states = [labeler.predictions()]
    for _ in range(5):
        labeler.label(rng.choice(12, rng.integers(1, 4)), rng.choice(["a", "b", "c"]))
        states.append(labeler.predictions())
    for state in states[-2::-1]:
        labeler.undo()
        pd.testing.assert_frame_equal(labeler.predictions(), state, atol=1e-6)
    for state in states[1:]:
        labeler.redo()
        pd.testing.assert_frame_equal(labeler.predictions(), state, atol=1e-6)


def test_copies_are_asked_about_once_and_keep_different_labels():
    labeler = Labeler(np.repeat([[0.0], [1.0]], 50, axis=0))
    labeler.label(labeler.suggest(), "cat")
    labeler.skip(labeler.suggest())
    assert labeler.suggest() is None
    labeler.label(7, "dog")
    labeler.label([8, 9], "cat")
    predictions = labeler.predictions()
    assert predictions.label[7:11].tolist() == ["dog", "cat", "cat", "cat"]
    assert predictions.source[7:11].tolist() == ["human", "bulk", "bulk", "propagated"]


def test_questions_repeat_without_a_seed_and_random_checks_only_with_one():
    def asked(seed):
        labeler, rows = Labeler(X, seed, refit=False), []
        for count in range(25):
            if count == 15:
                labeler.prove(0.8)
            rows.append(row := labeler.suggest())
            labeler.label(row, TRUTH[row])
        return rows

    one, other = asked(None), asked(None)
    assert one[:15] == other[:15] and one != other and asked(4) == asked(4)


@pytest.mark.parametrize("rows", [[[3.0]], [[3.0], [3.0]], [[3.0], [4.0]]])
def test_the_smallest_data(rows):
    labeler = Labeler(rows)
    labeler.label(labeler.suggest(), "only")
    assert set(labeler.predictions().label) == {"only"}


def test_priors_move_the_boundary():
    line = np.linspace(0, 1, 60)[:, None]
    sizes = []
    for priors in ({"left": 1, "right": 4}, {"left": 4, "right": 1}):
        labeler = Labeler(line, rule="class-mass", priors=priors)
        labeler.label(0, "left")
        labeler.label(59, "right")
        sizes.append((labeler.predictions().label == "left").sum())
    assert sizes[0] < 25 and sum(sizes) == 60


def test_the_surest_rows_are_right_most_often():
    X, y = load_digits(return_X_y=True)
    labeler = Labeler(X, strategy="random")
    for _ in range(25):
        labeler.label(row := labeler.suggest(), y[row])
    ranked = labeler.predictions().dropna().sort_values("confidence")
    tenths = [
        part.mean() for part in np.array_split(ranked.label.to_numpy() == y[ranked.index], 10)
    ]
    assert tenths[0] < np.mean(tenths) - 0.1 and tenths[-1] > 0.99


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda labeler: labeler.label(90, "a"), "no row 90"),
        (lambda labeler: labeler.label([0, -1], "a"), "no row -1"),
        (lambda labeler: labeler.label(1.5, "a"), "whole numbers"),
        (lambda labeler: labeler.label(0, None), "cannot name a class"),
        (lambda labeler: labeler.label(0, np.nan), "cannot name a class"),
        (lambda labeler: labeler.label([0, 1], ["a", "b"]), "cannot name a class"),
        (lambda _: Labeler(X, strategy="best"), "expected-error"),
        (lambda _: Labeler(X, k=0), "k is 0"),
        (lambda _: Labeler(X, seed=-1), "seed"),
        (lambda _: Labeler(X, priors={"a": 0}), "above 0"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, cause):
    labeler = Labeler(X)
    with pytest.raises(ValueError, match=cause):
        mistake(labeler)
    assert set(labeler.predictions().source) == {"unreached"}
