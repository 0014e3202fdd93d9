"""Learning from the labels: when it is adopted, and how it is taken back."""

from concurrent.futures import Future
from functools import partial

import numpy as np
import pandas as pd
import pytest

from sslviz import Labeler
from sslviz.graph import build_graph
from sslviz.learners import Fit
from sslviz.log import Ledger, Settings, actions, add_classes, label_by_name
from sslviz.loop import Loop
from sslviz.loop.features import NOTHING
from sslviz.loop.refits import FitCache, Refits, training_set
from tests.graphs import hidden_in_noise

X, TRUTH = hidden_in_noise()


class Stepped:
    """An executor that works only when it is told to."""

    def __init__(self):
        self.waiting = []

    def submit(self, work, *arguments):
        self.waiting.append((future := Future(), work, arguments))
        return future

    def work(self):
        future, work, arguments = self.waiting.pop()
        future.set_result(work(*arguments))


def labeled_loop(executor=None):
    loop = Loop(Ledger(len(X), Settings()), partial(build_graph, X), executor=executor)
    loop.apply(label_by_name(range(40), TRUTH[:40].tolist()))
    loop.adopt_refits()
    return loop


def accuracy(labeling):
    return np.mean(
        (labeling.result() if isinstance(labeling, Loop) else labeling).predictions().label == TRUTH
    )


def answered(**options):
    labeler = Labeler(X, **options)
    for _ in range(35):
        labeler.label(row := labeler.suggest(), TRUTH[row])
    return labeler


def test_refits_find_the_feature_that_matters_and_repeat_for_a_seed():
    learned = answered()
    assert accuracy(learned) > 0.995 and accuracy(answered(refit=False)) < 0.975
    pd.testing.assert_frame_equal(learned.predictions(), answered().predictions())


def test_a_refit_is_reverted_and_undo_brings_it_back():
    loop = labeled_loop()
    learned = accuracy(loop)
    loop.apply(actions.RevertRefit())
    loop.adopt_refits()
    assert accuracy(loop) == accuracy(labeled_loop(Stepped())) < learned
    loop.apply(actions.Undo())
    assert accuracy(loop) == learned


def test_labeling_goes_on_during_a_refit_which_then_takes_in_the_new_labels():
    loop, at_once = labeled_loop(background := Stepped()), labeled_loop()
    for each in (loop, at_once):
        each.apply(label_by_name([40], [TRUTH[40]]))
    assert loop.refits.job and loop.questions()
    while background.waiting:
        assert loop.result().fit is None
        background.work()
        loop.adopt_refits()
    pd.testing.assert_frame_equal(
        loop.result().predictions(), at_once.result().predictions(), atol=1e-5
    )


@pytest.mark.parametrize(
    "meanwhile",
    [
        actions.Undo(),
        actions.Configure({"refit": False}),
        actions.Configure({"distance": "cosine"}),
    ],
    ids=str,
)
def test_a_refit_that_events_have_overtaken_is_dropped(meanwhile):
    loop = labeled_loop(background := Stepped())
    loop.apply(meanwhile)
    background.work()
    loop.adopt_refits()
    assert loop.result().fit is None


def answered_in_turn(count):
    ledger = Ledger(60, Settings()).doing(add_classes("ab"))
    for row in range(count):
        ledger = ledger.doing(actions.label([row], [row % 2]))
    return ledger


@pytest.mark.parametrize(
    ("answers", "used"), [(8, 7), (12, 12), (16, 12), (17, 17), (46, 33), (47, 47)]
)
def test_a_refit_learns_from_the_answers_up_to_the_latest_threshold(answers, used):
    labels, _ = training_set(answered_in_turn(answers).state)
    assert np.flatnonzero(labels >= 0).tolist() == list(range(used))
    assert training_set(answered_in_turn(6).state) is None
    assert training_set(answered_in_turn(11).state, informed=True) is None


@pytest.mark.parametrize(
    ("steps", "is_due", "stays"),
    [
        ([add_classes("c"), actions.DeleteClass(2)], False, True),
        ([actions.RenameClass(0, "z"), actions.label([3], [1])], False, True),
        ([actions.label([3], [0])], True, True),
        ([actions.MergeClasses([0], 1)], True, True),
        ([actions.Configure({"k": 5})], True, True),
        ([actions.Configure({"distance": "cosine"})], True, False),
        ([actions.AddRows(60, 5)], True, True),
        ([actions.Configure({"refit": False})], False, False),
        ([actions.RevertRefit()], False, False),
    ],
)
def test_what_is_due_and_which_fit_is_in_force_follow_from_the_state(steps, is_due, stays):
    fit, ledger, cache = Fit(), answered_in_turn(20), FitCache()
    refits = Refits(cache, None, 0, None)
    cache.keep(first := refits.key(ledger.state, NOTHING), fit)
    for step in steps:
        ledger = ledger.doing(step)
    key = refits.key(ledger.state, NOTHING)
    assert (key not in (None, first), refits.fit(key) is fit) == (is_due, stays)
    for _ in steps:
        ledger = ledger.doing(actions.Undo())
    assert refits.key(ledger.state, NOTHING) == first
