"""This part of lesson 9 shows the transductive SVM."""

import numpy as np

from sslviz.lessons.board import Board
from sslviz.lessons.demo import Demo, Values
from sslviz.lessons.methods.transductive_svm import COST, Line, transductive_svm
from sslviz.lessons.picture import GROUND, Picture, Plane, as_shares, scored_plane


def draw(board: Board, values: Values) -> Picture:
    lines = list(transductive_svm(board.places, board.given))
    film = [_plane(board, "Transductive SVM", line) for line in lines]
    captions = [
        f"An unlabeled point counts {100 * line.unlabeled_cost / COST:.3g}% of a label"
        for line in lines
    ]
    return Picture([[_plane(board, "SVM on the labels", lines[0])], film], captions)


def _plane(board: Board, title: str, line: Line) -> Plane:
    shares, ground = (as_shares(np.outer(line(X), [-0.5, 0.5])) for X in (board.places, GROUND))
    length = max(float(np.linalg.norm(line.normal)), 1e-9)
    across = line.normal / length
    along = np.outer([-2, 2], [-across[1], across[0]])
    margins = [along + across * (side - line.offset) / length for side in (-1, 1)]
    note = f"{np.count_nonzero(np.abs(line(board.places)) < 0.999)} in the margin"
    return scored_plane(board, title, shares, note=note, ground=ground, curves=margins)


MARGIN = Demo(
    key="tsvm",
    tab="TSVM",
    title="Transductive SVM",
    text=(
        "A support vector machine (SVM) draws the line with the widest margin between the labels, "
        "even through a cluster. A **transductive SVM** keeps the unlabeled points out of the "
        "margin too. It predicts their classes, and trusts those predictions more in each round."
    ),
    formula=r"\tfrac12\|w\|^2 + C \sum_{\text{labeled}} \xi_i + C^* \sum_{\text{unlabeled}} \xi_j",
    letters=(
        r"The margin is $2/\|w\|$ wide. $\xi$ is how far a point intrudes into it. That costs "
        "$C$ for a labeled point $i$, and $C^*$ for an unlabeled point $j$."
    ),
    task="Press Play, and watch the line turn into the gap. In some other draws it gets stuck.",
    failure=(
        "It assumes that the classes have the same proportions as the labels. If one class is "
        "small, that forces the line through the large one."
    ),
    failing={"data": "uneven", "labels": 3, "draw": 1},
    draw=draw,
    start={"data": "stripes", "noise": 25, "draw": 4},
    size=120,
    most_classes=2,
)
