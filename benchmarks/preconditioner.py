"""The solve behind one answer, with our preconditioner and with pyamg's.

OMP_NUM_THREADS=1 python benchmarks/preconditioner.py DATA/large/mnist.npz [--rows 100000]

pyamg is set up for the very labels that it solves with. In use, every answer would change them.
"""

import argparse
from pathlib import Path

import numpy as np
import pyamg
from measuring import cap_memory, shifted_copies, timed
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import reverse_cuthill_mckee

from sslviz.graph import GraphSettings, build_graph
from sslviz.propagation import HarmonicSolution
from sslviz.propagation.iterative import TOLERANCE, IterativeSolver

LABELS, SOLVES = 30, 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    args = parser.parse_args()
    cap_memory()
    graph = build_graph(shifted_copies(args.file, args.rows)[0], GraphSettings())
    system = HarmonicSolution(graph, np.full(graph.size, -1)).system
    free = np.arange(graph.size) >= LABELS
    asked = np.flatnonzero(free)[:SOLVES]

    setting_up, solver = timed(IterativeSolver, system, free)
    ours = np.median([timed(solver.column, node)[0] for node in asked])
    print(f"sslviz: set up in {setting_up:.2f} s, a solve in {ours:.3f} s")

    order = reverse_cuthill_mckee(system, symmetric_mode=True)
    order = order[free[order]]
    matrix = csr_matrix(system[order][:, order].sorted_indices(), dtype=float)
    methods = {
        "smoothed aggregation": lambda: pyamg.smoothed_aggregation_solver(matrix),
        "plain aggregation": lambda: pyamg.smoothed_aggregation_solver(matrix, smooth=None),
        "Ruge-Stuben": lambda: pyamg.ruge_stuben_solver(matrix),
    }
    for name, method in methods.items():
        setting_up, levels = timed(method)
        theirs = np.median([timed(solve, levels, order == node)[0] for node in asked])
        print(
            f"pyamg, {name}: set up in {setting_up:.2f} s, a solve in {theirs:.3f} s, "
            f"{theirs / ours:.1f} times ours",
            flush=True,
        )


def solve(levels, source):
    return levels.solve(source.astype(float), tol=TOLERANCE, accel="cg")


if __name__ == "__main__":
    main()
