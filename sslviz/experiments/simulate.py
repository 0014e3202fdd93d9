"""In a simulation, a column of known answers plays the person."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.errors import InputError
from sslviz.graph import build_graph
from sslviz.labeler import Labeler
from sslviz.log import Ledger, Settings, add_classes
from sslviz.loop import Loop
from sslviz.loop.features import brought_classes


class Checkpoint(NamedTuple):
    budget: int
    accuracy: float
    """This is the export's, over all rows with an answer. An unreached row is wrong."""
    balanced_accuracy: float
    """This is the mean over the classes of the share of their rows that is right."""
    all_found_after: int | None
    """It took so many questions to see every class, if all have been seen."""


def blank_labeler(dataset: Dataset, seed: int, **settings: Any) -> Labeler:
    """It knows the data's list of classes and its guesses, and nothing of its labels."""
    graphs = partial(build_graph, dataset.features, empty=dataset.empty, seed=seed)
    ledger = Ledger(len(dataset), Settings(distance=dataset.labeling_distance, **settings))
    loop = Loop(ledger, graphs, dataset=dataset, seed=seed)
    if classes := brought_classes(dataset):
        loop.apply(add_classes(classes))
    return Labeler._driving(loop)


def simulate(
    labeler: Labeler,
    answers: Array,
    budgets: Sequence[int],
    *,
    mistakes: float = 0.0,
    seed: int = 0,
) -> Iterator[Checkpoint]:
    """Answer a `labeler` that has no labels yet, and score at each budget, smallest first.

    A row whose answer is None is never asked about or scored. With the chance `mistakes`, an
    answer is any other class. A question that comes again counts again.
    """
    truth, names = pd.factorize(answers)
    known = truth >= 0
    if not known.any():
        raise InputError("The label column is empty, so there are no answers to simulate with.")
    labeler.skip(np.flatnonzero(~known))
    rng = np.random.default_rng(seed)
    asked, unseen, all_found_after = 0, set(range(len(names))), None
    for budget in sorted(set(budgets)):
        while asked < budget and (row := labeler.suggest()) is not None:
            answer = fallible(truth[row], len(names), mistakes, rng)
            labeler.label(row, names[answer])
            asked += 1
            unseen.discard(answer)
            if not unseen and all_found_after is None:
                all_found_after = asked
        scores = score_classes(labeler.predictions()["label"].to_numpy(), answers)
        yield Checkpoint(budget, scores["accuracy"], scores["balanced_accuracy"], all_found_after)


def score_classes(labels: Array, answers: Array) -> dict[str, float]:
    """Score the rows whose answer is not None."""
    truth = pd.factorize(answers)[0]
    right, truth = (labels == answers)[truth >= 0], truth[truth >= 0]
    by_class = np.bincount(truth, right) / np.bincount(truth)
    return {"accuracy": float(right.mean()), "balanced_accuracy": float(by_class.mean())}


def fallible(answer: int, classes: int, mistakes: float, rng: np.random.Generator) -> int:
    """Return the answer or, with the chance `mistakes`, any other of the classes."""
    if classes > 1 and rng.random() < mistakes:
        return int((answer + rng.integers(1, classes)) % classes)
    return answer
