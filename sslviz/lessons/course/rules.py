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
        "The **plain** rule takes the largest value. In many dimensions a long walk forgets its "
        "start, so the best connected label wins nearly everywhere. **Class mass normalization** "
        "scales each class to the size that its labels suggest. The **centred** rule, our default, "
        "asks which class is furthest above its own mean, in units of its own spread."
    ),
    formula=r"\hat y_i = \arg\max_c \,(p_{ic} - \bar p_c) / s_c",
    task="Take away the hidden features, and the plain rule recovers.",
    failure=(
        "Both repairs lean towards classes of equal size. When one is really small, they give it "
        "too much, and the plain rule wins."
    ),
    failing={"data": "uneven", "extra": 0, "noise": 40, "labels": 3},
    draw=draw,
    controls=[
        Slider(
            "extra",
            "Hidden features",
            30,
            (0, 2, 5, 10, 20, 30, 50),
            "Features of pure noise, which the graph sees and the picture does not.",
        )
    ],
    start={"data": "blobs", "noise": 40, "draw": 3},
    project_task="Click to label many points of one class, and see which rules hand it the rest.",
    toy_only=["extra"],
)
