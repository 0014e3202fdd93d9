"""This module has the forward and backward passes of a perceptron with one hidden layer."""

import numpy as np

from sslviz.arrays import Array, Matrix
from sslviz.models.outputs import SOFTMAX, Output
from sslviz.models.scaling import ROW_LENGTH, Scaling


class Network:
    """A network is p = output(sigmoid(x A + a) B + b), with d inputs, h units and K logits.

    A (d, h), B (h, K), a (h,) and b (K,) are views of one flat vector, `parameters`, so that an
    optimizer moves them all in one step. `weights` is the view of A and B together.
    """

    def __init__(
        self, shape: tuple[int, int, int], parameters: Array, output: Output = SOFTMAX
    ) -> None:
        d, h, K = self.shape = shape
        self.parameters, self.output = parameters, output
        self.weights = parameters[: d * h + h * K]
        self.hidden_weights = self.weights[: d * h].reshape(d, h)
        self.output_weights = self.weights[d * h :].reshape(h, K)
        self.hidden_bias = parameters[-K - h : -K]
        self.output_bias = parameters[-K:]

    def __reduce__(self) -> tuple:
        # A copy, or a trip to another process, must leave the views tied to the vector.
        return Network, (self.shape, self.parameters, self.output)

    @staticmethod
    def size(shape: tuple[int, int, int]) -> int:
        d, h, K = shape
        return (d + 1) * h + (h + 1) * K

    @classmethod
    def random(
        cls, shape: tuple[int, int, int], rng: np.random.Generator, output: Output
    ) -> "Network":
        """Return a randomly initialized network in float32, for scaled features."""
        d, h, K = shape
        network = cls(shape, np.zeros(cls.size(shape), np.float32), output)
        network.hidden_weights[:] = rng.normal(0, 1 / ROW_LENGTH, (d, h))
        network.output_weights[:] = rng.normal(0, h**-0.5, (h, K))
        network.output_bias[:] = -0.5 * network.output_weights.sum(axis=0)
        return network

    def forward(self, features: Matrix) -> tuple[Array, Array]:
        """Return the hidden units (n, h) of `features` (n, d), and the output's log p."""
        hidden = features @ self.hidden_weights
        hidden += self.hidden_bias
        # sigmoid(a) = (1 + tanh(a / 2)) / 2, which cannot overflow and which numpy vectorizes.
        hidden *= 0.5
        np.tanh(hidden, out=hidden)
        hidden *= 0.5
        hidden += 0.5
        # Column-major, because sums over a few classes are several times faster that way.
        logits = (self.output_weights.T @ hidden.T).T
        logits += self.output_bias
        return hidden, self.output.log_p(logits)

    def backward(self, features: Matrix, hidden: Array, at_logits: Array) -> Array:
        """Return the gradient, laid out like `parameters`, given the one at the logits (n, K)."""
        at_hidden = at_logits @ self.output_weights.T
        at_hidden *= hidden
        at_hidden *= 1 - hidden
        ones = np.ones(len(hidden), hidden.dtype)
        return np.concatenate(
            [
                (features.T @ at_hidden).ravel(),
                (hidden.T @ at_logits).ravel(),
                ones @ at_hidden,
                ones @ at_logits,
            ]
        )

    def probabilities(self, features: Matrix, scaling: Scaling | None = None) -> Array:
        """Return p (n, K), in double precision so that no row depends on the rows beside it."""
        precise = Network(self.shape, self.parameters.astype(np.float64), self.output)
        blocks = scaling.in_blocks(features) if scaling else [features]
        return np.exp(
            np.vstack([precise.forward(block)[1][:, : self.shape[2]] for block in blocks])
        )
