from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit, rel_entr, softmax

from sslviz.models.batches import FullBatches, Minibatches, Problem
from sslviz.models.network import Network
from sslviz.models.objective import Strengths, objective
from sslviz.models.outputs import SIGMOIDS, SOFTMAX

N, D, H, K = 12, 4, 3, 3
ALL_TERMS = Strengths(0.7, 0.3, 0.2)
seeds = st.integers(0, 10_000)
both = pytest.mark.parametrize("output", [SOFTMAX, SIGMOIDS], ids=["classes", "tags"])


def make(seed, labeled=4, output=SOFTMAX):
    """Make soft targets, and a directed graph in which the first row has no edge of its own."""
    rng = np.random.default_rng(seed)
    weights = rng.random((N, N)) * (rng.random((N, N)) < 0.4)
    weights[0] = 0
    targets = rng.dirichlet(np.ones(K), labeled)
    if output is SIGMOIDS:  # A third of the pairs is unknown.
        targets = np.hstack([targets, 1 - targets]) * np.tile(rng.random((labeled, K)) > 1 / 3, 2)
    rows = rng.permutation(N)[:labeled]
    problem = Problem(rng.normal(size=(N, D)), rows, targets, sparse.csr_array(weights), output)
    return Network((D, H, K), rng.normal(size=(D + 1) * H + (H + 1) * K), output), problem


def terms_by_definition(network, problem, strengths):
    """Compute equation 1 of the paper, divided by l."""
    A, B = network.hidden_weights, network.output_weights
    logits = expit(problem.features @ A + network.hidden_bias) @ B + network.output_bias
    p, uniform = softmax(logits, axis=1), 1 / K
    if problem.output is SIGMOIDS:
        p, uniform = np.hstack([expit(logits), expit(-logits)]), 1 / 2
    w, count = problem.graph.toarray(), len(problem.labeled)
    gamma, kappa = strengths.graph * count / w.sum(), strengths.entropy * count / N
    terms = [
        rel_entr(problem.targets, p[problem.labeled]).sum(),
        gamma * (w * rel_entr(p[:, None], p[None]).sum(axis=2)).sum(),
        kappa * rel_entr(p, uniform).sum(),
        strengths.decay * ((A**2).sum() + (B**2).sum()),
    ]
    return np.array(terms) / count


@both
@given(seeds)
def test_the_four_terms_are_the_papers(output, seed):
    network, problem = make(seed, output=output)
    losses, _ = objective(network, FullBatches(problem).batch, ALL_TERMS)
    np.testing.assert_allclose(losses, terms_by_definition(network, problem, ALL_TERMS))


@pytest.mark.parametrize("term", range(4), ids=["labels", "graph", "entropy", "decay"])
@pytest.mark.parametrize("seed", range(3))
@both
def test_each_terms_gradient_matches_finite_differences(term, seed, output):
    network, problem = make(seed, output=output)
    batch = FullBatches(problem).batch
    strengths = Strengths(*np.eye(4)[term, 1:])
    gradient = objective(network, batch, strengths)[1]
    if term:
        gradient -= objective(network, batch, Strengths())[1]

    def value(shift):
        moved = Network(network.shape, network.parameters + shift, output)
        return terms_by_definition(moved, problem, strengths)[term]

    slopes = [(value(step) - value(-step)) / 2e-6 for step in 1e-6 * np.eye(len(gradient))]
    assert np.abs(slopes).max() > 1e-3
    np.testing.assert_allclose(gradient, slopes, atol=1e-7)


def test_an_unknown_tag_adds_no_supervised_loss_and_its_weights_get_no_gradient():
    network, problem = make(0, output=SIGMOIDS)
    batch = FullBatches(replace(problem, targets=problem.targets * np.tile([0, 1, 1], 2))).batch
    losses, gradient = objective(network, batch, Strengths())
    slopes = Network(network.shape, gradient)
    assert not slopes.output_weights[:, 0].any() and slopes.output_weights[:, 1:].all()
    network.output_bias[0] += 1000
    assert objective(network, batch, Strengths())[0] == losses


@both
@pytest.mark.parametrize(("labeled", "per_epoch"), [(1, 3), (7, 3), (N, 3), (4, 1)])
def test_minibatches_average_to_the_full_batch(labeled, per_epoch, output):
    network, problem = make(0, labeled, output)
    losses, gradient = objective(network, FullBatches(problem).batch, ALL_TERMS)
    batches, rng = Minibatches(problem, 5, per_epoch), np.random.default_rng(0)
    epochs = (batches.epoch(rng) for _ in range(1500 // per_epoch))
    drawn = np.array([np.r_[objective(network, b, ALL_TERMS)] for e in epochs for b in e])
    error = np.abs(drawn.mean(axis=0) - np.r_[losses, gradient])
    assert np.all(error < 4 * drawn.std(axis=0) / np.sqrt(len(drawn)) + 1e-9)


def test_an_epoch_of_minibatches_visits_every_row():
    _, problem = make(0)
    batches = Minibatches(Problem(problem.features, problem.labeled, problem.targets), 5, 3)
    seen = np.vstack([batch.features for batch in batches.epoch(np.random.default_rng(0))])
    assert set(seen[:, 0]) == set(problem.features[:, 0])
