"""sslviz against the ten-line scripts that people would write instead, on tables of mixed columns.

    python benchmarks/tables.py DATA/tables/*.csv

The classes are in the column `label`. The peers get sslviz's features, begin with ten random rows,
and then ask about the five of the smallest margin at a time.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from sslviz.data import ImportOptions, load
from sslviz.experiments.simulate import blank_labeler

PEERS = {
    "forest": lambda seed: RandomForestClassifier(random_state=seed),
    "logistic": lambda seed: LogisticRegression(max_iter=1000),
}
FIRST, BATCH = 10, 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--budgets", type=int, nargs="+", default=[20, 50, 100, 200])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    runs = Parallel(args.jobs)(
        delayed(run)(path, seed, args.budgets) for path in args.files for seed in range(args.seeds)
    )
    scores = pd.DataFrame([score for each in runs for score in each])
    for measure in ("all rows", "unanswered"):
        table = scores.pivot_table(measure, "table", "method", sort=False)
        table["lead"] = table["sslviz"] - table[list(PEERS)].max(axis=1)
        table.loc["mean"] = table.mean()
        print(f"\nAccuracy on {measure}, mean over the budgets\n{table.round(1)}")
    by_budget = scores.pivot_table("all rows", ["method", "table"], "budget")
    leads = by_budget.loc["sslviz"] - by_budget.loc["commonest"]
    print(f"\nsslviz less the commonest class\n{leads.round(1)}")


def run(path, seed, budgets):
    data = load(path, ImportOptions(label_column="label"))
    commonest = np.full(len(data), pd.Series(data.labels).mode()[0], object)
    loops = {"sslviz": ours(data, seed, budgets)}
    loops |= {name: by_margin(make(seed), data, seed, budgets) for name, make in PEERS.items()}
    loops["commonest"] = ((commonest, np.zeros(len(data), bool)) for _ in budgets)
    return [
        {
            "table": path.stem,
            "method": method,
            "budget": budget,
            "all rows": 100 * np.mean(answered | (predicted == data.labels)),
            "unanswered": 100 * np.mean((predicted == data.labels)[~answered]),
        }
        for method, loop in loops.items()
        for budget, (predicted, answered) in zip(budgets, loop, strict=True)
    ]


def ours(data, seed, budgets):
    labeler = blank_labeler(data, seed)
    for count in range(1, max(budgets) + 1):
        labeler.label(row := labeler.suggest(), data.labels[row])
        if count in budgets:
            found = labeler.predictions()
            yield found["label"].to_numpy(), (found["source"] == "human").to_numpy()


def by_margin(model, data, seed, budgets):
    """It asks at random until two classes are known."""
    order, answered = np.random.default_rng(seed).permutation(len(data)), np.zeros(len(data), bool)
    answered[order[:FIRST]] = True
    for count in range(FIRST, max(budgets) + 1, BATCH):
        predicted = np.full(len(data), data.labels[answered][0], object)
        if len(set(data.labels[answered])) > 1:
            chances = model.fit(data.features[answered], data.labels[answered]).predict_proba(
                data.features
            )
            predicted = model.classes_[chances.argmax(axis=1)]
            order = np.argsort(np.ptp(np.sort(chances, axis=1)[:, -2:], axis=1), kind="stable")
        if count in budgets:
            yield predicted, answered.copy()
        answered[order[~answered[order]][:BATCH]] = True


if __name__ == "__main__":
    main()
