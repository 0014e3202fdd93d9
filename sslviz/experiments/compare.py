"""This module computes learning curves: each method's accuracy against the number of labels."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from itertools import product
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from sslviz.arrays import Array
from sslviz.errors import InputError, check_choice
from sslviz.experiments.holdout import hold_out, reveal
from sslviz.experiments.methods import METHODS, Overrides, Task
from sslviz.experiments.workers import run_all
from sslviz.graph import GraphSettings, as_features, build_graph
from sslviz.models.inputs import check_number
from sslviz.models.laprls import check_size
from sslviz.progress import Progress, part, silent
from sslviz.store.runs import Score, score_table

MOST_SEEDS = 1000
GRAPH_SHARE = 0.05


@dataclass(frozen=True)
class ComparisonPlan:
    """A plan asks for one score for each method, number of labels and seed."""

    labels: tuple[int, ...] = (20, 40, 100)
    seeds: int = 3
    methods: tuple[str, ...] = tuple(METHODS)
    overrides: Overrides = field(default_factory=Overrides)

    def __post_init__(self) -> None:
        if not self.labels or not self.methods:
            raise InputError("There is nothing to compare. Give a method and a number of labels.")
        for count in self.labels:
            check_number("The number of labels", count, Integral, 1)
        if check_number("The number of seeds", self.seeds, Integral, 1) > MOST_SEEDS:
            raise InputError(f"The number of seeds is {self.seeds}. Use at most {MOST_SEEDS}.")
        for method in self.methods:
            check_choice("method", method, METHODS)

    @property
    def points(self) -> list[tuple[str, int, int]]:
        """List each (method, labels, seed), seed by seed, so that whole curves appear early."""
        every = product(range(self.seeds), dict.fromkeys(self.labels), dict.fromkeys(self.methods))
        return [(method, labels, seed) for seed, labels, method in every]


class _Split(NamedTuple):
    task: Task
    known: Array  # (n,) the training rows' classes, or -1
    truth: Array  # (t,) the test rows' classes


def compare(
    X: Any,
    labels: Any,
    plan: ComparisonPlan,
    *,
    test: Array | None = None,
    distance: str = "euclidean",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Generator[Score, None, None]:
    """Yield each score of `plan` as it finishes. No result depends on where it was computed.

    `labels` (n,) are the known classes of the rows of `X` (n, d), with None where unknown.
    `test` (n,) marks the rows to score, which no method learns from. Without it, a quarter of each
    class is held out, the same rows every time. `jobs` and `scheduler` are as for `run_all`.
    """
    if jobs is not None:
        check_number("The number of jobs", jobs, Integral, 1)
    split = _split(X, labels, plan, test, distance, part(progress, 0, GRAPH_SHARE))
    scoring = part(progress, GRAPH_SHARE, 1)
    yield from run_all(_score, split, plan.points, scoring, "scores", jobs, scheduler)


def mean_accuracies(scores: Iterable[Score]) -> pd.DataFrame:
    """Average over the seeds, with a row for each number of labels and a column for each method."""
    return score_table(scores).pivot_table("accuracy", index="labels", columns="series")


def _split(
    X: Any, labels: Any, plan: ComparisonPlan, test: Array | None, distance: str, progress: Progress
) -> _Split:
    """Split the rows and build the graph, after refusing whatever would fail later."""
    X = as_features(X)
    y, classes = pd.factorize(np.asarray(labels, object), sort=True)
    if len(classes) < 2:
        raise InputError(f"A comparison needs two classes or more, and found {len(classes)}.")
    test = hold_out(y) if test is None else np.asarray(test, bool)
    train, scored = np.flatnonzero(~test), np.flatnonzero(test & (y >= 0))
    if not len(scored):
        raise InputError("No test row has a label to score against. Label more rows.")
    reveal(y[train], max(plan.labels), seed=0)
    if "laprls" in plan.methods:
        check_size(len(train))

    settings = GraphSettings(plan.overrides.k, distance)
    features, graph = X[train], None
    if set(plan.methods) != {"mlp"}:
        graph = build_graph(features, settings, progress=progress)
    return _Split(Task(features, X[scored], graph, distance, plan.overrides), y[train], y[scored])


def _score(split: _Split, method: str, labels: int, seed: int) -> Score:
    # The number of threads changes how sums are rounded, and training magnifies that.
    with threadpool_limits(1):
        result = METHODS[method].predict(split.task, reveal(split.known, labels, seed), seed)
    chosen = result.recipe._asdict() if result.recipe else {}
    return Score(method, labels, seed, float(np.mean(result.classes == split.truth)), chosen)
