"""This module computes equation 1 of Malkin, Subramanya and Bilmes (2009), and its gradient.

    J = Σ_labeled KL(t_i ‖ p_i) + γ Σ_ij w_ij KL(p_i ‖ p_j) + κ Σ_i KL(p_i ‖ uniform) + λ ‖θ‖²

We minimize J / l, for l labels among n rows, and write γ = graph · l / Σw, κ = entropy · l / n
and λ = decay. The first three terms are then means, so one `Strengths` suits data of any size.
Each term gives its value and its gradient at the logits. For tags, each KL is a sum over the tags.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array, Matrix, Sparse
from sslviz.models.network import Network
from sslviz.models.outputs import Output

TINY = 1e-30


class Strengths(NamedTuple):
    """These weigh the regularizers. With no `graph` and no `entropy`, J is supervised."""

    graph: float = 0.0
    entropy: float = 0.0
    decay: float = 0.0


class Losses(NamedTuple):
    """These are the four terms of J / l, each multiplied by its strength."""

    labels: float
    graph: float
    entropy: float
    decay: float


class AllEdges:
    """This is the graph term over every edge of `weights` (n, n), which may be directed."""

    def __init__(self, weights: Sparse) -> None:
        self.outgoing = weights
        self.incoming = weights.T.tocsr()
        self.out_degree = weights.sum(axis=1)[:, None]
        self.in_degree = weights.sum(axis=0)[:, None]

    def term(self, p: Array, log_p: Array, output: Output) -> tuple[float, Array]:
        """Return Σ_ij w_ij KL(p_i ‖ p_j) and its gradient, which acts on both ends of an edge."""
        value, gradient = _expectation(p, self.out_degree * log_p - self.outgoing @ log_p, output)
        gradient += self.in_degree * p - self.incoming @ p
        return value, gradient


@dataclass
class SampledEdges:
    """This is the graph term over b edges, from row i to row b + i, with `weights` (b, 1)."""

    weights: Array

    def term(self, p: Array, log_p: Array, output: Output) -> tuple[float, Array]:
        b = len(self.weights)
        gradient = np.empty_like(p)
        value, gradient[:b] = _expectation(p[:b], self.weights * (log_p[:b] - log_p[b:]), output)
        gradient[b:] = self.weights * (p[b:] - p[:b])
        return value, gradient


@dataclass
class Batch:
    """A batch holds the rows of one step."""

    features: Matrix
    """The features are (rows, d). Neighbours that are here only to end an edge come last."""
    labeled: Array | slice
    """These rows have `targets`."""
    targets: Array
    """The targets are laid out like p, with a row for each labeled row."""
    shares: Array
    """Each row before the neighbours stands for this share (rows, 1) of all n rows."""
    edges: AllEdges | SampledEdges | None
    """The edges' weights sum to 1, in expectation if they were sampled."""
    label_count: int
    """This is l, the number of labels in the whole data."""


def label_term(targets: Array, p: Array, log_p: Array, output: Output) -> tuple[float, Array]:
    """Return the mean of KL(t_i ‖ p_i), and its gradient. Targets that sum to 0 add nothing."""
    divergence = (targets * (np.log(targets + TINY) - log_p)).sum()
    return float(divergence) / len(p), (p * output.totals(targets) - targets) / len(p)


def entropy_term(shares: Array, p: Array, log_p: Array, output: Output) -> tuple[float, Array]:
    """Return Σ_i share_i KL(p_i ‖ uniform), and its gradient."""
    return _expectation(p, shares * (log_p + float(np.log(output.outcomes(p)))), output)


def objective(network: Network, batch: Batch, strengths: Strengths) -> tuple[Losses, Array]:
    """Return the terms of J / l on `batch`, and their sum's gradient by `network.parameters`."""
    hidden, log_p = network.forward(batch.features)
    p, output = np.exp(log_p), network.output
    at_logits = np.zeros_like(p)
    graph = entropy = 0.0

    rows = batch.labeled
    labels, at_logits[rows] = label_term(batch.targets, p[rows], log_p[rows], output)
    if strengths.graph and batch.edges:
        graph, at_term = batch.edges.term(p, log_p, output)
        at_logits += strengths.graph * at_term
    if strengths.entropy:
        rows = slice(len(batch.shares))
        entropy, at_term = entropy_term(batch.shares, p[rows], log_p[rows], output)
        at_logits[rows] += strengths.entropy * at_term

    gradient = network.backward(batch.features, hidden, at_logits[:, : network.shape[2]])
    weights, decay = network.weights, strengths.decay / batch.label_count
    gradient[: len(weights)] += 2 * decay * weights
    size = float(weights @ weights)
    losses = Losses(labels, strengths.graph * graph, strengths.entropy * entropy, decay * size)
    return losses, gradient


def _expectation(p: Array, q: Array, output: Output) -> tuple[float, Array]:
    """Return Σ_ic p_ic q_ic and its gradient at the logits, for q_i = c_i log p_i + a constant."""
    weighted = p * q
    return float(weighted.sum()), p * (q - output.totals(weighted))
