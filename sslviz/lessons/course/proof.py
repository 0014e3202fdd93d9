"""Lesson 10 shows why random checks can prove an accuracy, and chosen ones cannot."""

import numpy as np

from sslviz.arrays import Array
from sslviz.learners import propagate
from sslviz.lessons.board import Board
from sslviz.lessons.demo import Demo, Slider, Values
from sslviz.lessons.methods.checks import intervals, orders_of_checking
from sslviz.lessons.methods.labels import one_hot
from sslviz.lessons.picture import Chart, Picture, Plane

MOST_CHECKS, EVERY = 120, 5
UNCHECKED = 0.01
"""A point that is not yet checked has this much of its colour."""


def draw(board: Board, values: Values) -> Picture:
    """Check the same predictions in three orders. The checks do not change the predictions."""
    beliefs, rng = propagate(board.graph(), board.given), np.random.default_rng([board.seed, 2])
    points = np.flatnonzero((board.given < 0) & (board.truth >= 0))
    accuracy = board.accuracy(beliefs.best) or 0.0
    orders = orders_of_checking(points, beliefs.margin, rng)
    noticed = rng.random(len(board.given)) >= values["overlooked"] / 100
    reported = board.wrong(beliefs.best) & noticed
    counts = [min(count, len(points)) for count in range(EVERY, MOST_CHECKS + 1, EVERY)]
    predicted = one_hot(beliefs.best, len(board.names))

    def plane(title: str, checked: Array, low: float, high: float) -> Plane:
        is_checked = np.isin(np.arange(len(predicted)), checked)
        verdict = "holds" if low - 1e-9 <= accuracy <= high + 1e-9 else "misses"
        shares = predicted * np.where(is_checked, 1, UNCHECKED)[:, None]
        note = f"{low:.0%} to {high:.0%}: {verdict} the truth"
        return Plane(title, shares, note, wrong=reported & is_checked)

    films, curves = [], {}
    for title, order in orders.items():
        found = zip(counts, intervals(reported[order], counts), strict=True)
        films.append([plane(title, order[:count], *ends) for count, ends in found])
        curves[title] = [1 - reported[order[:count]].sum() / max(count, 1) for count in counts]
    curves["Truth"] = [accuracy] * len(counts)
    return Picture(
        films,
        [f"{count} checks each. In truth, {accuracy:.0%} are right." for count in counts],
        Chart("Checks", counts, curves, percent=True),
        legend=(
            "A strong colour is a checked point, and × is an error that was found. "
            "The chart shows the share of checks that passed."
        ),
    )


PROOF = Demo(
    key="proof",
    title="Why a proof needs random checks",
    text=(
        "How many predictions are right? Three people check some, and each gives a 95% interval. "
        "A **random** sample resembles the rest, so its interval holds the truth at least 19 times "
        "in 20. **Chosen** points do not: the least sure look too bad, and the surest too good. "
        "That is why sslviz proves an accuracy by random checks."
    ),
    formula=r"P(\text{low}_t \le a \le \text{high}_t \text{ for all } t) \ge 0.95",
    letters=(
        "$P$ is a probability, and $a$ is the true accuracy. After $t$ random checks, the interval "
        "runs from low to high. You may stop at any $t$."
    ),
    task="Press Play. All three intervals narrow, but do they close in on the truth?",
    failure=(
        "A person who sees the prediction may accept a wrong one. Then even a random sample "
        "overstates the accuracy. So sslviz hides the prediction during a check."
    ),
    failing={"overlooked": 75},
    draw=draw,
    controls=[
        Slider(
            "overlooked",
            "Errors overlooked, %",
            0,
            (0, 25, 50, 75, 100),
            "The person who checks accepts this share of the wrong predictions.",
        )
    ],
    start={"noise": 90, "labels": 2},
    size=400,
)
