import numpy as np
import pytest
from hypothesis import given

from sslviz.graph import build_graph
from sslviz.learners import Features, believe, set_up
from sslviz.learners.scores import top_two
from sslviz.propagation import LEAK, HarmonicSolution
from tests.graphs import blob_graph, seeds, solved, some_labels

GRAPH, TRUTH = blob_graph(200, spread=6)
PRIORS = np.array([1.0, 5.0, 2.0])


def centred(F, free):
    shares = F / F.sum(axis=1, keepdims=True)
    spreads = shares.std(axis=0) + 1e-4
    return (shares - shares.mean(axis=0)) / spreads.clip(spreads.mean() / 2)


FORMULAS = {
    "plain": lambda F, free: F,
    "class-mass": lambda F, free: PRIORS * F / F[free].sum(axis=0),
    "centred": centred,
}


@pytest.mark.parametrize("rule", FORMULAS)
@given(seeds)
def test_each_rule_follows_its_formula(rule, seed):
    labels = some_labels(TRUTH, 9, np.random.default_rng(seed))
    labels[:3] = 0, 1, 2
    F = solved(GRAPH.weights.toarray(), labels, range(3), LEAK)
    best = believe(
        HarmonicSolution(GRAPH, labels), set_up(Features(GRAPH))._replace(rule=rule, sizes=PRIORS)
    ).best
    free = labels < 0
    assert np.array_equal(best[free], FORMULAS[rule](F, free)[free].argmax(axis=1))
    assert np.array_equal(best[labels >= 0], labels[labels >= 0])


@given(seeds)
def test_top_two_agrees_with_sorting(seed):
    scores = np.random.default_rng(seed).integers(5, size=(4, 30)).astype(float)
    leaders, margin = top_two(scores)
    assert np.array_equal(leaders, np.argsort(-scores, axis=0, kind="stable")[:2])
    assert np.array_equal(margin, np.diff(np.sort(scores, axis=0), axis=0)[-1])


@pytest.mark.parametrize("dense", [True, False])
def test_far_along_a_thin_cluster_rows_follow_the_nearer_end_and_are_unsure(dense):
    labels = np.full(3000, -1)
    labels[[0, -1]] = 1, 0
    line = np.cumsum(0.5 + np.random.default_rng(0).random(3000))[:, None]
    graph = build_graph(line)
    beliefs = believe(HarmonicSolution(graph, labels, dense=dense), set_up(Features(graph)))
    assert (beliefs.best[:1300] == 1).all() and (beliefs.best[-1300:] == 0).all()
    assert beliefs.confidence[1000:2000].max() < 0.51 and beliefs.confidence[5] > 0.9
