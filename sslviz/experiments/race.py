"""This module compares query strategies, each of which labels a project again from the start."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple, Self

import numpy as np
from threadpoolctl import threadpool_limits

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.errors import check_choice
from sslviz.experiments.simulate import simulate
from sslviz.experiments.workers import run_all
from sslviz.graph import Graph
from sslviz.labeler import Labeler
from sslviz.log import Ledger, Settings, actions
from sslviz.log.classes import LabelClass
from sslviz.loop import Loop
from sslviz.loop.features import Encode
from sslviz.progress import Progress, silent
from sslviz.queries import STRATEGIES
from sslviz.result import Result
from sslviz.store.runs import Score

CHECKPOINTS = 10


class Start(NamedTuple):
    """This is all that a project knows apart from its labels, in a form that a process can get."""

    dataset: Dataset
    graph: Graph
    settings: Settings
    classes: list[LabelClass]
    """The merged and deleted classes are here too, since guesses and names follow them."""
    vectors: dict[str, Array | None]
    """Each class's wording is already embedded, so that no worker needs the language model."""

    @classmethod
    def of(cls, dataset: Dataset, result: Result, encode: Encode) -> Self:
        classes = list(result.state.every_class.values())
        wordings = [each.wording for each in classes if each.wording]
        vectors = {}
        if wordings and dataset.pipeline.text_block:
            vectors = dict(zip(wordings, encode(wordings), strict=True))
        # The media stay in the project's file, and their features are all that the loop reads.
        dataset = replace(dataset, table=replace(dataset.table, media=None))
        return cls(dataset, result.graph, result.state.settings, classes, vectors)

    def labeler(self, strategy: str, seed: int) -> Labeler:
        """Return the project's loop with no labels, asking by `strategy`."""
        loop = Loop(
            Ledger(len(self.dataset), replace(self.settings, strategy=strategy)),
            lambda _: self.graph,
            dataset=self.dataset,
            encode=lambda texts: [self.vectors[text] for text in texts],
            seed=seed,
        )
        loop.apply(actions.Inherit(self.classes, np.zeros(0, np.int64)))
        return Labeler._driving(loop)


def budgets(questions: int) -> list[int]:
    """Return the numbers of answers to score at, evenly spaced up to the last question."""
    return sorted({-(-questions * step // CHECKPOINTS) for step in range(1, CHECKPOINTS + 1)})


def race(
    start: Start,
    answers: Array,
    strategies: Sequence[str],
    *,
    questions: int,
    seeds: int,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Generator[list[Score], None, None]:
    """Yield the scores of each strategy and seed as they finish. `jobs` is as for `run_all`."""
    for strategy in strategies:
        check_choice("strategy", strategy, STRATEGIES)
    calls = list(product(range(seeds), strategies))
    yield from run_all(
        _curve, (start, answers, budgets(questions)), calls, progress, "curves", jobs
    )


def _curve(shared: tuple[Start, Array, list[int]], seed: int, strategy: str) -> list[Score]:
    start, answers, stops = shared
    with threadpool_limits(1):  # The calls have a core each.
        points = simulate(start.labeler(strategy, seed), answers, stops)
        return [Score(strategy, point.budget, seed, point.accuracy) for point in points]
