"""This module builds a graph that numbers all rows, and links only some."""

import numpy as np

from sslviz.arrays import Array, Matrix, stacked
from sslviz.graph.build import Graph, GraphSettings, build_graph, connect
from sslviz.graph.exact import Neighbours
from sslviz.graph.points import Copies


def sampled_graph(
    X: Matrix, rows: Array, settings: GraphSettings, *, empty: Array, seed: int = 0
) -> Graph:
    """Return the graph of these `rows`. All others share a last node, which counts as empty."""
    few = build_graph(X[rows], settings, empty=empty[rows], seed=seed)
    node_of = np.full(X.shape[0], few.size)
    node_of[rows] = few.node_of
    copies = Copies(
        node_of,
        np.append(rows[few.first_row], node_of.argmax()),
        np.append(few.counts, len(node_of) - len(rows)),
        np.append(few.empty, True),
    )
    neighbours = Neighbours(*(np.vstack([each, each[:1]]) for each in few.neighbours))
    return connect(copies, stacked(few.points, 0 * few.points[:1]), neighbours, settings.weights)
