"""This part of lesson 9 shows co-training."""

import numpy as np

from sslviz.arrays import Array
from sslviz.lessons.board import Board
from sslviz.lessons.demo import Demo, Values
from sslviz.lessons.methods.cotraining import cotrain
from sslviz.lessons.methods.labels import nearest_label, one_hot
from sslviz.lessons.picture import GROUND, Picture, Plane, scored_plane

PER_ROUND = 4
TITLES = ("Sees only left and right", "Sees only up and down")


def draw(board: Board, values: Values) -> Picture:
    rounds = list(cotrain(np.hsplit(board.places, 2), board.given, PER_ROUND))
    films = [[_plane(board, axis, shared) for shared in rounds] for axis in (0, 1)]
    captions = [f"Points taught: {np.count_nonzero(y != board.given)}" for y in rounds]
    legend = "A large point has a label. A faint one has not been taught yet, and × is wrong."
    return Picture(films, captions, legend=legend)


def _plane(board: Board, axis: int, shared: Array) -> Plane:
    """Draw one classifier's predictions. Points that have no pseudo-label yet are faint."""
    view = board.places[:, [axis]]
    lines, line_of = np.unique(GROUND[:, axis], return_inverse=True)
    predicted = one_hot(nearest_label(view, shared, np.vstack([view, lines[:, None]]))[0])
    shares, ground = predicted[: len(view)], predicted[len(view) :][line_of]
    strength = np.where(shared >= 0, 1, 0.02)[:, None]
    return scored_plane(board, TITLES[axis], shares * strength, ground=ground)


COTRAINING = Demo(
    key="co-training",
    tab="Co-training",
    title="Co-training",
    text=(
        "Two classifiers each see half of the features. In each round, they **teach each other** "
        "the points that they are surest of. A point that is easy for one may be new to the "
        "other."
    ),
    example=(
        "Here, one knows columns and the other knows rows, so a label can jump across the gaps "
        "between clusters."
    ),
    formula=r"h_1(x^{(1)}) = h_2(x^{(2)}) \;\text{ on unlabeled } x",
    letters=(
        "$h_1$ and $h_2$ are the classifiers. $x^{(1)}$ and $x^{(2)}$ are the halves of a point "
        "$x$ that they see."
    ),
    task="Press Reset, then Step. Each classifier learns new stripes from the other.",
    failure=(
        "Each half must be enough to tell the class. On a chessboard neither is, and the two "
        "teach each other their mistakes."
    ),
    failing={"data": "chessboard"},
    draw=draw,
    start={"data": "plaid", "noise": 10},
)
