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
from scipy.special import rel_entr
from sklearn.linear_model import LogisticRegression

from sslviz.data import ImportOptions, load
from sslviz.experiments.proving import simulate_proof
from sslviz.experiments.simulate import blank_labeler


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
                labeler = blank_labeler(data, seed)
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
    X, rows = data.features / np.std(data.features), len(truth)
    order = np.random.default_rng(seed).permutation(rows)
    asked = order[: max(10, np.argmax(truth[order] != truth[order[0]]) + 1)]
    model, floors = LogisticRegression(max_iter=1000), targets * rows
    while len(asked) < floors.max():
        unread = np.delete(np.arange(rows), asked)
        chances = model.fit(X[asked], truth[asked]).predict_proba(X[unread])
        error = np.mean(model.classes_[chances.argmax(axis=1)] != truth[unread])
        allowed = np.minimum((1 - targets) * rows / len(unread), 1 - 1e-9)
        divergence = rel_entr(error, allowed) + rel_entr(1 - error, 1 - allowed)
        checks = np.where(error < allowed, np.log(20) / np.maximum(divergence, 1e-12), np.inf)
        floors = np.minimum(floors, len(asked) + checks)
        second, first = np.sort(chances, axis=1)[:, -2:].T
        asked = np.append(asked, unread[np.argsort(first - second)[: 1 + len(asked) // 50]])
    return floors


if __name__ == "__main__":
    main()
