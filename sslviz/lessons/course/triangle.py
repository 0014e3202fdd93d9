"""This part of lesson 9 shows metric-based model selection."""

from dataclasses import replace

import numpy as np

from sslviz.lessons.board import Board
from sslviz.lessons.demo import Demo, Values
from sslviz.lessons.methods.triangle import excess_disagreement, last_consistent, polynomial_scores
from sslviz.lessons.picture import GROUND, Chart, Picture, as_shares, scored_plane

DEGREES = range(1, 9)


def draw(board: Board, values: Values) -> Picture:
    X, y, n = board.places, board.given, len(board.given)
    scores = [as_shares(polynomial_scores(X, y, d, np.vstack([X, GROUND]))) for d in DEGREES]
    predicted = np.array([each[:n].argmax(axis=1) for each in scores])
    errors = (predicted != y)[:, y >= 0].mean(axis=1)
    film = [
        scored_plane(
            board, f"Degree {d}", each[:n], note=f"fits {1 - error:.0%} of labels", ground=each[n:]
        )
        for d, each, error in zip(DEGREES, scores, errors, strict=True)
    ]
    chosen = film[last_consistent(predicted, y)]
    curves = {
        "Errors on the labels": list(errors),
        "Disagreement over the bound": list(excess_disagreement(predicted, y)),
    }
    return Picture(
        [film, [replace(chosen, title=f"Chosen: {chosen.title.lower()}")]],
        [f"A polynomial of degree {degree}" for degree in DEGREES],
        Chart("Degree", DEGREES, curves, percent=True),
    )


TRIANGLE = Demo(
    key="triangle",
    tab="Selection",
    title="Model selection",
    text=(
        "If two models fit the labels but **disagree** on many unlabeled points, one of them is "
        "worse than it looks. They cannot disagree on more points than they get wrong together. "
        "So test this bound with their errors on the labels, and choose the most flexible model "
        "that passes against every simpler one."
    ),
    formula=r"d(h_1, h_2) \le \text{err}(h_1) + \text{err}(h_2)",
    letters=(
        "$h_1$ and $h_2$ are two models, and $d$ is the share of points on which they disagree. "
        "err is a model's share of errors."
    ),
    task=(
        "Press Reset, then Step. Higher degrees fit the labels better. Do they fit the other "
        "points?"
    ),
    failure=(
        "The bound does not say which model is at fault. If a straight line was lucky on the "
        "labels, every better model fails the test, and the line is chosen."
    ),
    failing={"data": "rings", "noise": 20},
    draw=draw,
    start={"noise": 45, "labels": 20},
)
