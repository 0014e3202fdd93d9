from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sslviz.stats.drawing import NEVER, RandomSample, shuffled
from sslviz.stats.recall import Search, allowed_misses, hits_to_come


def searches(is_hit, target, seed):
    """The search before each answer, for a ranking that is the order of the rows."""
    read_at = np.full(len(is_hit), NEVER)
    for time in range(1, len(is_hit) + 2):
        read = read_at < NEVER
        search = Search(
            target,
            RandomSample(shuffled(len(is_hit), seed), read_at.copy()),
            is_hit & read,
            read,
            [(0, target)],
        )
        yield search
        if search.proved:
            return
        read_at[read.argmin() if search.ranked_left else search.sample.waiting] = time


def with_hits(size, *spans):
    is_hit = np.zeros(size, bool)
    for span in spans:
        is_hit[span] = True
    return is_hit


@settings(derandomize=True, max_examples=50)
@given(st.integers(1, 500), st.integers(1, 99))
def test_the_allowed_misses_are_the_most_that_keep_the_target(found, percent):
    allowed = allowed_misses(found, percent / 100)
    assert Fraction(found, found + allowed) >= Fraction(percent, 100)
    assert Fraction(found, found + allowed + 1) < Fraction(percent, 100)


def test_hits_that_the_ranking_puts_last_seldom_lead_to_a_false_claim():
    is_hit = with_hits(60, slice(19), slice(55, 60))  # The ranking alone finds 79%.
    ends = [[*searches(is_hit, 0.8, seed)][-1] for seed in range(200)]
    assert np.mean([end.found < 0.8 * 24 for end in ends]) <= 0.05
    assert np.mean([end.most_missed < 24 - end.found for end in ends]) <= 0.05
    assert np.mean([end.unread for end in ends]) > 8


def test_a_good_ranking_is_proved_after_about_as_few_draws_as_any_test_could_take():
    *_, end = searches(with_hits(1000, slice(190)), 0.95, 0)
    # Ten may be missed. Eleven would all escape a share f of the rest with the chance (1 - f)¹¹.
    fewest = (1 - 0.05 ** (1 / 11)) * (end.unread + len(end.sample.checked))
    assert fewest < len(end.sample.checked) < 1.25 * fewest
    assert end.least_recall >= 0.95


def test_the_bound_falls_long_before_the_goal_is_proved():
    steps = searches(with_hits(400, slice(40)), 0.95, 0)
    halfway = next(step for step in steps if len(step.sample.checked) >= step.unread)
    # Five hits all escape half of the rows with a chance of 3%.
    assert not halfway.proved and 4 <= halfway.most_missed <= 10


def test_the_answers_left_are_those_that_follow_if_no_hit_does():
    steps = list(searches(with_hits(300, slice(45)), 0.9, 1))
    for read in (45, 70, 130, len(steps) - 2):
        assert steps[read].answers_left == pytest.approx(len(steps) - 1 - read, abs=2)
    assert steps[-1].answers_left == 0


def test_a_proof_from_few_hits_is_called_costly_from_the_start():
    steps = list(searches(with_hits(200, slice(10)), 0.95, 0))
    assert all(step.is_costly for step in steps[:100]) and steps[-1].unread < 10
    assert not list(searches(with_hits(300, slice(100)), 0.9, 0))[100].is_costly


def test_a_row_without_an_answer_may_be_a_missed_hit():
    *_, end = searches(with_hits(100, slice(10)), 0.95, 0)
    answered = end.answered.copy()
    answered[10] = False
    skipped = Search(0.95, end.sample, end.hit, answered, end.targets)
    assert skipped.hangs_on_undecided and not skipped.proved
    assert skipped.undecided.tolist() == [10] and skipped.most_missed == 1


def test_nothing_is_proved_without_a_hit():
    everything = np.ones(20, bool)
    search = Search(
        0.5, RandomSample(np.arange(20), np.arange(1, 21)), ~everything, everything, [(0, 0.5)]
    )
    assert not search.proved and search.least_recall == 0


def test_the_estimate_follows_how_the_hits_thin_out():
    chances = 1 / (1 + (np.arange(2000) / 100) ** 2)
    is_hit = np.random.default_rng(0).random(2000) < chances
    places = np.flatnonzero(is_hit[:400]) + 0.5
    assert hits_to_come(places, 400, 0, 0, 1600) == pytest.approx(chances[400:].sum(), rel=0.5)
    clean, rich = (hits_to_come(places, 400, 800, hits, 800) for hits in (0, 20))
    assert clean < 5 and rich > 10


def test_there_is_no_estimate_while_hits_keep_coming():
    steps = list(searches(with_hits(400, slice(60)), 0.9, 0))
    assert steps[60].likely_missed is None
    assert steps[-1].likely_missed <= 1
