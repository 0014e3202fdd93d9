"""This module has the training loop, which yields after each epoch."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from sslviz.models.batches import FullBatches, Minibatches, Problem
from sslviz.models.network import Network
from sslviz.models.objective import Losses, Strengths, objective
from sslviz.models.optimizers import OPTIMIZERS

FULL_BATCH_ROWS = 1000
BATCH_SIZE = 256
FULL_BATCH_EPOCHS = 200
MINIBATCH_STEPS = 500
FEWEST_EPOCHS = 20
RAMP = 0.3
"""The graph and entropy terms rise from 0 over this share of the training."""
WARM_RATE_FACTOR = 1 / 3
"""The learning rate is lower after a warm start, or the first few steps would undo it."""


@dataclass(frozen=True)
class Schedule:
    """A schedule says how to train. What is left as None follows from the size of the data."""

    hidden_units: int = 50
    optimizer: str = "adam"
    learning_rate: float | None = None
    epochs: int | None = None
    batch_size: int | None = None
    most_steps: int | None = None
    """If this is set, the epochs are cut short so that together they take about so many steps."""


def train(
    network: Network,
    problem: Problem,
    strengths: Strengths,
    schedule: Schedule,
    rng: np.random.Generator,
    *,
    warm: bool = False,
) -> Iterator[tuple[float, Losses]]:
    """Minimize the objective in place. Yield the share done and the losses after each epoch.

    Unless `network` is `warm` (pretrained), the graph and entropy terms come in gradually: at full
    strength they would hold a new network at the smoothest prediction, the same for every row. The
    learning rate falls to 0 over the second half, which averages out the noise of minibatches.
    """
    if not strengths.graph:
        problem = replace(problem, graph=None)
        if not strengths.entropy:
            problem = problem.labeled_only()
    batches, epochs = _batching(problem, schedule)
    optimizer = OPTIMIZERS[schedule.optimizer](network.parameters)
    rate = (WARM_RATE_FACTOR if warm else 1) * (schedule.learning_rate or optimizer.RATE)

    for epoch in range(epochs):
        history = []
        for step, batch in enumerate(batches.epoch(rng)):
            done = (epoch + (step + 0.5) / batches.per_epoch) / epochs
            risen = 1 if warm else min(1, done / RAMP)
            now = Strengths(risen * strengths.graph, risen * strengths.entropy, strengths.decay)
            losses, gradient = objective(network, batch, now)
            optimizer.step(gradient, rate * min(1, 2 * (1 - done)))
            history.append(losses)
        if len(history) > 1:
            losses = Losses(*(sum(term) / len(history) for term in zip(*history, strict=True)))
        yield (epoch + 1) / epochs, losses


def _batching(problem: Problem, schedule: Schedule) -> tuple[FullBatches | Minibatches, int]:
    """Return the batches, and how many epochs of them to take."""
    n = problem.features.shape[0]
    size = schedule.batch_size or (n if n <= FULL_BATCH_ROWS else BATCH_SIZE)
    if size >= n:
        return FullBatches(problem), schedule.epochs or FULL_BATCH_EPOCHS
    steps = math.ceil(n / size)
    epochs = schedule.epochs or max(FEWEST_EPOCHS, math.ceil(MINIBATCH_STEPS / steps))
    if schedule.most_steps:
        steps = min(steps, math.ceil(schedule.most_steps / epochs))
    return Minibatches(problem, size, steps), epochs
