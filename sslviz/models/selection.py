"""The safe default: choose a recipe by how well it predicts labels that were hidden from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from sslviz.arrays import Array
from sslviz.models.batches import Problem
from sslviz.models.folds import stratified_folds, training_splits
from sslviz.models.objective import Losses
from sslviz.models.recipes import Recipe, train_recipe
from sslviz.models.training import Schedule

SUPERVISED = tuple(Recipe(weight_decay=decay) for decay in (0.03, 0.003, 0.3))
SEMI_SUPERVISED = (
    Recipe(10.0, 0.0, 1e-4, pretrain=True),
    Recipe(0.1, 0.0, 0.003, pretrain=True),
    Recipe(1.0, 0.1, 0.003, pretrain=False),
)
"""Trust the graph, only start from it, or let it nudge. In each list the first is the best bet."""
VALIDATION_STEPS = 1000

Candidate = TypeVar("Candidate")


class FixedSettings(NamedTuple):
    """The parts of a `Recipe` that the caller has set. None is left to be chosen."""

    graph_weight: float | None = None
    entropy_weight: float | None = None
    weight_decay: float | None = None
    pretrain: bool | None = None

    def applied(self, recipes: Iterable[Recipe]) -> list[Recipe]:
        """Those that still differ. No graph term means no graph, and no term on unlabeled rows."""
        given = {name: value for name, value in self._asdict().items() if value is not None}
        if self.graph_weight == 0:
            given = {"entropy_weight": 0.0, "pretrain": False} | given
        return list(dict.fromkeys(recipe._replace(**given) for recipe in recipes))


class HeldOut(NamedTuple):
    """The share of some given labels that were predicted by networks that never saw them."""

    accuracy: float
    labels: int


def choose(
    problem: Problem,
    fixed: FixedSettings,
    schedule: Schedule,
    seed: int,
    report: Callable[[float, Losses], None],
) -> tuple[Recipe, HeldOut | None]:
    """The best supervised recipe, unless one that uses the graph clearly beats it."""
    supervised = fixed.applied(SUPERVISED)
    semi = [] if fixed.graph_weight == 0 else fixed.applied(SEMI_SUPERVISED)
    semi = [recipe for recipe in semi if recipe not in supervised]
    folds = stratified_folds(problem.targets, np.random.default_rng(seed))
    if not folds or None not in fixed:
        return (semi or supervised)[0], None

    schedule = replace(schedule, most_steps=VALIDATION_STEPS)
    recipes, found = supervised + semi, {}
    for i, recipe in enumerate(recipes):
        parts = []
        for j, (rest, rows) in enumerate(training_splits(problem, folds)):
            for epoch in train_recipe(recipe, rest, schedule, seed):
                report((i + (j + epoch.share) / len(folds)) / len(recipes), epoch.losses)
            parts.append(epoch.network.probabilities(problem.features[rows]))
        found[recipe] = np.vstack(parts)

    targets = problem.targets[np.concatenate(folds)]
    best = winner(supervised, semi, found, targets)
    return best, HeldOut(_accuracy(found[best], targets), len(targets))


def winner(
    supervised: Sequence[Candidate],
    semi: Sequence[Candidate],
    found: Mapping[Candidate, Array],
    targets: Array,
) -> Candidate:
    """`found` has each setting's probabilities (h, K) for `targets` that were hidden from it."""
    baseline = min(supervised, key=lambda candidate: brier(found[candidate], targets))
    better = [candidate for candidate in semi if _beats(found[candidate], found[baseline], targets)]
    return max(better, key=lambda candidate: np.sum(found[candidate] * targets), default=baseline)


def _beats(p: Array, baseline: Array, targets: Array) -> bool:
    """It gives the right class more by a standard error, and not merely by being more certain."""
    gains = ((p - baseline) * targets).sum(axis=1)
    clear = gains.mean() > gains.std() / np.sqrt(len(gains))
    earned = brier(p, targets) < brier(baseline, targets)
    return clear and earned and _accuracy(p, targets) >= _accuracy(baseline, targets)


def brier(p: Array, targets: Array) -> float:
    return float(np.square(p - targets).sum())


def _accuracy(p: Array, targets: Array) -> float:
    return float(np.mean(p.argmax(axis=1) == targets.argmax(axis=1)))
