"""This part of lesson 9 shows a mixture model that is fitted by EM."""

from dataclasses import replace

import numpy as np

from sslviz.arrays import Array
from sslviz.lessons.board import Board
from sslviz.lessons.demo import Demo, Values
from sslviz.lessons.methods.labels import one_hot
from sslviz.lessons.methods.mixture import Mixture, expectation_maximization
from sslviz.lessons.picture import GROUND, Chart, Picture, scored_plane

MOST_ROUNDS = 60
TOLERANCE = 1e-5


def draw(board: Board, values: Values) -> Picture:
    columns = one_hot(np.unique(board.given[board.given >= 0]))
    film, likelihoods = [], []
    for mixture, likelihood in expectation_maximization(board.places, board.given):
        shares, ground = (mixture.posterior(X) @ columns for X in (board.places, GROUND))
        ellipses = _ellipses(mixture)
        film.append(scored_plane(board, "With EM", shares, ground=ground, curves=ellipses))
        likelihoods.append(likelihood)
        if len(film) > MOST_ROUNDS or (len(film) > 1 and likelihood - likelihoods[-2] < TOLERANCE):
            break
    rounds = range(len(film))
    alone = replace(film[0], title="Labels alone")
    chart = Chart("Round", rounds, {"Log likelihood per point": likelihoods})
    return Picture([[alone], film], [f"Rounds: {done}" for done in rounds], chart)


def _ellipses(mixture: Mixture) -> list[Array]:
    """Return the contour at two standard deviations around each mean."""
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = 2 * np.column_stack([np.cos(angles), np.sin(angles)])
    return list(mixture.means[:, None] + circle * mixture.spreads[:, None] @ mixture.axes.mT)


MIXTURE = Demo(
    key="em",
    tab="EM",
    title="Mixture model",
    text=(
        "Suppose that each class is one Gaussian cloud. **Expectation maximization** (EM) divides "
        "the unlabeled points among the clouds, fits each cloud to its points, and repeats. The "
        "likelihood never falls. The unlabeled points give the clouds their shapes, and the "
        "labels only have to name them."
    ),
    formula=r"\sum_{\text{labeled}} \log p(x, y) + \sum_{\text{unlabeled}} \log \sum_c p(x, c)",
    letters=(
        "This is the log likelihood. $p(x, c)$ is the model's density for a point at $x$ in class "
        "$c$, and $y$ is a given label."
    ),
    task="Press Play. Then lower the labels per class to 1. On the blobs, that is still enough.",
    failure=(
        "If the classes are not Gaussian, the clouds that fit best are not the classes. The "
        "likelihood can rise while the accuracy falls."
    ),
    failing={"data": "crosscut", "classes": 2, "draw": 2},
    draw=draw,
    start={"data": "blobs", "classes": 3, "noise": 40, "labels": 3},
)
