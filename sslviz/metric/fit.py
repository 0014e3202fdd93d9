"""A refit: learn a distance and a trend from the labels, and keep each only if they support it."""

from dataclasses import dataclass

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import Copies, Graph, GraphSettings, connect, find_neighbours
from sslviz.metric.projection import learn_projection
from sslviz.metric.trial import MOST_POINTS, try_learning
from sslviz.metric.votes import forest_votes

MOST_GIVEN, MOST_INFERRED = 5000, 20_000
"""A distance is learned from a sample of so many nodes."""
LEAST_TREND = 0.25
"""A trend that would count for less is not worth its time."""


@dataclass(frozen=True, eq=False)
class Fit:
    """All that was learned. A project stores it, so that opening one learns nothing again."""

    parameters: dict[str, Array]
    """Any of `projection` (d, d), `votes` (m, K) beside it, and the weight of the `trend` ()."""
    summary: str
    """What changed and why, in the words of the page."""
    rows: int


def learned_graph(base: Graph, settings: GraphSettings, fit: Fit, seed: int) -> Graph:
    if "projection" not in fit.parameters:
        return base
    points = base.points @ fit.parameters["projection"]
    if "votes" in fit.parameters:
        points = np.hstack([points, fit.parameters["votes"]])
    neighbours = find_neighbours(points, settings.k, "euclidean", seed)
    copies = Copies(base.node_of, base.first_row, base.counts, base.empty)
    return connect(copies, points, neighbours, settings.weights)


def can_refit(base: Graph) -> bool:
    """Words are too many to weigh from a few labels, and one feature has nothing to weigh.

    A node with no edge, such as a zero vector under cosine, must not be given arbitrary ones.
    """
    dense = isinstance(base.points, np.ndarray)
    return dense and base.points.shape[1] > 1 and bool(np.diff(base.weights.indptr).all())


def refit(
    base: Graph, settings: GraphSettings, classes: Array, given: Array, seed: int
) -> Fit | None:
    """None unless the labels support it. By node: `classes`, -1 if unreached, and `given`."""
    support = try_learning(base.points, classes, given, settings, seed)
    if support is None:
        return None
    parameters, changes = {}, []
    # A small sample gains more from a better distance than the whole does, and so proves less.
    errors = 2 if base.size > 5 * MOST_POINTS else 0
    if support.learned - support.fixed > errors * support.error + 1e-6:
        parameters = _learn_distance(base.points, classes, given, support.with_votes, seed)
        changes.append("distances now follow what tells the classes apart")
    if support.trend >= LEAST_TREND:
        parameters["trend"] = np.array(support.trend)
        changes.append("the labels' broad trend counts too")
    summary = f"Refit at {given.sum():,} labels: {', and '.join(changes)}."
    return Fit(parameters, summary, len(base.node_of)) if parameters else None


def _learn_distance(
    points: Array, classes: Array, given: Array, with_votes: bool, seed: int
) -> dict[str, Array]:
    rng = np.random.default_rng(seed)
    labeled, inferred = np.flatnonzero(given), np.flatnonzero(~given & (classes >= 0))
    nodes = np.r_[rng.permutation(labeled)[:MOST_GIVEN], rng.permutation(inferred)[:MOST_INFERRED]]
    projection = learn_projection(points[nodes], classes[nodes], given[nodes], seed)
    parameters: dict[str, Array] = {"projection": projection.astype(np.float32)}
    if with_votes:
        taught = nodes[given[nodes]]
        parameters["votes"] = forest_votes(points, taught, classes[taught], seed).astype(np.float16)
    return parameters
