"""The three UCI experiments of Malkin, Subramanya and Bilmes (2009), and one on speech frames.

Each has the paper's hidden units and neighbours, and each UCI set as many training and test rows
as the paper's. All else is our default: there is no development set.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.preprocessing import StandardScaler

from sslviz.data import ImportOptions, load
from sslviz.experiments.compare import ComparisonPlan, compare, mean_accuracies
from sslviz.experiments.holdout import read_split
from sslviz.experiments.methods import Overrides

UCI = {
    # training rows, test rows, hidden units, numbers of labels
    "japanese_vowels": (270, 296, 25, (18, 54, 270)),
    "vehicle": (508, 210, 25, (20, 100, 508)),
    "pendigits": (3747, 3498, 45, (20, 100, 375)),
}
WINDOW = 7
SPEECH_TEST_BLOCK = 1000


def uci(data, name, seeds):
    train_count, test_count, hidden_units, labels = UCI[name]
    dataset = load(data / "papers" / f"{name}.csv", ImportOptions({}, "label"))
    order = np.random.default_rng(0).permutation(len(dataset))
    if "split" in dataset.table.frame:
        order = order[np.argsort(read_split(dataset.table, "split")[order], kind="stable")]
    rows = np.r_[order[:train_count], order[-test_count:]]
    X = dataset.table.frame.drop(columns=["label", "split"], errors="ignore").to_numpy(float)
    plan = ComparisonPlan(
        labels,
        seeds,
        ("ssl-mlp", "mlp", "laprls", "harmonic"),
        Overrides(hidden_units=hidden_units),
    )
    return X[rows], dataset.labels[rows], np.arange(len(rows)) >= train_count, plan


def speech(data, name, seeds):
    """Windows of 7 frames. The test is every fourth block, since adjacent windows overlap."""
    with np.load(data / "large" / f"{name}.npz") as stored:
        frames, y = stored["X"].astype(np.float32), stored["y"]
    centres = np.arange(WINDOW // 2, len(y) - WINDOW // 2)
    windows = centres[:, None] + np.arange(WINDOW) - WINDOW // 2
    is_test = np.arange(len(y)) // SPEECH_TEST_BLOCK % 4 == 3
    whole = (np.ptp(y[windows], axis=1) == 0) & (np.ptp(is_test[windows] * 1, axis=1) == 0)
    X, centres = frames[windows[whole]].reshape(whole.sum(), -1), centres[whole]
    plan = ComparisonPlan((800, 8000), seeds, ("ssl-mlp", "mlp"), Overrides(hidden_units=50, k=20))
    return X, y[centres], is_test[centres], plan


EXPERIMENTS = dict.fromkeys(UCI, uci) | {"fsdd_frames": speech}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path, help="holds papers/ and large/")
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()

    for name in args.only:
        X, y, test, plan = EXPERIMENTS[name](args.data, name, args.seeds)
        X = StandardScaler().fit(X[~test]).transform(X)
        means = mean_accuracies(compare(X, y, plan, test=test, jobs=args.jobs))
        print(f"{name}: {(~test).sum():,} training rows, {test.sum():,} test rows")
        print((100 * means[list(plan.methods)]).round(1), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
