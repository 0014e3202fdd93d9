import numpy as np
import pytest
from scipy.stats import binomtest, ttest_rel

from sslviz.experiments.verdicts import (
    FEWEST_ROWS,
    Standing,
    bands,
    curves_verdict,
    gaps,
    race_verdict,
)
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
        ({"margin": [WIDE], "random": [LOW]}, "may be luck at every checkpoint"),
        ({"margin": [HIGH[:1]], "random": [LOW]}, "it takes 3 seeds"),
        ({"margin": [HIGH]}, "No strategy can be held against"),
    ],
)
def test_a_race_names_its_best_strategy_and_how_clear_that_is(curves, words):
    assert words in race_verdict(table(curves), 200, TITLES)


@pytest.mark.parametrize("seeds", [3, 20])
def test_a_lead_is_clear_and_the_bands_part_where_a_paired_test_says_so(seeds):
    rng = np.random.default_rng(0)
    ours, theirs = rng.random((200, seeds)) + 0.02 * rng.standard_normal((2, 200, seeds))
    scores = table({"a": ours + 0.01, "b": theirs})
    clear = ttest_rel(ours + 0.01, theirs, axis=1).pvalue < 0.05
    found = gaps(scores, "a", "b", scored=10**6)
    assert [gap.standing is not Standing.unclear for gap in found] == clear.tolist()
    a, b = (bands(scores).loc[name] for name in "ab")
    assert ((a["low"] > b["high"]) | (b["low"] > a["high"])).tolist() == clear.tolist()


def test_a_strategy_that_wins_most_of_many_seeds_has_paid_off():
    random = np.linspace(0.6, 0.9, 20)
    ours = random + np.where(np.arange(20) < 18, 0.05, -0.01)
    assert "questions paid off" in race_verdict(
        table({"margin": [ours], "random": [random]}), 500, TITLES
    )


def test_the_least_lead_is_the_least_that_passes_a_sign_test():
    least, less = (binomtest(0, rows).pvalue for rows in (FEWEST_ROWS, FEWEST_ROWS - 1))
    assert least < 0.05 < less
