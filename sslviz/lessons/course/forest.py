"""Lesson 11 shows when a forest beats the graph, with the learners that the Label page uses."""

from sslviz.learners import Features, believe, learn, propagate
from sslviz.learners.forest import Forest
from sslviz.learners.learner import Evidence
from sslviz.lessons.board import Board, with_noise_features
from sslviz.lessons.demo import Demo, Values
from sslviz.lessons.methods.labels import one_hot
from sslviz.lessons.picture import Chart, Picture, Plane, edges_of, scored_plane

USELESS_COLUMNS = (0, 2, 5, 10, 15, 20)
SPREAD = 0.5
"""The useless columns vary about as much as the two in the picture."""


def draw(board: Board, values: Values) -> Picture:
    frames = [_planes(with_noise_features(board, count, SPREAD)) for count in USELESS_COLUMNS]
    films = list(zip(*frames, strict=True))
    curves = {film[0].title: [plane.accuracy or 0 for plane in film] for film in films}
    return Picture(
        films,
        [f"Columns: the 2 that you see, and {count} of noise" for count in USELESS_COLUMNS],
        Chart("Columns of noise", USELESS_COLUMNS, curves, percent=True),
    )


def _planes(board: Board) -> list[Plane]:
    """Draw the graph alone, the forest alone, and all the learners as a refit weighs them."""
    graph, classes = board.graph(), len(board.names)
    features = Features(graph, rows=board.features, is_table=True)
    evidence = Evidence(graph, board.given)
    forest = Forest(features, Forest.fit(features, evidence, board.seed))
    by_forest = evidence.classes[forest.opinion(evidence).scores.argmax(axis=0)]
    fit, setup = learn(features, board.given, board.seed)
    combined = believe(setup.solve(board.given), setup).best
    by_graph = propagate(graph, board.given).best
    weight = f"forest's weight {fit.weights.get('forest', 0):.0%}"
    return [
        scored_plane(board, "Graph", one_hot(by_graph, classes), edges=edges_of(graph.weights)),
        scored_plane(board, "Forest", one_hot(by_forest, classes)),
        scored_plane(board, "Combined", one_hot(combined, classes), note=weight),
    ]


FOREST = Demo(
    key="forest",
    title="When a forest beats the graph",
    text=(
        "The **graph** measures distance over all columns, so useless columns give a point the "
        "wrong neighbours. A **random forest** asks about one column at a time, and can ignore the "
        "rest. It wins when a few columns decide the class, as in many tables. sslviz **combines** "
        "its learners, and favours those that predict your answers best."
    ),
    formula=r"\|x_i - x_j\|^2 = \sum_d (x_{id} - x_{jd})^2",
    letters=(
        "$x_{id}$ is column $d$ of point $i$. Every column adds to the distance between the points "
        "$i$ and $j$, even a useless one."
    ),
    task="Press Play to add columns of noise. Watch the graph's edges, and the forest's weight.",
    failure=(
        "A forest learns from the labeled points alone, and cuts the plane into boxes. With few "
        "labels it cannot follow a spiral, and the graph can."
    ),
    failing={"data": "spirals", "classes": 2, "labels": 5, "step": 0},
    draw=draw,
    start={"data": "crosscut", "classes": 3, "labels": 10},
)
