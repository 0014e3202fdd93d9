"""The estimates and intervals of shares, against closed forms, brute force and simulation."""

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar
from scipy.special import xlogy
from scipy.stats import binomtest, norm

from sslviz.stats.shares import UNSURE, Sample, Tally, intervals
from sslviz.stats.strata import KNOWN, LOWEST_RATE, shuffle, stratify


def tally_of(sizes, checks, hits):
    sizes, checks, hits = (np.array(each, float) for each in (sizes, checks, hits))
    seen = np.stack([hits, checks - hits], axis=1)[..., None]
    having, lacking = (seen * (sizes / checks)[:, None, None]).transpose(1, 0, 2)
    return Tally(sizes, sizes**2 / checks - sizes, having, lacking, seen)


def population(rows=600, seed=0):
    """Three classes, of which one is rare, and predictions that know something of them."""
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet([0.5, 0.4, 0.03], rows)
    truth = (rng.random((rows, 1)) > chances.cumsum(axis=1)).sum(axis=1)
    return chances, np.eye(3, dtype=np.int8)[truth]


def sample_of(design, marks, checks):
    read = design.keys < np.append(np.sort(design.keys), np.inf)[checks]
    return Sample(design, np.arange(len(marks)), read, marks.__getitem__)


@pytest.mark.parametrize("hits", [0, 3, 40, 100])
def test_one_stratum_gives_wilsons_interval_and_half_a_check(hits):
    found = intervals(tally_of([1e9], [100], [hits]), 0.05)
    low, high = binomtest(hits, 100).proportion_ci(method="wilson")
    expected = max(low - 0.005, 0), hits / 100, min(high + 0.005, 1)
    assert [*found.low, *found.share, *found.high] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("hits", [(5, 30), (0, 30), (1, 50)])
def test_two_strata_give_the_score_interval(hits):
    parts, checks, hits = np.array([0.7, 0.3]), np.array([40, 50]), np.array(hits)
    estimate = parts @ (hits / checks)

    def score(share):
        def both(p):
            return np.array([p, (share - parts[0] * p) / parts[1]]).clip(0, 1)

        def loss(p):
            return -np.sum(xlogy(hits, both(p)) + xlogy(checks - hits, 1 - both(p)))

        bounds = max(0, (share - parts[1]) / parts[0]), min(1, share / parts[0])
        p = both(minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-10}).x)
        return abs(estimate - share) / np.sqrt(parts**2 / checks @ (p * (1 - p))) - norm.isf(0.025)

    found, half = intervals(tally_of(parts * 1e9, checks, hits), 0.05), parts @ (parts / checks) / 2
    assert found.low == pytest.approx(brentq(score, 0.01, estimate - 1e-3) - half, abs=1e-4)
    assert found.high == pytest.approx(brentq(score, estimate + 1e-3, 0.9) + half, abs=1e-4)


def test_a_difference_matches_newcombes_example():
    """It is 56/70 less 48/80 in his paper, which has no correction for continuity."""
    one, other = (intervals(tally_of([1e9], [n], [k]), 0.05) for k, n in [(56, 70), (48, 80)])
    one, other = (
        each._replace(below=each.below - 0.5 / n, above=each.above - 0.5 / n)
        for each, n in [(one, 70), (other, 80)]
    )
    assert np.ravel(one.minus(other)[:3]) == pytest.approx([0.2, 0.0524, 0.3339], abs=1e-4)


def test_doubtful_strata_are_drawn_from_faster_and_each_row_alike():
    doubt = np.repeat([0.01, 0.5], 100)
    strata, rates = stratify(np.column_stack([doubt, 1 - doubt]))
    assert rates[strata[0]] == LOWEST_RATE and rates[strata[-1]] > 1.5
    drawn = np.mean([shuffle(strata, rates, seed).keys < 0.3 for seed in range(1000)], axis=0)
    assert drawn == pytest.approx(0.3 * rates[strata], abs=0.06)


def test_reading_everything_is_exact_and_skips_leave_their_own_range():
    chances, truth = population()
    design, marks = shuffle(*stratify(chances), 0), truth.copy()
    found = intervals(sample_of(design, truth, 600).tally, 0.05)
    assert np.array(found[:5]) == pytest.approx(np.tile(truth.mean(axis=0), (5, 1)))
    marks[:30] = UNSURE
    found = intervals(sample_of(design, marks, 600).tally, 0.05)
    assert found.low == pytest.approx(truth[30:].sum(axis=0) / 600)
    assert found.high == pytest.approx(found.low + 30 / 600)


def test_nothing_but_skips_claims_nothing_and_does_not_stop():
    chances, truth = population()
    sample = sample_of(shuffle(*stratify(chances), 0), np.full_like(truth, UNSURE), 50)
    found = intervals(sample.tally, 0.05)
    assert np.isnan(found.share).all() and sample.checks_left(0.1, 0.05)
    assert (found.low.tolist(), found.high.tolist()) == ([0] * 3, [1] * 3)


def test_rows_that_were_chosen_by_their_class_leave_the_estimate_unbiased():
    """The first class is read on purpose: half of it before the draw, and the rest after."""
    chances, truth = population()
    known, strata, found = (truth[:, 0] == 1) & (np.arange(600) < 300), np.full(600, KNOWN), []
    strata[~known], rates = stratify(chances[~known])
    for seed in range(300):
        design = shuffle(strata, rates, seed)
        read = (design.keys < 0.2) | (truth[:, 0] == 1)
        found.append(intervals(Sample(design, np.arange(600), read, truth.__getitem__).tally, 0.05))
    assert np.mean([each.share for each in found], axis=0) == pytest.approx(
        truth.mean(axis=0), abs=0.005
    )


def test_few_intervals_miss_under_the_stopping_rule_and_with_twice_the_alpha_more_do():
    chances, truth = population(1500)
    strata = stratify(chances)
    shares = truth.mean(axis=0)[:2]

    def misses(seed, alpha):
        design, checks = shuffle(*strata, seed), 60
        while left := (sample := sample_of(design, truth, checks)).checks_left(0.06, alpha):
            checks += max(left // 2, 2)
        found = intervals(sample.tally, alpha)
        return (shares < found.low[:2]) | (found.high[:2] < shares)

    usual, doubled = (np.mean([misses(seed, a) for seed in range(400)]) for a in (0.05, 0.1))
    assert usual <= 0.06 < doubled
