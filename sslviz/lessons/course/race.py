"""This part of lesson 5 compares expected error with uncertainty sampling and random questions."""

from itertools import islice

import numpy as np

from sslviz.lessons.board import Board
from sslviz.lessons.demo import Demo, Values
from sslviz.lessons.methods.energy import gaussian_graph
from sslviz.lessons.methods.race import COSTS, ask
from sslviz.lessons.picture import Chart, Picture, scored_plane

QUESTIONS = 24
NEIGHBOURS, SIGMA = 40, 0.15
"""These are just enough to join the squares of the chessboard by faint edges."""


def draw(board: Board, values: Values) -> Picture:
    """Draw each strategy's questions. A point that was asked about counts as right."""
    W, films = gaussian_graph(board.places, NEIGHBOURS, SIGMA), {}
    for title, cost in COSTS.items():
        answers = ask(cost, W, board.given, board.truth, np.random.default_rng(board.seed))
        films[title] = [
            scored_plane(board, title, F, given=y, tags={} if point is None else {point: ""})
            for y, F, point in islice(answers, QUESTIONS + 1)
        ]
    curves = {title: [plane.accuracy or 0 for plane in film] for title, film in films.items()}
    asked = range(len(films["Random"]))
    chart = Chart("Questions", asked, curves, percent=True)
    return Picture(list(films.values()), [f"Questions asked: {count}" for count in asked], chart)


RACE = Demo(
    key="race",
    tab="A race",
    title="Three ways to ask",
    text=(
        "Three strategies choose their own questions. The **most uncertain** points lie on "
        "borders that are already known, so whole clusters are never asked about. **Random** "
        "questions hit some clusters twice and miss others. **Expected error** visits the "
        "clusters in turn, since one answer can correct a whole cluster."
    ),
    formula=r"k^* = \arg\min\nolimits_k \,\text{risk}(k)",
    letters=(
        "$k^*$ is the next question. The risk of point $k$ is the number of errors that are "
        "expected to remain after its answer."
    ),
    task="Press Reset, then Step. Where will each strategy ask next? Then try other draws.",
    failure=(
        "Where the predictions are sure and wrong, expected error sees nothing to gain. Random "
        "questions find those errors first."
    ),
    failing={"data": "crosscut"},
    draw=draw,
    start={"data": "chessboard", "noise": 30},
    size=240,
)
