"""What class names and a column of guesses are worth, when they are good and when they are bad.

    python benchmarks/knowledge.py names DATA/everyday/banking77.csv --embed
    python benchmarks/knowledge.py guesses DATA/suite/vehicle.csv
    python benchmarks/knowledge.py guesses DATA/llm/stance.csv --embed --methods as-it-is

The classes are in the column `label`, or in the array `y` of an `.npz`.
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from sslviz.data import ImportOptions, Role, load
from sslviz.experiments.simulate import blank_labeler, simulate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["names", "guesses"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--embed", action="store_true")
    parser.add_argument("--budgets", default="0,20,50,200")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--methods", help="those to run, by default all")
    args = parser.parse_args()
    budgets = sorted(map(int, args.budgets.split(",")))
    data = load_labeled(args.file, args.embed)
    methods = NAMES if args.kind == "names" else GUESSES
    print(f"{'answers':12}", *(f"{budget:5}" for budget in budgets))
    for name in args.methods.split(",") if args.methods else methods:
        runs = [methods[name](data, budgets, seed) for seed in range(args.seeds)]
        print(f"{name:12}", *(f"{100 * each:5.1f}" for each in np.mean(runs, axis=0)), flush=True)


def load_labeled(path, embed=False):
    column = "y" if path.suffix == ".npz" else "label"
    return load(path, ImportOptions(label_column=column, embed="default" if embed else None))


def ours(data, budgets, seed):
    return [each.accuracy for each in simulate(blank_labeler(data, seed), data.labels, budgets)]


def with_names(data, budgets, seed, rename=lambda names, rng: names):
    """The classes are listed under the names that `rename` gives them, which the answers use."""
    names, truth = np.unique(data.labels, return_inverse=True)
    names = np.array(rename(names, np.random.default_rng(seed)), object)
    return ours(replace(data, labels=names[truth], classes=dict.fromkeys(names, "")), budgets, seed)


def four_fifths(data, budgets, seed):
    names = np.random.default_rng(seed).permutation(np.unique(data.labels))
    return ours(replace(data, classes=dict.fromkeys(names[len(names) // 5 :], "")), budgets, seed)


def letters(names, rng):
    return [chr(ord("A") + place % 26) * (1 + place // 26) for place in range(len(names))]


def name_vectors(data):
    names, truth = np.unique(data.labels, return_inverse=True)
    return data.encode_texts([name.replace("_", " ") for name in names]), truth


def nearest_name(data, budgets, seed):
    vectors, truth = name_vectors(data)
    return [np.mean((data.features @ vectors.T).argmax(axis=1) == truth)] * len(budgets)


def logistic(data, budgets, seed):
    """Each name is one more example of its class. It asks by the smallest margin."""
    (vectors, truth), asked, scores = name_vectors(data), [], []
    model = LogisticRegression(C=100, warm_start=True, max_iter=1000, tol=1e-3)
    while len(scores) < len(budgets):
        model.fit(np.vstack([vectors, data.features[asked]]), [*range(len(vectors)), *truth[asked]])
        chances = model.predict_proba(data.features)
        chances[asked] = np.eye(len(vectors))[truth[asked]]
        if len(asked) in budgets:
            scores.append(np.mean(chances.argmax(axis=1) == truth))
        asked.append(int(np.ptp(np.partition(chances, -2)[:, -2:], axis=1).argmin()))
    return scores


def with_guesses(data, budgets, seed, guess):
    names, truth = np.unique(data.labels, return_inverse=True)
    guesses = names[guess(truth, np.random.default_rng(seed)) % len(names)]
    table = replace(data.table, frame=data.table.frame.assign(guess=guesses))
    return ours(replace(data, table=table, roles=data.roles | {"guess": Role.guess}), budgets, seed)


def scattered(truth, rng):
    """70% right. In every class, some rows are taken for the next class."""
    return truth + (rng.permutation(len(truth)) < 0.3 * len(truth))


def whole_classes(truth, rng):
    """70% right. Some classes are always taken for the next."""
    order = rng.permutation(truth.max() + 1)[truth] + rng.random(len(truth))
    return truth + (order < np.quantile(order, 0.3))


NAMES = {
    "names": with_names,
    "none": ours,
    "nearest": nearest_name,
    "logistic": logistic,
    "most-names": four_fifths,
    "letters": partial(with_names, rename=letters),
    "misdealt": partial(with_names, rename=lambda names, rng: rng.permutation(names)),
}
GUESSES = {
    "as-it-is": ours,
    "scattered": partial(with_guesses, guess=scattered),
    "whole": partial(with_guesses, guess=whole_classes),
    "random": partial(with_guesses, guess=lambda truth, rng: rng.permutation(truth)),
}

if __name__ == "__main__":
    main()
