"""A contradicted answer stops spreading and comes back. The last word stands."""

import numpy as np
import pytest

from sslviz.graph import build_graph
from sslviz.log import Ledger, Settings, actions, label_by_name
from sslviz.loop import Loop, label_errors
from tests.graphs import blobs

X, TRUTH = blobs(200, classes=4, spread=0.6)
GRAPH, SLIP = build_graph(X), 5
WRONG = int(TRUTH[SLIP] + 1) % 4


def answer(loop, row, name):
    loop.apply(label_by_name([row], [int(name)]))
    loop.adopt_refits()


@pytest.fixture(scope="module")
def slipped():
    loop = Loop(Ledger(200, Settings()), lambda _: GRAPH)
    for row in range(33):
        loop.apply(label_by_name([row], [WRONG if row == SLIP else int(TRUTH[row])]))
    loop.adopt_refits()
    return loop.ledger


@pytest.fixture
def loop(slipped):
    loop = Loop(slipped, lambda _: GRAPH)
    loop.adopt_refits()
    return loop


def test_a_slip_misleads_no_other_row_but_stands_in_the_export(loop):
    labels = loop.result().predictions().label
    assert np.flatnonzero(labels != TRUTH).tolist() == [SLIP] and labels[SLIP] == WRONG
    assert loop.situation().solution.solver.free[SLIP]
    assert loop.questions()[0][:3] == (SLIP, label_errors.REASON, True)


@pytest.mark.parametrize("reply", [WRONG, TRUTH[SLIP], None])
def test_whatever_the_reply_it_stands_and_is_not_asked_for_again(loop, reply):
    if reply is None:
        loop.apply(actions.skip([SLIP]))
    else:
        answer(loop, SLIP, reply)
    for _ in range(5):
        row = loop.questions()[0].row
        assert row != SLIP
        answer(loop, row, TRUTH[row])
    assert loop.result().predictions().label[SLIP] == (WRONG if reply is None else reply)
    assert not loop.situation().solution.solver.free[SLIP]


def test_without_learning_every_answer_counts_in_full(loop):
    loop.apply(actions.Configure({"refit": False}))
    assert not loop.situation().solution.solver.free[SLIP] and loop.questions()[0].row != SLIP


def test_second_opinions_that_agree_use_up_nobodys_retries(loop):
    for row in range(10, 20):
        loop.ledger = loop.ledger.doing(
            label_by_name([row], [TRUTH[row]]), actions.Origin(who="Ann")
        )
    assert loop.questions()[0].row == SLIP
