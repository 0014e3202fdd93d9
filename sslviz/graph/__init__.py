"""This package builds the neighbour graph of the rows, and lays it out as a map."""

from sslviz.graph.build import Graph, GraphSettings, build_graph, connect
from sslviz.graph.exact import Neighbours, nearest
from sslviz.graph.neighbours import find_neighbours
from sslviz.graph.points import Copies, as_features, find_copies, to_points, usual_distance

__all__ = [
    "Copies",
    "Graph",
    "GraphSettings",
    "Neighbours",
    "as_features",
    "build_graph",
    "connect",
    "find_copies",
    "find_neighbours",
    "nearest",
    "to_points",
    "usual_distance",
]
