"""The answers that a proof takes, beside a logistic model that is helped by hindsight.

    python benchmarks/proof_cost.py DATA/suite/digits.npz DATA/suite/vehicle.csv

The classes are in the column `label`, or in the array `y` of an `.npz`. The peer asks by smallest
margin. Its figure is a floor: the least, over all moments to freeze, of its answers so far plus
ln 20 / KL(its true error, the allowed error), which is what a test needs that knows the truth.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from peers import PEERS, as_points
from scipy.special import rel_entr

from sslviz import Labeler
from sslviz.data import ImportOptions, load
from sslviz.experiments.proving import simulate_proof


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--targets", default="0.95,0.98")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    targets = [float(target) for target in options.targets.split(",")]

    records = []
    for path in options.files:
        data = load(path, ImportOptions(label_column="y" if path.suffix == ".npz" else "label"))
        for seed in range(options.seeds):
            floors = np.full(len(targets), np.nan)
            if not options.no_peer:
                floors = peer_floors(data, np.array(targets), seed)
            for target, floor in zip(targets, floors, strict=True):
                labeler = Labeler(data.features, seed, distance=data.labeling_distance)
                run = simulate_proof(labeler, data.labels, target)
                records.append(
                    {"data": path.stem, "target": target, **run._asdict(), "peer": floor}
                )
                print(records[-1], flush=True)
    table = pd.DataFrame(records).groupby(["target", "data"], sort=False).mean().sort_index()
    print(table.to_string(float_format="{:.4g}".format))
    ratio = np.exp(np.log(table.answers / table.peer).mean())
    print(f"Answers over the peer's floor, geometric mean: {ratio:.2f}")


def peer_floors(data, targets, seed):
    truth = pd.factorize(data.labels)[0]
    points = as_points(data.features, data.labeling_distance)
    floors, next_look = targets * len(truth), 10
    for asked, predict in PEERS["logreg_margin"](points, truth, np.random.default_rng(seed)):
        if len(asked) >= floors.max():
            break
        if len(asked) >= next_look:
            next_look *= 1.03
            error = np.delete(predict() != truth, asked).mean()
            allowed = np.minimum((1 - targets) * len(truth) / (len(truth) - len(asked)), 1 - 1e-9)
            divergence = rel_entr(error, allowed) + rel_entr(1 - error, 1 - allowed)
            checks = np.where(error < allowed, np.log(20) / np.maximum(divergence, 1e-12), np.inf)
            floors = np.minimum(floors, len(asked) + checks)
    return floors


if __name__ == "__main__":
    main()
