"""A model from a project that knows its class names, on new rows, against the project on its own.

Each fold holds out a fifth of the texts, and the project is labeled on the rest. Beside the model
is one that learned from the given labels alone.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import sslviz
from sslviz.data import table_from_frame
from sslviz.models import Model, learn_from, train_model


def fold(frame, is_new, classes, budgets, with_peer):
    rows, new = frame[~is_new], frame[is_new]
    session = sslviz.open(rows[["text"]], classes=classes, embed=True)
    table, answers = table_from_frame(new[["text"]]), 0
    for budget in budgets:
        for _ in range(answers, answers := budget):
            row = session.suggest()
            session.label(row, rows["label"][row])
        found, snapshot = session.predictions(), session._project.settled()
        right = (found["label"] == rows["label"])[found["source"] != "human"]
        models = {"model": learn_from(snapshot.dataset, snapshot)}
        if with_peer and budget:
            models["given alone"] = train_model(snapshot.dataset, snapshot.given_names())
        scores = {"answers": budget, "project": right.mean()}
        for name, model in models.items():
            labels = Model.from_bytes(model.to_bytes()).predict(table)["label"].to_numpy()
            scores[name] = np.mean(labels == new["label"].to_numpy())
        yield scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", metavar="FILE", type=Path, help="a CSV with `text` and `label`")
    parser.add_argument("classes", metavar="LIST", type=Path)
    parser.add_argument("--budgets", type=int, nargs="+", default=[0, 50, 200])
    parser.add_argument("--folds", type=int, choices=range(1, 6), default=5)
    parser.add_argument("--peer", action="store_true", help="also train on the given labels alone")
    args = parser.parse_args()

    frame = pd.read_csv(args.file)
    fifths = np.random.default_rng(0).permutation(len(frame)) % 5
    runs = pd.DataFrame(
        scores
        for fifth in range(args.folds)
        for scores in fold(frame, fifths == fifth, args.classes, args.budgets, args.peer)
    )
    runs = 100 * runs.set_index("answers")
    gaps = (runs["project"] - runs["model"]).groupby("answers").agg(["mean", "min", "max"])
    print(runs.groupby("answers").mean().join(gaps.add_suffix(" gap")).round(1))


if __name__ == "__main__":
    main()
