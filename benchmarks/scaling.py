"""How time and memory grow with the rows, which are shifted copies of MNIST's pictures.

OMP_NUM_THREADS=1 python benchmarks/scaling.py DATA/large/mnist.npz [--rows 100000 1000000]

Each size is a new process. There are no refits, and no time to think.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from measuring import cap_memory, peak_gigabytes, shifted_copies, step, timed

from sslviz import Labeler
from sslviz.graph import GraphSettings, build_graph
from sslviz.graph.growing import grow_graph

STEPS = 15
COLUMNS = "The graph, s", "Adding 1%, s", "A step, s", "Peak, GB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    args = parser.parse_args()
    cap_memory()
    print("| Rows |", " | ".join(COLUMNS), "|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        found = list(processes.map(partial(measure, args.file), args.rows))
    names = [*(f"{rows:,}" for rows in args.rows), "Last against first"]
    for name, figures in zip(names, [*found, np.divide(found[-1], found[0])], strict=True):
        print(f"| {name} |", " | ".join(f"{each:.2f}" for each in figures), "|")


def measure(file, rows):
    X, truth = shifted_copies(file, rows + rows // 100)
    return *graph_times(X, rows), step_time(X[:rows], truth[:rows]), peak_gigabytes()


def graph_times(X, rows):
    building, graph = timed(build_graph, X[:rows], GraphSettings())
    return building, timed(grow_graph, graph, X, GraphSettings())[0]


def step_time(X, truth):
    """Every class has a label before the steps are timed."""
    labeler = Labeler(X, refit=False)
    for name, row in enumerate(np.unique(truth, return_index=True)[1]):
        labeler.label(row, name)
    return np.median([timed(step, labeler, truth)[0] for _ in range(STEPS)])


if __name__ == "__main__":
    main()
