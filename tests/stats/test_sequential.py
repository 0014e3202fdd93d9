from itertools import combinations

import numpy as np
import pytest
from scipy.stats import hypergeom

from sslviz.stats import sequential
from sslviz.stats.sequential import ALPHA, Draws, alpha_of, evidence, most_left, rejects


def in_order(faulty, rows, allowed):
    """The draws of someone who reads nothing else."""
    faulty = np.asarray(faulty, bool)
    return Draws(rows - np.arange(len(faulty)), np.cumsum(faulty) - faulty, faulty, allowed)


def every_order(rows, faults):
    return [np.isin(np.arange(rows), places) for places in combinations(range(rows), faults)]


def test_the_attempts_share_alpha():
    assert 0.999 * ALPHA < sum(map(alpha_of, range(1000))) < ALPHA


def test_the_evidence_is_a_ratio_of_hypergeometric_chances():
    faulty = np.isin(np.arange(90), [7, 50])
    gaps = np.round(sequential.GAPS * 100)
    chances = hypergeom.pmf(2, 2000, 102 - gaps, 90) @ sequential.WEIGHTS
    ratio = chances / hypergeom.pmf(2, 2000, 102, 90)
    assert evidence(in_order(faulty, 2000, 99), 102)[-1] == pytest.approx(np.log(ratio))


@pytest.mark.parametrize("faults", [1, 3, 5])
@pytest.mark.parametrize("allowed", [0, 2, 7])
def test_over_every_order_the_truth_is_rejected_at_most_alpha_of_the_time(faults, allowed):
    paths = [evidence(in_order(each, 11, allowed), faults) for each in every_order(11, faults)]
    products = np.exp(paths)
    assert products.mean(axis=0).max() == pytest.approx(1)
    for alpha in (0.05, 0.2, 0.5):
        assert np.mean(products.max(axis=1) >= 1 / alpha) <= alpha


def test_the_bound_is_the_largest_number_that_is_not_rejected():
    rng = np.random.default_rng(0)
    for _ in range(20):
        faulty = rng.random(rng.integers(60)) < 0.3 * rng.random()
        draws, found, unread = in_order(faulty, 80, 8), faulty.sum(), 80 - len(faulty)
        kept = [left for left in range(1, unread + 1) if not rejects(draws, found + left, ALPHA)]
        assert most_left(draws, found, unread, ALPHA) == max(kept, default=0) == len(kept)


def test_reading_doubtful_rows_in_between_and_looking_every_time_keeps_it_valid():
    """The reader knows where some faults are, and picks them off after each fault that is drawn."""
    rng, rows, faults, false = np.random.default_rng(0), 300, 24, 0
    for _ in range(1000):
        unread, left, steps = rows, faults, []
        while left > 12:
            faulty = rng.random() < left / unread
            steps.append((unread, faults - left, faulty))
            unread, left = unread - 1 - 4 * faulty, left - 2 * faulty
        false += rejects(Draws(*np.transpose(steps), allowed=12), faults, 0.1)
    assert 30 < false <= 100


@pytest.mark.parametrize(("rows", "allowed"), [(100_000, 5000), (3000, 60), (200, 1), (50, 0)])
def test_a_clean_sample_needs_little_more_than_one_of_fixed_size(rows, allowed):
    fixed = np.argmax(hypergeom.pmf(0, rows, allowed + 1, np.arange(min(rows, 200))) <= ALPHA)
    needed = sequential.fewest_checks(rows, allowed, ALPHA)
    assert fixed <= needed <= 1.3 * fixed
    clean = [in_order(np.zeros(count), rows, allowed) for count in (needed - 1, needed)]
    assert [rejects(each, allowed + 1, ALPHA) for each in clean] == [False, True]


def test_the_expected_evidence_is_near_the_mean_of_real_samples():
    rng = np.random.default_rng(0)
    samples = [rng.permutation(3000)[:400] < 20 for _ in range(200)]
    real = [evidence(in_order(each, 3000, 60), each.sum() + 61)[-1] for each in samples]
    assert sequential.expected_evidence(400 / 3000, 20, 60) == pytest.approx(np.mean(real), abs=0.6)
