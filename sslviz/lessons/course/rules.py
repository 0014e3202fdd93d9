"""Lesson 4 shows three decision rules on the same harmonic solution."""

import numpy as np

from sslviz.learners import propagate
from sslviz.lessons.board import Board, with_noise_features
from sslviz.lessons.demo import Demo, Slider, Values
from sslviz.lessons.methods.labels import one_hot
from sslviz.lessons.picture import Picture, scored_plane

RULES = {"plain": "Plain", "class-mass": "Class mass", "centred": "Centred"}
SPREAD = 0.2


def draw(board: Board, values: Values) -> Picture:
    graph = with_noise_features(board, values["extra"], SPREAD).graph()
    planes = []
    for rule, title in RULES.items():
        shares = one_hot(propagate(graph, board.given, rule=rule).best, len(board.names))
        largest = int(np.argmax(shares.sum(axis=0)))
        note = f"{shares[:, largest].mean():.0%} go to {board.names[largest]}"
        planes.append([scored_plane(board, title, shares, note=note)])
    return Picture(planes)


DECISIONS = Demo(
    key="rules",
    title="From values to classes",
    text=(
        "The graph gives each point a value for each class. The **plain** rule picks the largest. "
        "With many features, one well-connected label can then win nearly everywhere. **Class "
        "mass** normalization scales each class to the size that its labels suggest. The "
        "**centred** rule, which sslviz uses, picks the class that is furthest above its own "
        "mean."
    ),
    formula=r"\hat y_i = \arg\max_c \,(p_{ic} - \bar p_c) / s_c",
    letters=(
        r"The centred rule: $\hat y_i$ is the prediction for point $i$, and $p_{ic}$ is its value "
        r"for class $c$. That class's values have the mean $\bar p_c$ and the spread $s_c$."
    ),
    task="Lower the hidden features to 0, and the plain rule recovers.",
    failure=(
        "Class mass and the centred rule favour classes of equal size. They give a small class "
        "too many points, and the plain rule wins."
    ),
    failing={"data": "uneven", "extra": 0, "noise": 40, "labels": 3},
    draw=draw,
    controls=[
        Slider(
            "extra",
            "Hidden features",
            30,
            (0, 2, 5, 10, 20, 30, 50),
            "These features are pure noise. The graph uses them, but the picture hides them.",
        )
    ],
    start={"data": "blobs", "noise": 40, "draw": 3},
    project_task=(
        "Click to label many points of one class. Which rules give it the other points too?"
    ),
    toy_only=["extra"],
)
