import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit, rel_entr, softmax

from sslviz.models.batches import FullBatches, Minibatches, Problem
from sslviz.models.network import Network
from sslviz.models.objective import Strengths, objective

N, D, H, K = 12, 4, 3, 3
ALL_TERMS = Strengths(0.7, 0.3, 0.2)
seeds = st.integers(0, 10_000)


def make(seed, labeled=4):
    """Make soft targets, and a directed graph in which the first row has no edge of its own."""
    rng = np.random.default_rng(seed)
    weights = rng.random((N, N)) * (rng.random((N, N)) < 0.4)
    weights[0] = 0
    targets = rng.dirichlet(np.ones(K), labeled)
    rows = rng.permutation(N)[:labeled]
    problem = Problem(rng.normal(size=(N, D)), rows, targets, sparse.csr_array(weights))
    return Network((D, H, K), rng.normal(size=(D + 1) * H + (H + 1) * K)), problem


def terms_by_definition(network, problem, strengths):
    """Compute equation 1 of the paper, divided by l."""
    A, B = network.hidden_weights, network.output_weights
    p = softmax(expit(problem.features @ A + network.hidden_bias) @ B + network.output_bias, axis=1)
    w, count = problem.graph.toarray(), len(problem.labeled)
    gamma, kappa = strengths.graph * count / w.sum(), strengths.entropy * count / N
    terms = [
        rel_entr(problem.targets, p[problem.labeled]).sum(),
        gamma * (w * rel_entr(p[:, None], p[None]).sum(axis=2)).sum(),
        kappa * rel_entr(p, 1 / K).sum(),
        strengths.decay * ((A**2).sum() + (B**2).sum()),
    ]
    return np.array(terms) / count


@given(seeds)
def test_the_four_terms_are_the_papers(seed):
    network, problem = make(seed)
    losses, _ = objective(network, FullBatches(problem).batch, ALL_TERMS)
    np.testing.assert_allclose(losses, terms_by_definition(network, problem, ALL_TERMS))


@pytest.mark.parametrize("term", range(4), ids=["labels", "graph", "entropy", "decay"])
@pytest.mark.parametrize("seed", range(3))
def test_each_terms_gradient_matches_finite_differences(term, seed):
    network, problem = make(seed)
    batch = FullBatches(problem).batch
    strengths = Strengths(*np.eye(4)[term, 1:])
    gradient = objective(network, batch, strengths)[1]
    if term:
        gradient -= objective(network, batch, Strengths())[1]

    def value(shift):
        moved = Network(network.shape, network.parameters + shift)
        return terms_by_definition(moved, problem, strengths)[term]

    slopes = [(value(step) - value(-step)) / 2e-6 for step in 1e-6 * np.eye(len(gradient))]
    assert np.abs(slopes).max() > 1e-3
    np.testing.assert_allclose(gradient, slopes, atol=1e-7)


@pytest.mark.parametrize(("labeled", "per_epoch"), [(1, 3), (7, 3), (N, 3), (4, 1)])
def test_minibatches_average_to_the_full_batch(labeled, per_epoch):
    network, problem = make(0, labeled)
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
