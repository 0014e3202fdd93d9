"""This module computes what the other labels say at each labeled node."""

import numpy as np
from sklearn.utils import gen_batches

from sslviz.arrays import Array, Sparse
from sslviz.propagation.solution import HarmonicSolution
from sslviz.propagation.solver import Solver

PROBES = 48
"""On a large graph, more labels than this share solves."""


def leave_one_out(solution: HarmonicSolution) -> tuple[Array, Array]:
    """Return the labeled nodes (l,), and the values (K, l) at each if it alone were unlabeled.

    They are Y - A (Y - P) / diag(A), where A is what remains of L + τI between the labeled nodes
    once the others are eliminated. A (Y - P) is the current that each label feeds into the graph.
    Each entry of diag(A) takes a solve. Labels that share one miss each other's support, which
    is about one part in `PROBES` of all they have.
    """
    nodes = np.flatnonzero(~solution.solver.free)
    if not len(nodes):
        return nodes, solution.values[:, nodes]
    rows = solution.system[nodes]
    diagonal = conductances(solution.solver, rows)
    currents = np.array([rows @ values for values in solution.values])
    classes, shares, trust = solution.prior
    currents[np.searchsorted(solution.classes, classes)] -= trust * shares @ rows.T
    return nodes, np.maximum(solution.values[:, nodes] - currents / diagonal, 0)


def conductances(solver: Solver, rows: Sparse) -> Array:
    """Return diag(A) (l,), from the labeled nodes' `rows` (l, m) of L + τI."""
    nodes = np.flatnonzero(~solver.free)
    probes = len(nodes) if solver.exact else min(len(nodes), PROBES)
    probe_of = np.arange(len(nodes)) % probes
    diagonal = np.empty(len(nodes))
    for block in gen_batches(probes, max(1, 2**22 // len(solver.free))):
        held = (probe_of == np.arange(probes)[block, None]).astype(np.float32)
        potentials = solver.solve(-(held @ rows), rough=True)
        potentials[:, nodes] = held
        probed = held.any(axis=0)
        diagonal[probed] = ((rows @ potentials.T).T * held).sum(axis=0)[probed]
    return diagonal
