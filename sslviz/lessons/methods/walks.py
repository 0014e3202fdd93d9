"""This module finds the harmonic function by random walks, and as an electric network."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sslviz.arrays import Array, Sparse


def walk(W: Sparse, y: Array, starts: Array, rng: np.random.Generator) -> Iterator[Array]:
    """Yield each walker's point, at the start and after each step, until all have met a label.

    A step goes from i to j with the chance w_ij / Σ_j w_ij. Walkers with no way to a label never
    stop, so the caller must.
    """
    # Laid end to end, the weights of a row make an interval, and a uniform draw picks its edge.
    ends = np.r_[0, np.cumsum(W.data)]
    at = starts
    yield at
    while (moving := y[at] < 0).any():
        first, last = W.indptr[at[moving]], W.indptr[at[moving] + 1]
        edges = np.searchsorted(ends, rng.uniform(ends[first], ends[last]), side="right") - 1
        at = at.copy()
        at[moving] = W.indices[np.minimum(edges, last - 1)]
        yield at


class Circuit(NamedTuple):
    voltages: Array  # (n,), NaN where no wire leads to the battery
    wires: Array  # (edges, 2), each in the direction of its current
    currents: Array  # (edges,), not negative


def circuit(W: Sparse, y: Array, live: int) -> Circuit:
    """Hold the labels of the class `live` at 1 volt, and ground the other labels.

    Each edge is a resistor of conductance w. By Thomson's principle the voltages are those that
    turn the least power into heat. That is a least-squares problem over the wires, and owes nothing
    to the harmonic solver.
    """
    edges = sparse.triu(W, 1, format="coo")
    drops = np.eye(len(y))[edges.row] - np.eye(len(y))[edges.col]
    heat = np.sqrt(edges.data)[:, None] * drops
    components = connected_components(W, directed=False)[1]
    wired = np.isin(components, components[y >= 0])
    free = wired & (y < 0)

    voltages = (y == live).astype(float)
    voltages[free] = np.linalg.lstsq(heat[:, free], -heat @ voltages)[0]
    currents = edges.data * (drops @ voltages)
    wires = np.column_stack([edges.row, edges.col])
    wires[currents < 0] = wires[currents < 0, ::-1]
    return Circuit(np.where(wired, voltages, np.nan), wires, np.abs(currents))
