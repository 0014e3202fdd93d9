import numpy as np
import pandas as pd

from sslviz.data import load_sample
from sslviz.graph import build_graph
from sslviz.learners import Features, set_up
from sslviz.log import actions
from sslviz.propagation import HarmonicSolution
from sslviz.review.doubts import doubts_of, find_doubts, settle, unsettled
from tests.graphs import some_labels
from tests.projects import label, labeled_project


def test_the_most_doubtful_labels_are_the_flipped_ones():
    pendigits = load_sample("pendigits")
    graph, truth = build_graph(pendigits.features[:2500]), pd.factorize(pendigits.answers[:2500])[0]
    found = []
    for rng in map(np.random.default_rng, range(3)):
        labels = some_labels(truth, 200, rng)
        flipped = rng.choice(np.flatnonzero(labels >= 0), 20, replace=False)
        labels[flipped] = (labels[flipped] + rng.integers(1, 10, 20)) % 10
        found.append(
            np.isin(
                find_doubts(HarmonicSolution(graph, labels), set_up(Features(graph))).rows[:20],
                flipped,
            ).sum()
        )
    assert np.mean(found) >= 15


def test_a_doubt_is_settled_by_keeping_or_changing_and_comes_back_with_undo():
    project, truth = labeled_project(30, spread=1)
    label(project, [3], ["cat" if truth[3] != "cat" else "dog"])
    doubts = doubts_of(project.snapshot())
    assert doubts.rows[0] == 3
    for name in (project.settled().predictions().label[3], truth[3]):
        settle(project, project.snapshot(), 3, name)
        assert 3 not in unsettled(project.ledger.state, doubts).rows
        assert project.settled().predictions().label[3] == name
        project.do(actions.Undo())
        assert 3 in unsettled(project.ledger.state, doubts).rows
