"""This module has the optimizers. Both move `parameters` in place and overwrite `gradient`."""

import numpy as np

from sslviz.arrays import Array


class Adam:
    """Adam (Kingma and Ba 2015) scales each parameter's step by its own recent gradients."""

    RATE = 0.03
    MEAN_DECAY = 0.9
    SQUARE_DECAY = 0.99

    def __init__(self, parameters: Array) -> None:
        self.parameters = parameters
        self.mean = np.zeros_like(parameters)
        self.square = np.zeros_like(parameters)
        self.steps = 0

    def step(self, gradient: Array, rate: float) -> None:
        # `mean` and `square` are decayed sums. Their divisors go into the one scalar below,
        # which saves passes over the parameters.
        self.steps += 1
        self.mean *= self.MEAN_DECAY
        self.mean += gradient
        self.square *= self.SQUARE_DECAY
        self.square += np.square(gradient, out=gradient)
        mean_count = (1 - self.MEAN_DECAY**self.steps) / (1 - self.MEAN_DECAY)
        square_count = (1 - self.SQUARE_DECAY**self.steps) / (1 - self.SQUARE_DECAY)

        move = np.sqrt(self.square, out=gradient)
        move += 1e-8
        np.divide(self.mean, move, out=move)
        move *= rate * square_count**0.5 / mean_count
        self.parameters -= move


class SGD:
    """This is plain stochastic gradient descent, which the SSL-MLP paper uses."""

    RATE = 0.5

    def __init__(self, parameters: Array) -> None:
        self.parameters = parameters

    def step(self, gradient: Array, rate: float) -> None:
        gradient *= rate
        self.parameters -= gradient


OPTIMIZERS: dict[str, type[Adam] | type[SGD]] = {"adam": Adam, "sgd": SGD}
