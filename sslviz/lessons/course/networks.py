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
    return scored_plane(board, "LapRLS", shares, note="needs no epochs", ground=ground)


NETWORKS = Demo(
    key="ssl-mlp",
    title="A network that uses the graph",
    text=(
        "An MLP is a small neural network. **SSL-MLP** adds three terms to its loss. The "
        "**graph** term makes neighbours agree, which moves the boundary into the gap. "
        "**Entropy** and **decay** keep it from being too sure. LapRLS is a kernel method with a "
        "graph term."
    ),
    formula=(
        r"\begin{aligned} J = {}& \textstyle\sum \mathrm{KL}(t_i \| p_i) "
        r"+ \gamma \sum w_{ij} \mathrm{KL}(p_i \| p_j) \\ "
        r"&+ \textstyle\kappa \sum \mathrm{KL}(p_i \| u) + \lambda \|\theta\|^2 \end{aligned}"
    ),
    letters=(
        "$J$ is the loss, and KL says how much two distributions differ. Point $i$ has the label "
        "$t_i$ and the prediction $p_i$. $u$ is uniform, $w_{ij}$ is an edge's weight, and "
        r"$\theta$ holds the network's weights. The sliders set $\gamma$, $\kappa$ and $\lambda$."
    ),
    task="Set γ and κ to 0, which leaves the supervised MLP. Then raise each one alone.",
    failure=(
        "The graph term trusts the clusters. If a cluster holds several classes, the supervised "
        "MLP does better."
    ),
    failing={"data": "crosscut", "labels": 1, "draw": 5},
    draw=draw,
    controls=[
        Slider("graph", "Graph γ", 60, (0, 1, 10, 60, 300), "How strongly neighbours must agree."),
        Slider(
            "entropy", "Entropy κ", 0.2, (0, 0.2, 1, 3), "How strongly predictions are kept unsure."
        ),
        Slider(
            "decay", "Decay λ", 0.001, (0, 0.001, 0.03, 0.3), "How strongly weights are kept small."
        ),
    ],
    start={"labels": 3},
)
