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
        ([HIGH], [LOW], 200, "rows help here", "beats the supervised MLP by 10.0"),
        ([LOW], [HIGH], 200, "do not help here", "trails the supervised MLP by 10.0"),
        ([HIGH, LOW], [LOW, HIGH], 200, "do not seem to", "At 20 labels, SSL-MLP trails"),
        ([WIDE], [LOW], 200, "may help here", "+4.0 points, which may be luck"),
        ([LOW], [WIDE], 200, "do not seem to help", "−4.0 points"),
        ([HIGH], [LOW], 50, "make little difference", "too little for 50 test rows"),
        ([HIGH], [LOW[:2]], 200, "may help here", "It takes 3 seeds"),
        ([LOW, HIGH], [], 200, "not yet enough results", ""),
        ([], [], 200, "not yet enough results", ""),
    ],
)
def test_curves_claim_no_more_than_their_scores(ours, theirs, scored, start, detail):
    verdict = curves_verdict(table({"ssl-mlp": ours, "mlp": theirs}), scored)
    assert start in verdict.split(".")[0] and detail in verdict


def test_the_unlabeled_rows_help_if_they_put_any_method_ahead_of_all_that_do_without():
    curves = {"ssl-mlp": [LOW], "mlp": [LOW], "harmonic": [HIGH]}
    verdict = curves_verdict(table(curves), 200)
    assert "rows help here" in verdict and "harmonic propagation. On average it is 10.0" in verdict
    assert "rows help here" not in curves_verdict(table(curves | {"forest": [HIGH]}), 200)


def test_ssl_mlp_is_no_evidence_while_it_ignores_the_unlabeled_rows():
    scores = table({"ssl-mlp": [HIGH], "mlp": [HIGH], "harmonic": [LOW]})
    verdict = curves_verdict(scores, 200, switched_off=True)
    assert "do not help here" in verdict and "that uses them is harmonic propagation" in verdict


def test_equal_strategies_are_said_to_pay_off_no_more_often_than_the_risk_allows():
    rng = np.random.default_rng(0)
    titles = {name: name for name in ("a", "b", "c", "random")}
    races = (table({name: rng.random((4, 5)) for name in titles}) for _ in range(200))
    assert sum("questions pay off" in race_verdict(each, 10**6, titles) for each in races) <= 10


@pytest.mark.parametrize(
    ("curves", "words"),
    [
        ({"margin": [LOW], "sigma": [HIGH], "random": [LOW]}, "“Sigma”. On average it is 10.0"),
        ({"margin": [LOW], "random": [HIGH]}, "do not pay off here"),
        ({"margin": [WIDE], "random": [LOW]}, "ahead with 2 of 3 seeds. That may be luck"),
        ({"margin": [HIGH[:1]], "random": [LOW]}, "It takes 3 seeds"),
        ({"margin": [HIGH]}, "not yet enough results"),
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
    assert [gap.standing is not Standing.unclear for gap in found.values()] == clear.tolist()
    a, b = (bands(scores).loc[name] for name in "ab")
    assert ((a["low"] > b["high"]) | (b["low"] > a["high"])).tolist() == clear.tolist()


def test_a_strategy_that_wins_most_of_many_seeds_has_paid_off():
    random = np.linspace(0.6, 0.9, 20)
    ours = random + np.where(np.arange(20) < 18, 0.05, -0.01)
    assert "questions pay off" in race_verdict(
        table({"margin": [ours], "random": [random]}), 500, TITLES
    )


def test_the_least_lead_is_the_least_that_passes_a_sign_test():
    least, less = (binomtest(0, rows).pvalue for rows in (FEWEST_ROWS, FEWEST_ROWS - 1))
    assert least < 0.05 < less
