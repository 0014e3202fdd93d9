"""Accuracy per label, for sslviz and its peers, over files whose every row has a known class.

    python benchmarks/accuracy.py DATA/suite/*.npz DATA/suite/letter.csv --cache results.json

The classes are in the column `label`, or in the array `y` of an `.npz`.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from peers import PEERS, as_points
from sklearn.metrics import recall_score

from sslviz.data import ImportOptions, load
from sslviz.experiments.simulate import Checkpoint, blank_labeler, simulate

OURS = {"sslviz": {}, "sslviz_no_refit": {"refit": False}, "sslviz_random": {"strategy": "random"}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--budgets", default="10,20,50,100,200")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--methods", default=",".join(["sslviz", *PEERS]))
    parser.add_argument("--cache", type=Path, help="keeps the peers' results from run to run")
    options = parser.parse_args()
    budgets = sorted(int(budget) for budget in options.budgets.split(","))

    cache = (
        json.loads(options.cache.read_text()) if options.cache and options.cache.exists() else {}
    )
    records = []
    for path in options.files:
        data = load(path, ImportOptions(label_column="y" if path.suffix == ".npz" else "label"))
        for method in options.methods.split(","):
            key = f"{path.name} {len(data)} {method} {budgets} {options.seeds}"
            if method in OURS or key not in cache:
                print(path.stem, method, file=sys.stderr)
                cache[key] = measure(method, data, budgets, options.seeds)
            records += [(path.stem, method, *point) for point in cache[key]]
            if options.cache:
                options.cache.write_text(json.dumps(cache))
    report(pd.DataFrame(records, columns=["data", "method", *Checkpoint._fields]))


def measure(method, data, budgets, seeds):
    """The checkpoints of every seed, or none if the method stalls."""
    try:
        return [point for seed in range(seeds) for point in run(method, data, budgets, seed)]
    except TimeoutError:
        return []


def run(method, data, budgets, seed):
    if method in OURS:
        yield from simulate(blank_labeler(data, seed, **OURS[method]), data.labels, budgets)
        return
    truth = pd.factorize(data.labels)[0]
    loop = PEERS[method](
        as_points(data.features, data.labeling_distance), truth, np.random.default_rng(seed)
    )
    asked, all_found_after = [], None
    for budget in budgets:
        while len(asked) < min(budget, len(truth)):
            asked, predict = next(loop)
            if all_found_after is None and len(set(truth[asked])) == truth.max() + 1:
                all_found_after = len(asked)
        guesses = predict()
        guesses[asked] = truth[asked]
        balanced = recall_score(truth, guesses, average="macro")
        yield Checkpoint(budget, np.mean(guesses == truth), balanced, all_found_after)


def report(points):
    last = points[points.budget == points.budget.max()]
    # A run that never saw every class counts as having needed the whole budget.
    questions = last.assign(questions=last.all_found_after.astype(float).fillna(last.budget))
    points[["accuracy", "balanced_accuracy"]] *= 100
    tables = {
        "Accuracy, mean over the budgets": (points, "method", "accuracy"),
        "Balanced accuracy": (points, "method", "balanced_accuracy"),
        "Questions until every class is found": (questions, "method", "questions"),
        "Accuracy of sslviz by budget": (points[points.method == "sslviz"], "budget", "accuracy"),
    }
    for title, (rows, columns, values) in tables.items():
        table = rows.pivot_table(values, "data", columns, sort=False)
        if peers := [name for name in table if name in PEERS]:
            table["best peer"] = table[peers].agg("min" if values == "questions" else "max", axis=1)
        table.loc["mean"] = table.mean(skipna=False)
        print(f"\n{title}\n{table.to_string(float_format='%.1f', na_rep='-')}")


if __name__ == "__main__":
    main()
