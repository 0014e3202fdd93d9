"""Learning from the labels: when it is adopted, and how it is taken back."""

from concurrent.futures import Future
from functools import partial

import numpy as np
import pandas as pd
import pytest

from sslviz import Labeler
from sslviz.graph import build_graph
from sslviz.loop import Ledger, Loop, Settings, actions, label_by_name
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
    loop = Loop(Ledger.empty(len(X), Settings()), partial(build_graph, X), executor=executor)
    loop.apply(label_by_name(range(40), TRUTH[:40].tolist()))
    loop.adopt_refit()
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
    loop.adopt_refit()
    assert accuracy(loop) == accuracy(labeled_loop(Stepped())) < learned
    loop.apply(actions.Undo())
    assert accuracy(loop) == learned


def test_labeling_goes_on_during_a_refit_which_then_takes_in_the_new_labels():
    loop, at_once = labeled_loop(background := Stepped()), labeled_loop()
    for each in (loop, at_once):
        each.apply(label_by_name([40], [TRUTH[40]]))
    assert loop.refits.running and loop.questions()
    while background.waiting:
        assert loop.ledger.fit is None
        background.work()
        loop.adopt_refit()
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
    assert loop.finished_refit() is None
