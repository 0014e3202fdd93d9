import numpy as np
import pytest
from scipy.stats import binomtest

from sslviz.experiments.verdicts import FEWEST_ROWS, Standing, curves_verdict, gaps, race_verdict
from sslviz.store.runs import Score, score_table

LOW, HIGH, WIDE = (0.70, 0.71, 0.72), (0.80, 0.81, 0.82), (0.60, 0.75, 0.90)
TITLES = {"margin": "Margin", "sigma": "Sigma"}


def table(curves):
    """Make scores from accuracies by series, number of labels (10, 20, ...) and seed."""
    return score_table(
        Score(series, 10 * point, seed, accuracy)
        for series, curve in curves.items()
        for point, seeds in enumerate(curve, 1)
        for seed, accuracy in enumerate(seeds)
    )


@pytest.mark.parametrize(
    ("ours", "theirs", "scored", "start", "detail"),
    [
        ([HIGH], [LOW], 200, "The unlabeled rows helped:", "beats the supervised MLP by 10.0"),
        ([LOW], [HIGH], 200, "The unlabeled rows did not help", "trails the supervised MLP by 10"),
        ([HIGH, LOW], [LOW, HIGH], 200, "The unlabeled rows both", "at 20 labels SSL-MLP trails"),
        ([HIGH, WIDE], [LOW, LOW], 200, "The unlabeled rows helped in part", "+4.0 points"),
        ([LOW], [WIDE], 200, "The unlabeled rows made no clear", "−4.0 points"),
        ([HIGH], [LOW], 50, "This cannot tell", "too small for 50 test rows"),
        ([HIGH], [LOW[:2]], 200, "This cannot tell", "fewer than 3 seeds"),
        ([LOW, HIGH], [], 200, "SSL-MLP reaches 81.0% at 20 labels", "it takes both"),
        ([], [], 200, "There are no scores", "yet"),
    ],
)
def test_curves_claim_no_more_than_their_scores(ours, theirs, scored, start, detail):
    verdict = curves_verdict(table({"ssl-mlp": ours, "mlp": theirs}), scored)
    assert verdict.startswith(start) and detail in verdict


@pytest.mark.parametrize(
    ("curves", "words"),
    [
        ({"margin": [LOW], "sigma": [HIGH], "random": [LOW]}, "paid off: “Sigma” averages 10.0"),
        ({"margin": [LOW], "random": [HIGH]}, "below asking at random, and is clearly behind at 1"),
        ({"margin": [WIDE], "random": [LOW]}, "the bands overlap throughout"),
        ({"margin": [HIGH[:1]], "random": [LOW]}, "it takes 3 seeds"),
        ({"margin": [HIGH]}, "No strategy can be held against"),
    ],
)
def test_a_race_names_its_best_strategy_and_how_clear_that_is(curves, words):
    assert words in race_verdict(table(curves), 200, TITLES)


def test_equal_methods_are_told_apart_one_time_in_ten():
    """Of the 20 orders of three and three seeds, two have separate bands."""
    ours, theirs = np.random.default_rng(0).random((2, 400, 3))
    found = gaps(table({"a": ours, "b": theirs}), "a", "b", scored=10**6)
    apart = np.mean([gap.standing is not Standing.overlap for gap in found])
    assert apart == pytest.approx(0.1, abs=0.04)


def test_the_least_lead_is_the_least_that_passes_a_sign_test():
    least, less = (binomtest(0, rows).pvalue for rows in (FEWEST_ROWS, FEWEST_ROWS - 1))
    assert least < 0.05 < less
