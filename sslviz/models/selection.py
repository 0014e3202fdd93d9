"""This module chooses a recipe by cross-validation on the given labels."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
"""These use the graph strongly, as a start, or weakly. Each list begins with its default."""
VALIDATION_STEPS = 1000

Candidate = TypeVar("Candidate")


class FixedSettings(NamedTuple):
    """These are the parts of a `Recipe` that the caller has set. None is left to be chosen."""

    graph_weight: float | None = None
    entropy_weight: float | None = None
    weight_decay: float | None = None
    pretrain: bool | None = None

    def applied(self, recipes: Iterable[Recipe]) -> list[Recipe]:
        """Apply these to `recipes`, without repeats. With γ = 0, κ and pretraining default off."""
        given = {name: value for name, value in self._asdict().items() if value is not None}
        if self.graph_weight == 0:
            given = {"entropy_weight": 0.0, "pretrain": False} | given
        return list(dict.fromkeys(recipe._replace(**given) for recipe in recipes))


class HeldOut(NamedTuple):
    """This is the cross-validated accuracy on so many of the given labels, or pairs with a tag."""

    accuracy: float
    labels: int


def choose(
    problem: Problem,
    fixed: FixedSettings,
    schedule: Schedule,
    seed: int,
    report: Callable[[float, Losses], None],
) -> tuple[Recipe, HeldOut | None]:
    """Return the best supervised recipe, unless one that uses the graph clearly beats it."""
    supervised = fixed.applied(SUPERVISED)
    semi = [] if fixed.graph_weight == 0 else fixed.applied(SEMI_SUPERVISED)
    semi = [recipe for recipe in semi if recipe not in supervised]
    folds = stratified_folds(problem.targets, np.random.default_rng(seed))
    if not folds or None not in fixed:
        return (semi or supervised)[0], None

    schedule = replace(schedule, most_steps=VALIDATION_STEPS)
    recipes = supervised + semi

    def held_out(recipe: Recipe) -> Iterator[Array]:
        done = recipes.index(recipe)
        for j, (rest, rows) in enumerate(training_splits(problem, folds)):
            for epoch in train_recipe(recipe, rest, schedule, seed):
                report((done + (j + epoch.share) / len(folds)) / len(recipes), epoch.losses)
            chances = epoch.network.probabilities(problem.features[rows])
            yield problem.output.cases(chances, problem.targets[folds[j]])

    targets = problem.targets[np.concatenate(folds)]
    targets = problem.output.cases(targets[:, : problem.logit_count], targets)
    best, found = winner(supervised, semi, held_out, targets)
    return best, HeldOut(_accuracy(found, targets), len(targets))


def winner(
    supervised: Sequence[Candidate],
    semi: Sequence[Candidate],
    held_out: Callable[[Candidate], Iterable[Array]],
    targets: Array,
) -> tuple[Candidate, Array]:
    """Pick a candidate, and return it with its probabilities (h, K) for the held-out `targets`.

    Among those of `semi` that beat the best of `supervised`, the one that denies the true classes
    the least probability wins. `held_out` gives the probabilities fold by fold. That is costly, so
    a candidate is dropped once it has denied more than the leader did on all folds.
    """
    baselines = ((each, np.vstack(list(held_out(each)))) for each in supervised)
    best = baseline = min(baselines, key=lambda pair: brier(pair[1], targets))
    least_denied = np.inf
    for candidate in semi:
        p = np.zeros((0, targets.shape[1]))
        for fold in held_out(candidate):
            p = np.vstack([p, fold])
            if (denied := len(p) - np.sum(p * targets[: len(p)])) >= least_denied:
                break
        else:
            if _beats(p, baseline[1], targets):
                best, least_denied = (candidate, p), denied
    return best


def _beats(p: Array, baseline: Array, targets: Array) -> bool:
    """Say whether `p` leads on the true class by a standard error, and not just by being surer."""
    gains = ((p - baseline) * targets).sum(axis=1)
    clear = gains.mean() > gains.std() / np.sqrt(len(gains))
    earned = brier(p, targets) < brier(baseline, targets)
    return clear and earned and _accuracy(p, targets) >= _accuracy(baseline, targets)


def brier(p: Array, targets: Array) -> float:
    return float(np.square(p - targets).sum())


def _accuracy(p: Array, targets: Array) -> float:
    return float(np.mean(p.argmax(axis=1) == targets.argmax(axis=1)))
