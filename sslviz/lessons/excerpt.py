"""This module makes a board from the user's own project, which it only reads."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.graph import find_copies
from sslviz.lessons.board import Board
from sslviz.lessons.toys import in_square
from sslviz.project import Snapshot

MOST_POINTS = 600
MOST_LABELS = 200


def excerpt(snapshot: Snapshot, layout: Array) -> Board:
    """Return a few hundred items at their places on the map, taking labeled ones first.

    If a sample has no two labeled classes yet, one point of each true class is given its label.
    """
    state, graph, known = snapshot.state, snapshot.graph, snapshot.answers
    distance = "cosine" if state.settings.distance == "cosine" else "euclidean"
    numbers: dict[Hashable, int] = {each.name: each.colour for each in state.classes}
    labels = np.full(state.size, -1)
    labels[state.labels >= 0] = [state.by_id[id].colour for id in state.labels[state.labels >= 0]]

    row_of = graph.first_row.copy()
    row_of[graph.node_of[labels >= 0]] = np.flatnonzero(labels >= 0)
    nodes = _choose(labels[row_of])
    nodes = nodes[find_copies(graph.points[nodes]).first_row]
    given, truth = labels[row_of[nodes]].astype(int), np.full(len(nodes), -1)
    if known:
        answers = [known.of(row, state) for row in row_of[nodes]]
        for name in sorted(set(answers) - set(numbers), key=str):
            numbers[name] = max(numbers.values(), default=-1) + 1
        truth = np.array([numbers[name] for name in answers])
        if len(set(given) - {-1}) < 2:
            first = np.unique(truth, return_index=True)[1]
            given[first] = np.where(given[first] < 0, truth[first], given[first])

    name_of = {number: str(name) for name, number in numbers.items()}
    names = tuple(name_of.get(number, "") for number in range(max(name_of, default=-1) + 1))
    places = in_square(layout[nodes].astype(float))
    return Board(places, graph.points[nodes], truth, given, names, distance=distance)


def _choose(labels: Array) -> Array:
    """Choose labeled nodes from each class in turn, so that none is lost, then random others."""
    order = np.random.default_rng(0).permutation(len(labels))
    labeled, free = order[labels[order] >= 0], order[labels[order] < 0]
    turns = pd.Series(labels[labeled]).groupby(labels[labeled]).cumcount()
    labeled = labeled[np.argsort(turns.to_numpy(), kind="stable")[:MOST_LABELS]]
    return np.r_[labeled, free][:MOST_POINTS]
