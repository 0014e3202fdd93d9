"""At most one run in twenty ends in a false claim, and with twice the α these tests would fail.

A false claim is likeliest just before the fault is found that would make the target true. The test
keeps its running maximum, so one look at that moment stands for a look after every answer.
"""

from functools import partial

import numpy as np
import pytest

from sslviz.goals.attempt import Attempt
from sslviz.log import Ledger, Settings, actions, add_classes
from sslviz.log.freezes import freezes_in_force
from sslviz.log.one_tag import lifted
from sslviz.log.targets import Accuracy
from sslviz.stats import recall, sequential
from sslviz.stats.drawing import NEVER, RandomSample, shuffled

RUNS = 1200


@pytest.fixture
def alphas(monkeypatch):
    """Calls a function under the true α, and then under twice that."""

    def under_each(decide):
        found = [decide()]
        for module in (sequential, recall):
            monkeypatch.setattr(module, "ALPHA", 0.1)
        return [*found, decide()]

    return under_each


def test_of_accuracy(alphas):
    rows, wrong, target = 100, 50, Accuracy(0.85)
    truth, allowed = (np.arange(rows) < wrong).astype(int), target.allowed(rows)
    start = Ledger(rows, Settings()).doing(add_classes("ab")).doing(actions.SetGoal(target))
    answers = [actions.label([row], [truth[row]]) for row in range(rows)]

    def last_false_moment(seed):
        order = shuffled(rows, seed, 0)
        read = order[truth[order].cumsum() < wrong - allowed]
        steps = [
            actions.Freeze(np.zeros(rows, int), [], allowed, seed),
            *(answers[n] for n in read),
        ]
        return start.then(*(actions.Entry(number, step) for number, step in enumerate(steps, 3)))

    ledgers = [last_false_moment(seed) for seed in range(RUNS)]
    usual, doubled = alphas(
        lambda: np.mean([Attempt(each, *freezes_in_force(each)).shows(target) for each in ledgers])
    )
    assert usual <= 0.05 < doubled


@pytest.mark.parametrize("about", ["whole rows", "one tag"])
def test_of_the_accuracy_of_tags(alphas, about):
    """Before the checks, a grid confirms the third tag on every row, which shows nothing."""
    rows, wrong, target = 100, 50, Accuracy(0.85)
    allowed, is_wrong = target.allowed(rows), np.arange(rows) < wrong
    if about == "whole rows":
        truth, lift = np.where(is_wrong, 1 + np.arange(rows) % 2, 0), lambda step: step
    else:
        truth, lift = 2 * is_wrong + np.arange(rows) % 2, partial(lifted, tag=1)
    start = Ledger(rows, Settings()).doing(actions.OpenField("tags", True))
    start = start.doing(add_classes("abc")).doing(lift(actions.SetGoal(target)))
    grid = actions.tag(range(rows), [0] * rows, 4)
    answers = [actions.tag([row], [truth[row]], 7) for row in range(rows)]

    def last_false_moment(seed):
        order = shuffled(rows, seed, 0)
        read = order[is_wrong[order].cumsum() < wrong - allowed]
        freeze = lift(actions.Freeze([0] * rows, [], allowed, seed))
        steps = [freeze, grid, *(answers[n] for n in read)]
        ledger = start.then(*(actions.Entry(number, step) for number, step in enumerate(steps, 4)))
        return ledger if about == "whole rows" else ledger.of_tag(1)

    ledgers = [last_false_moment(seed) for seed in range(RUNS // 3)]
    usual, doubled = alphas(
        lambda: np.mean([Attempt(each, *freezes_in_force(each)).shows(target) for each in ledgers])
    )
    assert usual <= 0.05 < doubled


def test_of_recall(alphas):
    rows, hits, share = 300, 60, 0.8
    is_hit = np.arange(rows) < hits

    def claims(seed):
        order, read_at = shuffled(rows, seed), np.full(rows, NEVER)
        read = order[is_hit[order].cumsum() < share * hits]
        read_at[read] = np.arange(1, len(read) + 1)
        known, sample = read_at < NEVER, RandomSample(order, read_at)
        return recall.Search(share, sample, is_hit & known, known, [(0, share)]).proved

    usual, doubled = alphas(lambda: np.mean([claims(seed) for seed in range(3 * RUNS)]))
    assert usual <= 0.05 < doubled
