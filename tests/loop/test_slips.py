"""A contradicted answer stops spreading and comes back. The last word stands."""

import numpy as np
import pytest

from sslviz.graph import build_graph
from sslviz.loop import Ledger, Loop, Settings, actions, label_by_name, slips
from tests.graphs import blobs

X, TRUTH = blobs(200, classes=4, spread=0.6)
GRAPH, SLIP = build_graph(X), 5
WRONG = int(TRUTH[SLIP] + 1) % 4


def answer(loop, row, name):
    loop.apply(label_by_name([row], [int(name)]), actions.QUESTION)
    loop.adopt_refit()


@pytest.fixture(scope="module")
def slipped():
    loop = Loop(Ledger.empty(200, Settings()), lambda _: GRAPH)
    for row in range(33):
        loop.apply(label_by_name([row], [WRONG if row == SLIP else int(TRUTH[row])]), "question")
    loop.adopt_refit()
    return loop.ledger


@pytest.fixture
def loop(slipped):
    return Loop(slipped, lambda _: GRAPH)


def test_a_slip_misleads_no_other_row_but_stands_in_the_export(loop):
    labels = loop.result().predictions().label
    assert np.flatnonzero(labels != TRUTH).tolist() == [SLIP] and labels[SLIP] == WRONG
    assert loop.field.solver.free[SLIP]
    assert loop.questions()[0] == (SLIP, slips.REASON, True)


@pytest.mark.parametrize("reply", [WRONG, TRUTH[SLIP], None])
def test_whatever_the_reply_it_stands_and_is_not_asked_for_again(loop, reply):
    if reply is None:
        loop.apply(actions.Skip([SLIP]))
    else:
        answer(loop, SLIP, reply)
    for _ in range(5):
        row = loop.questions()[0].row
        assert row != SLIP
        answer(loop, row, TRUTH[row])
    assert loop.result().predictions().label[SLIP] == (WRONG if reply is None else reply)
    assert not loop.field.solver.free[SLIP]


def test_without_learning_every_answer_counts_in_full(loop):
    loop.apply(actions.Configure({"refit": False}))
    assert not loop.field.solver.free[SLIP] and loop.questions()[0].row != SLIP
