"""How a refit's cost grows with the rows, beside a step that only spreads one answer.

python benchmarks/refit_cost.py DATA/large/mnist.npz
"""

import argparse
from pathlib import Path

import numpy as np
from measuring import cap_memory, shifted_copies, step, timed

from sslviz import Labeler
from sslviz.loop.refits import thresholds

STEPS = 66


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[20_000, 70_000, 280_000])
    args = parser.parse_args()
    cap_memory()
    for rows in args.rows:
        X, truth = shifted_copies(args.file, rows)
        labeler = Labeler(X)
        labeler.suggest()
        seconds = np.array([timed(step, labeler, truth)[0] for _ in range(STEPS)])
        usual = np.median(seconds)
        refits = seconds[np.array(thresholds(STEPS, informed=False)) - 1] - usual
        print(
            f"{rows:,} rows: a step {usual:.2f} s, the median refit {np.median(refits):.2f} s, "
            f"the one with a new graph {refits.max():.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
