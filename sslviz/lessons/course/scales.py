"""Lesson 6 learns a length scale for each feature, by three criteria."""

import numpy as np

from sslviz.arrays import Array
from sslviz.learners.entropy import descend, label_entropy
from sslviz.lessons.board import Board
from sslviz.lessons.demo import Demo, Values
from sslviz.lessons.methods.energy import gaussian_graph
from sslviz.lessons.methods.labels import one_hot, without_gaps
from sslviz.lessons.methods.scales import alignment, ascend, evidence
from sslviz.lessons.picture import Picture, Plane, edges_of, scored_plane

STEPS = 15
START = 0.4
"""Both scales start here, too wide for any of the shapes."""


def draw(board: Board, values: Values) -> Picture:
    X, y, start = board.places, board.given, np.full(2, START)
    paths = {
        "Entropy": [(at.scales, at.entropy) for at in descend(X, y, scales=start, steps=STEPS)],
        "Evidence": ascend(evidence, X, y, start, STEPS),
        "Alignment": ascend(alignment, X, y, start, STEPS),
    }
    films = [
        [_plane(board, f"{name} {value:.2f}", scales) for scales, value in path]
        for name, path in paths.items()
    ]
    return Picture(films, [f"Steps: {done}" for done in range(max(map(len, films)))])


def _plane(board: Board, title: str, scales: Array) -> Plane:
    """Draw the propagation at `scales`, which is the same whichever criterion found them."""
    classes, y = without_gaps(board.given)
    return scored_plane(
        board,
        title,
        label_entropy(board.places, y, scales).shares @ one_hot(classes),
        note="σ {:.2g} wide, {:.2g} high".format(*scales),
        edges=edges_of(gaussian_graph(board.places / scales, k=8, sigma=1)),
    )


SCALES = Demo(
    key="scales",
    title="Learning the graph",
    text=(
        "Each feature gets a **length scale** σ. A long scale means that the feature hardly "
        "matters. We adjust the scales until the predictions are sure (low **entropy**), or the "
        "given labels are likely (high **evidence**), or points with the same label are the most "
        "alike (high **alignment**)."
    ),
    example="Here, all three find that only height matters.",
    formula=r"w_{ij} = \exp\Bigl(-\sum_d \frac{(x_{id} - x_{jd})^2}{\sigma_d^2}\Bigr)",
    letters=(
        "$w_{ij}$ is the weight of the edge from point $i$ to $j$. $x_{id}$ is feature $d$ of "
        r"point $i$, and $\sigma_d$ is that feature's scale."
    ),
    task="On the stripes, press Play and watch the edges turn sideways. Then try fewer labels.",
    failure=(
        "Sure is not the same as right. If the gaps do not separate the classes, the entropy "
        "still falls, and the accuracy can fall with it."
    ),
    failing={"data": "crosscut", "classes": 2, "labels": 1},
    draw=draw,
    start={"data": "stripes", "classes": 4, "labels": 6},
    size=140,
)
