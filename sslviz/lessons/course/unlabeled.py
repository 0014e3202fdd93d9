"""Lesson 1 shows why unlabeled data helps, and when it hurts."""

from dataclasses import replace

import numpy as np

from sslviz.arrays import Array
from sslviz.graph import GraphSettings, build_graph, nearest
from sslviz.learners import propagate
from sslviz.lessons.board import Board
from sslviz.lessons.demo import Demo, Values
from sslviz.lessons.methods.labels import nearest_label, one_hot
from sslviz.lessons.picture import GROUND, Picture, Plane, edges_of, scored_plane

FRAMES = 11


def draw(board: Board, values: Values) -> Picture:
    free = np.flatnonzero(board.given < 0)
    counts = np.unique(np.linspace(0, len(free), FRAMES).astype(int))
    alone = _plane(board, "Labels alone", board.given)
    film = [_with_unlabeled(board, free[:count]) for count in counts]
    # Both sides show the same points, so that they differ only in what they make of them.
    beside = [replace(alone, hidden=plane.hidden) for plane in film]
    return Picture([beside, film], [f"Unlabeled points: {count}" for count in counts])


def _with_unlabeled(board: Board, extra: Array) -> Plane:
    used = np.union1d(np.flatnonzero(board.given >= 0), extra)
    graph = build_graph(board.features[used], GraphSettings(10, board.distance, "shared"))
    best = np.full(len(board.given), -1)
    best[used] = propagate(graph, board.given[used], rule="centred").best
    edges = edges_of(graph.weights)
    return _plane(
        board,
        "With the unlabeled points",
        best,
        hidden=~np.isin(np.arange(len(best)), used),
        edges=edges._replace(ends=used[edges.ends]),
    )


def _plane(board: Board, title: str, known: Array, **more: object) -> Plane:
    """Draw every place in the class of the nearest point that has one."""
    classes = len(board.names)
    shares = one_hot(nearest_label(board.features, known, board.features)[0], classes)
    if not board.is_flat:
        return scored_plane(board, title, shares, **more)
    # The background is shaded by distance, so that the boundary is smooth between its places.
    closeness = np.zeros((len(GROUND), classes))
    for each in np.unique(known[known >= 0]):
        closeness[:, each] = np.exp(
            -nearest(board.places[known == each], GROUND, 1).distances[:, 0]
        )
    ground = closeness**4 / (closeness**4).sum(axis=1, keepdims=True)
    return scored_plane(board, title, shares, ground=ground, **more)


UNLABELED = Demo(
    key="unlabeled",
    title="Why unlabeled data helps",
    text=(
        "With labels alone, the best we can do is to give each point the class of the nearest "
        "label. Unlabeled points have no class, but they show the **shape** of the data. If close "
        "neighbours tend to share a class, a label can travel from point to point along a whole "
        "cluster, and stop where the cluster ends."
    ),
    formula=r"x_i \text{ near } x_j \;\Longrightarrow\; y_i = y_j",
    letters="$x_i$ and $x_j$ are the positions of two points, and $y_i$ and $y_j$ their classes.",
    task=(
        "Press Play to bring in the unlabeled points. Then raise the noise until the classes touch."
    ),
    failure=(
        "If one cluster holds several classes, a label can travel too far. The labels alone then "
        "do better."
    ),
    failing={"data": "crosscut", "draw": 5},
    draw=draw,
    project_task="Press Play to bring in the unlabeled points. Then click to give more labels.",
)
