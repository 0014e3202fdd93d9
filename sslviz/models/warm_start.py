"""Targets for the warm start: the given labels, propagated over the problem's graph."""

import numpy as np
from scipy import sparse

from sslviz.models.batches import Problem
from sslviz.propagation.rules import centred
from sslviz.propagation.solution import spread

FAINTEST = 1e-4
FAINT = 0.3
"""A row gets no target if the labels reach it less than this share of the average. Far from all
labels the nearest one wins however rare its class, and the network guesses better by itself."""


def propagated(problem: Problem) -> Problem:
    """The supervised problem in which each row that the labels reach has its inferred class.

    This is the labeling loop's solution and rule, but for soft targets and the caller's own graph.
    """
    assert problem.graph is not None
    n, class_count = problem.graph.shape[0], problem.targets.shape[1]
    weights = (problem.graph + problem.graph.T).astype(np.float64)
    weights *= n / (weights.sum() or 1.0)
    free = np.setdiff1d(np.arange(n), problem.labeled)
    if not len(free):
        return problem

    solution = spread(sparse.csr_array(weights), problem.labeled, problem.targets.T)[:, free]
    reach = solution.sum(axis=0)
    # With one label a class, no class is rarer than another, and the network has no better guess.
    faint = FAINT if len(problem.labeled) > class_count else FAINTEST
    reached = reach > faint * reach.mean()
    tilt = centred(solution, reached, np.ones(class_count))
    inferred = np.eye(class_count, dtype=np.float32)[
        tilt.scores(solution[:, reached]).argmax(axis=0)
    ]
    rows = np.concatenate([problem.labeled, free[reached]])
    return Problem(problem.features, rows, np.vstack([problem.targets, inferred]))
