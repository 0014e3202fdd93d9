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
from sslviz.experiments.methods import METHODS, MethodResult, Overrides, Task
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
        every = product(range(self.seeds), dict.fromkeys(self.methods), dict.fromkeys(self.labels))
        return [(method, labels, seed) for seed, method, labels in every]


class Split:
    """A split divides rows with known classes into those to learn from and those to score.

    `labels` (n,) are the known classes of the rows of `X` (n, d), with None where unknown.
    `test` (n,) marks the rows to score, which no method learns from. Without it, a quarter of each
    class is held out, the same rows every time.
    """

    def __init__(self, X: Any, labels: Any, test: Array | None, distance: str) -> None:
        self._features, self._distance = X, distance
        y, self.classes = pd.factorize(np.asarray(labels, object), sort=True)
        if len(self.classes) < 2:
            raise InputError(
                f"A comparison needs two classes or more, and found {len(self.classes)}."
            )
        test = hold_out(y) if test is None else np.asarray(test, bool)
        self.train, self.scored = np.flatnonzero(~test), np.flatnonzero(test & (y >= 0))
        if not len(self.scored):
            raise InputError("No test row has a label to score against. Label more rows.")
        self.answers = Answers(y[self.train], y[self.scored])

    def check(self, plan: ComparisonPlan) -> None:
        """Refuse now whatever would fail later."""
        reveal(self.answers.known, max(plan.labels), seed=0)
        if "laprls" in plan.methods:
            check_size(len(self.train))

    def task(self, overrides: Overrides, *, with_graph: bool, progress: Progress) -> Task:
        X = as_features(self._features)
        features, settings = X[self.train], GraphSettings(overrides.k, self._distance)
        graph = build_graph(features, settings, progress=progress) if with_graph else None
        return Task(features, X[self.scored], graph, self._distance, overrides, memo={})


class Answers(NamedTuple):
    known: Array  # (n,) the training rows' classes, or -1
    truth: Array  # (t,) the test rows' classes

    def score(self, method: str, labels: int, seed: int, result: MethodResult) -> Score:
        chosen = result.recipe._asdict() if result.recipe else {}
        return Score(method, labels, seed, float(np.mean(result.classes == self.truth)), chosen)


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

    The data is as for `Split`, and `jobs` and `scheduler` are as for `run_all`.
    """
    if jobs is not None:
        check_number("The number of jobs", jobs, Integral, 1)
    split = Split(X, labels, test, distance)
    split.check(plan)
    with_graph = any(METHODS[name].uses_graph for name in plan.methods)
    task = split.task(
        plan.overrides, with_graph=with_graph, progress=part(progress, 0, GRAPH_SHARE)
    )
    shared, scoring = (task, split.answers), part(progress, GRAPH_SHARE, 1)
    yield from run_all(_score, shared, plan.points, scoring, "scores", jobs, scheduler)


def mean_accuracies(scores: Iterable[Score]) -> pd.DataFrame:
    """Average over the seeds, with a row for each number of labels and a column for each method."""
    return score_table(scores).pivot_table("accuracy", index="labels", columns="series")


def _score(shared: tuple[Task, Answers], method: str, labels: int, seed: int) -> Score:
    task, answers = shared
    # The number of threads changes how sums are rounded, and training magnifies that.
    with threadpool_limits(1):
        result = METHODS[method].predict(task, reveal(answers.known, labels, seed), seed)
    return answers.score(method, labels, seed, result)
