"""This part of lesson 5 shows the expected error after each answer to a question."""

import numpy as np

from sslviz.arrays import Array, Sparse
from sslviz.lessons.board import EXAMPLE, Board
from sslviz.lessons.demo import Demo, Values
from sslviz.lessons.methods.energy import gaussian_graph
from sslviz.lessons.methods.labels import one_hot, without_gaps
from sslviz.lessons.methods.race import cheapest, probabilities_of
from sslviz.lessons.picture import Picture, Plane, scored_plane
from sslviz.queries import expected_error


def draw(board: Board, values: Values) -> Picture:
    # Classes without a label are left out, or an unreached point would be expected to be one.
    classes, y = without_gaps(board.given)
    W = _weights(board, values)
    F, risks = probabilities_of(W, y), expected_error(W, y)
    best, doubtful = cheapest(risks, y < 0), cheapest(F.max(axis=1), y < 0)
    asked = best if board.focus is None or y[board.focus] >= 0 else board.focus

    def plane(title: str, y: Array, tags: dict[int, str], chance: str = "") -> Plane:
        F = probabilities_of(W, y)
        note = f"{abs((1 - F.max(axis=1)).sum()):.1f} errors expected{chance}"
        shares, given = F @ one_hot(classes), np.where(y >= 0, classes[y], -1)
        for point in tags.keys() & board.point_names.keys():
            tags[point] = f"{board.point_names[point]}: {tags[point]}"
        return scored_plane(board, title, shares, note=note, given=given, tags=tags)

    tags = {doubtful: "most uncertain", best: "best question"}
    planes = [plane("Now", y, tags if len(tags) > 1 else {best: "most uncertain, and best"})]
    for answer in sorted(np.argsort(-F[asked].round(6), kind="stable")[:2]):
        title = f"If it is {board.names[classes[answer]]}"
        chance = f" · answer {F[asked, answer]:.0%} likely"
        answered = np.where(np.arange(len(y)) == asked, answer, y)
        planes.append(plane(title, answered, {asked: "asked"}, chance))
    caption = (
        f"Errors expected after asking this point: {abs(risks[asked]):.1f}. "
        f"After the best question: {abs(risks[best]):.1f}. "
        f"After the most uncertain: {abs(risks[doubtful]):.1f}."
    )
    return Picture([[each] for each in planes], [caption])


def _weights(board: Board, values: Values) -> Sparse:
    if values["data"] == EXAMPLE:
        return gaussian_graph(board.features, k=len(board.given), sigma=1)
    return board.graph().weights


WHAT_IF = Demo(
    key="what-if",
    tab="What if",
    title="Which point to ask",
    text=(
        "The most uncertain point is not always the best question. Imagine each answer to each "
        "question, and ask where the fewest errors are **expected** to remain."
    ),
    example=(
        "Here, the lone point *a* is the most uncertain, but its answer settles only itself. One "
        "answer in the group *B* settles nine points."
    ),
    formula=r"\text{risk}(k) = \sum_c f_{kc} \sum_i \bigl(1 - \max f_i^{+(k,c)}\bigr)",
    letters=(
        "$f_{kc}$ is the probability that point $k$ has class $c$. $f_i^{+(k,c)}$ holds the "
        "probabilities of point $i$ after that answer."
    ),
    task=(
        "Click the most uncertain point, and compare the errors that remain. Then try other data."
    ),
    failure=(
        "The estimate trusts the predictions. If they are sure and wrong, it expects few errors "
        "and there are many. Only random checks measure accuracy."
    ),
    failing={"data": "crosscut", "draw": 5},
    draw=draw,
    start={"data": EXAMPLE},
    project_task="Click any point to see how many errors its answer is expected to remove.",
    picks="picks the question",
)
