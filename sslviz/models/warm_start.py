"""This module makes the targets for pretraining, by propagating the labels over the graph."""

import numpy as np
from scipy import sparse

from sslviz.models.batches import Problem
from sslviz.models.outputs import Sigmoids
from sslviz.propagation.rules import centred
from sslviz.propagation.solution import spread

LEAST_REACH_ONE_SHOT = 1e-4
LEAST_REACH = 0.3
"""A row gets no target if the labels reach it less than this share of the average. Far from all
labels the nearest one wins however rare its class, and the network predicts better by itself."""


def propagated(problem: Problem) -> Problem:
    """Return the supervised problem in which each row that labels reach has its predicted class.

    This is the loop's harmonic solution and decision rule, for soft targets and any graph. A tag
    gets the share of its reach that says that it applies.
    """
    assert problem.graph is not None
    n, class_count = problem.graph.shape[0], problem.logit_count
    weights = (problem.graph + problem.graph.T).astype(np.float64)
    weights *= n / (weights.sum() or 1.0)
    free = np.setdiff1d(np.arange(n), problem.labeled)
    if not len(free):
        return problem

    solution = spread(sparse.csr_array(weights), problem.labeled, problem.targets.T)[:, free]
    reach = solution.sum(axis=0)
    # With one label a class, no class is rarer than another, and the network can do no better.
    least = LEAST_REACH if len(problem.labeled) > class_count else LEAST_REACH_ONE_SHOT
    reached = reach > least * reach.mean()
    if isinstance(problem.output, Sigmoids):
        arrived = solution[:, reached].T.clip(0)
        inferred = arrived / np.maximum(problem.output.totals(arrived), np.finfo(np.float32).tiny)
    else:
        tilt = centred(solution, reached, np.ones(class_count))
        inferred = np.eye(class_count)[tilt.scores(solution[:, reached]).argmax(axis=0)]
    rows = np.concatenate([problem.labeled, free[reached]])
    targets = np.vstack([problem.targets, inferred], dtype=np.float32)
    return Problem(problem.features, rows, targets, None, problem.output)
