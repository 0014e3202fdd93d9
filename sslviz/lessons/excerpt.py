"""This module makes a board from the user's own project, which it only reads."""

from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.graph import find_copies
from sslviz.lessons.board import CLASS_NAMES, Board
from sslviz.lessons.toys import in_square
from sslviz.project import Snapshot

MOST_POINTS = 600
MOST_LABELS = 200


def excerpt(snapshot: Snapshot, layout: Array, clicked: Collection[int] = ()) -> Board:
    """Return a few hundred items at their places on the map, taking labeled ones first.

    The `clicked` rows are always among them, so a link keeps its meaning as the project grows.
    If a sample has no two labeled classes yet, one point of each true class is given its label.
    A project with fewer than two classes gets stand-ins, so that there is something to click with.
    A row with several tags counts as having one of them.
    """
    state, graph, known = snapshot.state, snapshot.graph, snapshot.answers
    distance = "cosine" if state.settings.distance == "cosine" else "euclidean"
    numbers: dict[Hashable, int] = {each.name: each.colour for each in state.classes}
    labels = np.full(state.size, -1)
    shown = (state.labels >= 0) & (snapshot.leading_classes >= 0)
    labels[shown] = [state.by_id[id].colour for id in snapshot.leading_classes[shown]]

    row_of = graph.first_row.copy()
    row_of[graph.node_of[labels >= 0]] = np.flatnonzero(labels >= 0)
    rows = np.array([row for row in clicked if row < state.size], int)
    nodes = _including(_choose(labels[row_of]), graph.node_of[rows])
    nodes = nodes[find_copies(graph.points[nodes]).first_row]
    given, truth = labels[row_of[nodes]].astype(int), np.full(len(nodes), -1)
    if known:
        answers = [known.of(row, state) for row in row_of[nodes]]
        answers = [next(iter(tags), "no tag") for tags in answers] if state.has_tags else answers
        for name in sorted(set(answers) - set(numbers), key=str):
            numbers[name] = max(numbers.values(), default=-1) + 1
        truth = np.array([numbers[name] for name in answers])
        if len(set(given) - {-1}) < 2:
            first = np.unique(truth, return_index=True)[1]
            given[first] = np.where(given[first] < 0, truth[first], given[first])

    for name in CLASS_NAMES:
        if len(numbers) < 2:
            numbers.setdefault(name, min({0, 1} - set(numbers.values())))

    ids = graph.first_row.copy()
    ids[graph.node_of[rows]] = rows
    name_of = {number: str(name) for name, number in numbers.items()}
    names = tuple(name_of.get(number, "") for number in range(max(name_of, default=-1) + 1))
    places = in_square(layout[nodes].astype(float))
    return Board(
        places, graph.points[nodes], truth, given, names, distance=distance, rows=ids[nodes]
    )


def _choose(labels: Array) -> Array:
    """Choose labeled nodes from each class in turn, so that none is lost, then random others."""
    order = np.random.default_rng(0).permutation(len(labels))
    labeled, free = order[labels[order] >= 0], order[labels[order] < 0]
    turns = pd.Series(labels[labeled]).groupby(labels[labeled]).cumcount()
    labeled = labeled[np.argsort(turns.to_numpy(), kind="stable")[:MOST_LABELS]]
    return np.r_[labeled, free][:MOST_POINTS]


def _including(nodes: Array, wanted: Array) -> Array:
    """Append the `wanted` nodes that are missing, and drop the last others to make room."""
    nodes = np.r_[nodes, np.setdiff1d(wanted, nodes)]
    spare = np.flatnonzero(~np.isin(nodes, wanted))[::-1]
    return np.delete(nodes, spare[: max(len(nodes) - MOST_POINTS, 0)])
