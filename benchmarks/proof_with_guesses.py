"""The answers that a proof takes when a language model has guessed every row.

    python benchmarks/proof_with_guesses.py DATA/llm/stance.csv DATA/llm/misinfo.csv --embed

The peer is logistic regression on the features, the guess, and the guess times the rank of its
confidence. It asks by smallest margin, and is helped by hindsight: its figure is the least, over
all moments to freeze, of its answers so far plus the random checks that its true errors need.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from knowledge import load_labeled
from sklearn.linear_model import LogisticRegression

from sslviz.experiments.proving import simulate_proof
from sslviz.experiments.simulate import blank_labeler
from sslviz.log.targets import Accuracy
from sslviz.stats.sequential import expected_evidence

STEP, GUESS_WEIGHT = 20, 0.02


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--embed", action="store_true")
    parser.add_argument("--target", type=float, default=0.9)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    records = []
    for path in args.files:
        data = load_labeled(path, args.embed)
        for seed in range(args.seeds):
            run = simulate_proof(blank_labeler(data, seed), data.labels, args.target)
            records.append({"data": path.stem, **run._asdict(), **peer(data, args.target, seed)})
            print(records[-1], flush=True)
    print(pd.DataFrame(records).groupby("data", sort=False).mean().round(3).to_string())


def peer(data, target, seed):
    names, truth = np.unique(data.labels, return_inverse=True)
    guesses, rows = np.searchsorted(names, data.guesses["guess"]), len(truth)
    said = np.eye(len(names))[guesses]
    X = np.hstack([data.features, said, said * data.confidence_ranks("guess")[:, None]])
    copy_of = np.unique(data.features, axis=0, return_inverse=True)[1]
    allowed, model = Accuracy(target).allowed(rows), LogisticRegression(C=3, warm_start=True)
    is_read = np.random.default_rng(seed).permutation(rows) < STEP
    reached, floor = rows, rows
    while (answers := int(is_read.sum())) < floor:
        model.fit(X, np.where(is_read, truth, guesses), np.where(is_read, 1, GUESS_WEIGHT))
        chances = model.predict_proba(X)
        known = pd.Series(truth[is_read]).groupby(copy_of[is_read]).last().reindex(copy_of)
        labels = np.where(known.notna(), known, chances.argmax(axis=1))
        if (errors := np.sum((labels != truth) & ~is_read)) < allowed:
            reached = min(reached, answers)
            floor = min(floor, answers + checks(rows - answers, errors, allowed))
        margins = np.ptp(np.sort(chances, axis=1)[:, -2:], axis=1) + known.notna().to_numpy()
        is_read[np.argsort(margins + 2 * is_read)[:STEP]] = True
    return {"peer is right enough": reached, "peer's proof": floor}


def checks(unread, errors, allowed):
    shares = np.arange(1, unread) / unread
    is_enough = expected_evidence(shares, np.full(len(shares), errors), allowed) >= np.log(20)
    return int(np.argmax(is_enough)) + 1 if is_enough.any() else unread


if __name__ == "__main__":
    main()
