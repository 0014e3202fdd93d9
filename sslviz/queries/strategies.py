"""This module has the query strategies. Each scores a shortlist, and the highest is asked."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from sslviz.arrays import Array
from sslviz.queries.risk import errors_saved
from sslviz.queries.situation import Situation

CANDIDATES = 360
DOUBT_POWER, POOL = 6, 20_000
EVALUATION_SAMPLE = 500
FINALISTS, FINAL_EVALUATION_SAMPLE = 48, 8000
EVERY = 4000
"""A strategy that looks at every node looks at a sample of this many in a larger graph."""


class Strategy(NamedTuple):
    shortlist: Callable[[Situation], Array]
    score: Callable[[Situation, Array], Array]
    reason: str
    """The page gives this sentence as the reason for a question."""
    needs_labels: bool = True
    """This tells whether all its scores are equal until there is a label."""


def every_node(situation: Situation) -> Array:
    return situation.draw(situation.open_nodes, EVERY)


def closest_calls(situation: Situation) -> Array:
    """Return the open nodes with the lowest margins, and all that tie with the last of them."""
    margin = situation.beliefs.margin[situation.open_nodes]
    last = min(CANDIDATES, len(margin)) - 1
    return situation.open_nodes[margin <= np.partition(margin, last)[last]]


def doubtful_nodes(situation: Situation) -> Array:
    """Draw nodes by their rank in doubt. Some are sure, since a region can be sure and wrong."""
    nodes = situation.draw(situation.open_nodes, POOL)
    if len(nodes) <= CANDIDATES:
        return nodes
    doubt = rankdata(-situation.beliefs.margin[nodes], "max") / len(nodes)
    waits = situation.rng.standard_exponential(len(nodes)) / doubt**DOUBT_POWER
    return np.sort(nodes[np.argpartition(waits, CANDIDATES)[:CANDIDATES]])


def likely_errors_saved(situation: Situation, nodes: Array) -> Array:
    """Estimate the errors saved, and again for the best, whose lead is at first mostly luck."""
    saved = errors_saved(situation, nodes, EVALUATION_SAMPLE)
    if len(situation.open_nodes) > EVALUATION_SAMPLE:
        finalists = np.argsort(-saved, kind="stable")[:FINALISTS]
        final = errors_saved(situation, nodes[finalists], FINAL_EVALUATION_SAMPLE)
        saved = np.minimum(saved, final.min())
        saved[finalists] = final
    return saved


def sigma_optimality(situation: Situation, nodes: Array) -> Array:
    """Return (Σ_i G_ik)² / G_kk, by which an answer shrinks the variance of the solution's sum."""
    solution = situation.solution
    totals = solution.solver.total_covariances(solution.graph.counts)
    return totals[nodes] ** 2 / solution.solver.variances(nodes)


_FEWEST_ERRORS = "Your answer here should correct the most predictions."

STRATEGIES = {
    "expected-error": Strategy(doubtful_nodes, likely_errors_saved, _FEWEST_ERRORS),
    "expected-error-exact": Strategy(
        every_node, lambda situation, nodes: errors_saved(situation, nodes, EVERY), _FEWEST_ERRORS
    ),
    "sigma": Strategy(
        every_node,
        sigma_optimality,
        "It lies in the middle of the largest region that has no label.",
        needs_labels=False,
    ),
    "margin": Strategy(
        closest_calls,
        lambda situation, nodes: -situation.beliefs.margin[nodes],
        "Two classes are almost equally likely here.",
    ),
    "random": Strategy(
        every_node,
        lambda situation, nodes: situation.rng.random(len(nodes)),
        "It was drawn at random.",
        needs_labels=False,
    ),
}
