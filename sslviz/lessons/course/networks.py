"""Lesson 8 shows the terms of SSL-MLP, beside the supervised network and LapRLS."""

from collections.abc import Iterator

import numpy as np

from sslviz.graph import Graph
from sslviz.lessons.board import Board
from sslviz.lessons.demo import Demo, Slider, Values
from sslviz.lessons.methods.labels import one_hot
from sslviz.lessons.picture import GROUND, Picture, Plane, as_shares, scored_plane
from sslviz.models import LapRLSClassifier, SSLMLPClassifier, step_through

EPOCHS = 400
EVERY = 16


def draw(board: Board, values: Values) -> Picture:
    graph = board.graph()
    films = [
        list(_training(board, graph, "Supervised MLP", {**values, "graph": 0, "entropy": 0})),
        list(_training(board, graph, "SSL-MLP", values)),
        [_laprls(board, graph)],
    ]
    return Picture(films, [f"Epoch {max(1, EVERY * frame)}" for frame in range(len(films[1]))])


def _training(board: Board, graph: Graph, title: str, terms: Values) -> Iterator[Plane]:
    model = SSLMLPClassifier(
        graph_weight=terms["graph"],
        entropy_weight=terms["entropy"],
        weight_decay=terms["decay"],
        pretrain=False,
        solver="adam",
        hidden_units=30,
        learning_rate=0.05,
        epochs=EPOCHS,
        random_state=board.seed,
    )
    for epoch, _ in enumerate(step_through(model, board.places, board.given, graph), start=1):
        if epoch == 1 or epoch % EVERY == 0:
            shares, ground = (
                model.predict_proba(X) @ one_hot(model.classes_) for X in (board.places, GROUND)
            )
            note = f"{shares.max(axis=1).mean():.0%} sure"
            yield scored_plane(board, title, shares, note=note, ground=ground)


def _laprls(board: Board, graph: Graph) -> Plane:
    model = LapRLSClassifier(graph_weight=100.0, ridge=1e-5, kernel_width=0.3)
    model.fit(board.places, board.given, graph=graph)
    scores = [model.decision_function(X) for X in (board.places, GROUND)]
    shares, ground = (
        as_shares(np.column_stack([-f / 2, f / 2]) if f.ndim == 1 else f) @ one_hot(model.classes_)
        for f in scores
    )
    return scored_plane(board, "LapRLS", shares, note="closed form", ground=ground)


NETWORKS = Demo(
    key="ssl-mlp",
    title="A network that uses the graph",
    text=(
        "SSL-MLP fits the labels like any network, with three more terms. The **graph** term makes "
        "neighbours agree, which pushes the boundary into the gap. The **entropy** term and "
        "**decay** keep it from being too sure. LapRLS puts a graph term on a kernel machine."
    ),
    formula=(
        r"\begin{aligned} J = {}& \textstyle\sum \mathrm{KL}(t_i \| p_i) "
        r"+ \gamma \sum w_{ij} \mathrm{KL}(p_i \| p_j) \\ "
        r"&+ \textstyle\kappa \sum \mathrm{KL}(p_i \| u) + \lambda \|\theta\|^2 \end{aligned}"
    ),
    task="Turn γ and κ to 0: what is left is the supervised network. Then try each term alone.",
    failure=(
        "The graph term trusts the clusters. When the classes cut across them, it loses to the "
        "supervised network."
    ),
    failing={"data": "crosscut", "labels": 1, "draw": 5},
    draw=draw,
    controls=[
        Slider("graph", "Graph γ", 60, (0, 1, 10, 60, 300), "Neighbours should agree."),
        Slider(
            "entropy", "Entropy κ", 0.2, (0, 0.2, 1, 3), "Probabilities should be near even, u."
        ),
        Slider("decay", "Decay λ", 0.001, (0, 0.001, 0.03, 0.3), "The weights θ should be small."),
    ],
    start={"labels": 3},
)
