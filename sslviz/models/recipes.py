"""This module trains one network from a recipe: the hyperparameters chosen for a data set."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sslviz.models.batches import Problem
from sslviz.models.network import Network
from sslviz.models.objective import Losses, Strengths
from sslviz.models.training import Schedule, train
from sslviz.models.warm_start import propagated


class Recipe(NamedTuple):
    """A recipe has γ, κ and λ as in `Strengths`, and says whether to pretrain on propagation."""

    graph_weight: float = 0.0
    entropy_weight: float = 0.0
    weight_decay: float = 0.0
    pretrain: bool = False

    @property
    def uses_unlabeled_rows(self) -> bool:
        return bool(self.graph_weight or self.entropy_weight or self.pretrain)


class Epoch(NamedTuple):
    """This is the network after one more epoch. All epochs hold the same, changing network."""

    network: Network
    share: float
    losses: Losses


def train_recipe(
    recipe: Recipe, problem: Problem, schedule: Schedule, seed: int
) -> Iterator[Epoch]:
    """Train a new network on `problem`, and yield after each epoch."""
    rng = np.random.default_rng(seed)
    shape = problem.features.shape[1], schedule.hidden_units, problem.logit_count
    network = Network.random(shape, rng, problem.output)
    network.output_bias += problem.output.first_logits(problem.targets)
    strengths = Strengths(recipe.graph_weight, recipe.entropy_weight, recipe.weight_decay)
    start = 0.0
    if recipe.pretrain:
        start = 0.5
        decay = Strengths(decay=strengths.decay)
        warming = train(network, propagated(problem), decay, schedule, rng)
        yield from (Epoch(network, start * share, losses) for share, losses in warming)
    epochs = train(network, problem, strengths, schedule, rng, warm=recipe.pretrain)
    yield from (Epoch(network, start + (1 - start) * share, losses) for share, losses in epochs)
