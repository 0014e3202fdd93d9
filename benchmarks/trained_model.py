"""The trained model on new rows, beside a forest and a logistic model trained on the export.

    python benchmarks/trained_model.py DATA/tables/*.csv
    python benchmarks/trained_model.py DATA/everyday/banking77.csv --embed --names

The classes are in the column `label`. A quarter of the rows is new, and the project has the rest.
The logistic peer gets the better of two penalties, chosen with hindsight.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import sslviz
from sslviz.data import table_from_frame
from sslviz.models import Model, learn_from


def run(path, seed, args):
    frame = pd.read_csv(path, dtype={"label": str}).sample(frac=1, random_state=seed)
    truth, classes = frame.pop("label"), None
    new, rows = frame[: len(frame) // 4], frame[len(frame) // 4 :]
    if args.names:
        classes = sorted(truth.unique())
    session = sslviz.open(rows, classes=classes, embed=args.embed, seed=seed)
    for _ in range(args.answers):
        session.label(row := session.suggest(), truth[row])
    export, snapshot = session.predictions(), session._project.settled()
    model = Model.from_bytes(learn_from(snapshot.dataset, snapshot).to_bytes())

    labeled = export["label"].notna().to_numpy()
    X, y = snapshot.dataset.features[labeled], export["label"][labeled].astype(str)
    test = snapshot.dataset.pipeline.transform(table_from_frame(new)), truth[new.index]
    lines = (LogisticRegression(C=C, max_iter=1000).fit(X, y).score(*test) for C in (1, 30))
    scores = {
        "project": np.mean((export["label"] == truth[rows.index])[export["source"] != "human"]),
        "model": np.mean(model.predict(new)["label"] == test[1]),
        "forest": RandomForestClassifier(random_state=seed).fit(X, y).score(*test),
        "logistic": max(lines),
    }
    return {"data": path.stem, "kind": model.first.kind} | {k: 100 * v for k, v in scores.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--answers", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--embed", action="store_true")
    parser.add_argument("--names", action="store_true", help="list the classes at the start")
    args = parser.parse_args()
    jobs = (delayed(run)(path, seed, args) for path in args.files for seed in range(args.seeds))
    runs = pd.DataFrame(Parallel(2)(jobs)).groupby("data", sort=False)
    table = runs.mean(numeric_only=True)
    table["lead"] = table["model"] - table[["forest", "logistic"]].max(axis=1)
    print(table.round(1).assign(kinds=runs["kind"].agg(" ".join)).to_string())


if __name__ == "__main__":
    main()
