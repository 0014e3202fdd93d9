"""This module compares query strategies, each of which labels the same data from the start."""

from collections.abc import Generator, Sequence
from itertools import product
from typing import Any

from threadpoolctl import threadpool_limits

from sslviz.arrays import Array
from sslviz.errors import check_choice
from sslviz.experiments.simulate import simulate
from sslviz.experiments.workers import run_all
from sslviz.labeler import Labeler
from sslviz.progress import Progress, silent
from sslviz.queries import STRATEGIES
from sslviz.store.runs import Score

CHECKPOINTS = 10


def budgets(questions: int) -> list[int]:
    """Return the numbers of answers to score at, evenly spaced up to the last question."""
    return sorted({-(-questions * step // CHECKPOINTS) for step in range(1, CHECKPOINTS + 1)})


def race(
    X: Any,
    answers: Array,
    strategies: Sequence[str],
    *,
    questions: int,
    seeds: int,
    distance: str | None = None,
    progress: Progress = silent,
) -> Generator[list[Score], None, None]:
    """Yield the scores of each strategy and seed as they finish, in worker processes."""
    for strategy in strategies:
        check_choice("strategy", strategy, STRATEGIES)
    calls = list(product(range(seeds), strategies))
    shared = X, answers, budgets(questions), distance
    yield from run_all(_curve, shared, calls, progress, "curves")


def _curve(
    shared: tuple[Any, Array, list[int], str | None], seed: int, strategy: str
) -> list[Score]:
    X, answers, stops, distance = shared
    with threadpool_limits(1):  # The calls have a core each.
        points = simulate(Labeler(X, seed, strategy=strategy, distance=distance), answers, stops)
        return [Score(strategy, point.budget, seed, point.accuracy) for point in points]
