"""This module makes folds for cross-validation on a few given labels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sslviz.arrays import Array
from sslviz.models.batches import Problem

FOLDS = 5
ENOUGH_HELD_OUT = 1000
"""Once this many labels have been held out, more folds would cost time and change little."""


def stratified_folds(targets: Array, rng: np.random.Generator) -> list[Array]:
    """Split the positions in `targets` (l, K) into folds that share each class evenly.

    A class's only label is in no fold: nothing could get it right, and the rest need it.
    """
    classes = targets.argmax(axis=1)
    order = rng.permutation(len(classes))
    order = order[np.argsort(classes[order], kind="stable")]
    order = order[np.bincount(classes)[classes[order]] > 1]
    folds = [order[start::FOLDS] for start in range(min(FOLDS, len(order)))]
    return [fold for i, fold in enumerate(folds) if i * len(fold) < ENOUGH_HELD_OUT]


def training_splits(problem: Problem, folds: list[Array]) -> Iterator[tuple[Problem, Array]]:
    """Yield for each fold the problem with its labels hidden, and the rows that had them."""
    for fold in folds:
        labeled, targets = np.delete(problem.labeled, fold), np.delete(problem.targets, fold, 0)
        yield replace(problem, labeled=labeled, targets=targets), problem.labeled[fold]
