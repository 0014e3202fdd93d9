"""Spreading any numbers, against a solve from scratch."""

import numpy as np
import pytest

from sslviz.graph import build_graph
from sslviz.propagation.soft import SoftSolution
from tests.graphs import blobs

LEAK = 0.02


def solved(weights, nodes, targets):
    W = weights.toarray().astype(float)
    system, free = np.diag(W.sum(axis=1) + LEAK) - W, np.setdiff1d(np.arange(len(W)), nodes)
    values = np.zeros((len(targets), len(W)))
    values[:, nodes] = targets
    values[:, free] = np.linalg.solve(system[free][:, free], W[free][:, nodes] @ targets.T).T
    return values


@pytest.mark.parametrize("dense", [True, False])
@pytest.mark.parametrize("seed", range(2))
def test_values_and_left_out_values_follow_any_changes(seed, dense):
    rng, weights = np.random.default_rng(seed), build_graph(blobs(120, seed)[0]).weights
    solution = SoftSolution(weights, LEAK, dense=dense)
    table, held = rng.integers(2, size=(6, 120)).astype("f4"), np.arange(120) < 10
    table[1] = table[0]
    for _ in range(15):
        held[rng.integers(20)] ^= True
        table[2, rng.integers(20)] = rng.random()
        nodes = np.flatnonzero(held)
        targets = table[: rng.choice([4, 6], p=[0.2, 0.8]), nodes]
        solution.update(nodes, targets)
        solution.solver.prepare(50)
        np.testing.assert_allclose(solution.values, solved(weights, nodes, targets), atol=2e-3)
    without = [
        solved(weights, np.delete(nodes, place), np.delete(targets, place, 1))[:, node]
        for place, node in enumerate(nodes)
    ]
    np.testing.assert_allclose(solution.left_out(nodes).T, without, atol=5e-3)
