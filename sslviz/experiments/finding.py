"""This simulation searches for one class, with a column of known answers as the person."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.errors import InputError
from sslviz.goals.recall import RecallGoal, start_search
from sslviz.graph import Graph
from sslviz.log import Ledger, Settings, add_classes, label_by_name
from sslviz.loop import Loop
from sslviz.phrases import listed
from sslviz.stats.recall import Search, allowed_misses


class FindingRun(NamedTuple):
    read_to_reach: int
    """So many rows were read when the recall was truly reached, or all after a false stop."""
    read_to_stop: int
    recall: float
    """This is the truth at the stop."""


def hits_of(answers: Array, name: Hashable) -> Array:
    """(n,) Say whether a row is of the class. A blank answer is no hit."""
    is_hit = answers == name
    if not is_hit.any():
        known = [str(each) for each in pd.unique(answers[pd.notna(answers)])]
        choices = f"Its classes are {listed(known, 12)}." if known else "It is empty."
        raise InputError(f"The label column has no class {name!r}. {choices}")
    if is_hit.all():
        raise InputError(f"Every row is of the class {name!r}, so there is nothing to search for.")
    return is_hit


def starting_rows(is_hit: Array, seed: int) -> list[int]:
    """Return one random hit and one random miss."""
    rng = np.random.default_rng(seed)
    return [int(rng.choice(np.flatnonzero(kind))) for kind in (is_hit, ~is_hit)]


def searches(
    graph: Graph,
    dataset: Dataset | None,
    is_hit: Array,
    target: float,
    seed: int,
    description: str = "",
) -> Iterator[Search]:
    """Yield the search after the starting rows and after each answer, until nothing is asked."""
    ledger = Ledger(len(is_hit), Settings(refit=False))
    loop = Loop(ledger, lambda _: graph, dataset=dataset, seed=seed)
    loop.apply(add_classes({True: description}))
    loop.apply(label_by_name(starting_rows(is_hit, seed), [True, False]))
    loop.apply(start_search(True, target, seed))
    while isinstance(goal := loop.goals().leading, RecallGoal):
        yield goal.search
        if not (questions := loop.questions()):
            return
        loop.apply(label_by_name([questions[0].row], [bool(is_hit[questions[0].row])]))


def simulate_finding(
    graph: Graph,
    dataset: Dataset | None,
    is_hit: Array,
    target: float,
    seed: int,
    description: str = "",
) -> FindingRun:
    hits, reached = int(is_hit.sum()), len(is_hit)
    for search in searches(graph, dataset, is_hit, target, seed, description):
        read = len(is_hit) - search.unread
        if hits - search.found <= allowed_misses(search.found, target):
            reached = min(reached, read)
    return FindingRun(reached, read, search.found / hits)
