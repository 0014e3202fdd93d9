"""The accuracy against the share of the rows that a language model was asked about.

    python benchmarks/asking.py DATA/llm/stance.csv DATA/llm/misinfo.csv --embed

The model's replies are replayed from the columns `guess` and `guess_confidence`. Nobody answers,
and the accuracy is against the column `label`. Each seed puts the rows in another order.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from knowledge import load_labeled
from sklearn.linear_model import LogisticRegression

from sslviz.data import Role
from sslviz.llm.agenda import Agenda
from sslviz.llm.asking import runs_of
from sslviz.project import Project, create_project
from sslviz.store import Catalog
from sslviz.store.replies import Reply, ReplyKind, Run, keep_replies


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--embed", action="store_true")
    parser.add_argument("--shares", default="0.05,0.1,0.25,0.5,0.75,1")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    shares = [float(share) for share in args.shares.split(",")]
    for path in args.files:
        data = load_labeled(path, args.embed)
        limits = [round(share * len(data)) for share in shares]
        table = {}
        for name, method in METHODS.items():
            orders = (np.random.default_rng(s).permutation(len(data)) for s in range(args.seeds))
            runs = [list(method(in_order(data, order), limits)) for order in orders]
            table[name] = 100 * np.mean(runs, axis=0)
        print(path.stem, pd.DataFrame(table, shares).T.round(1).to_string(), sep="\n", flush=True)


def in_order(data, order):
    table = replace(data.table, frame=data.table.frame.iloc[order].reset_index(drop=True))
    return replace(data, table=table, features=data.features[order], labels=data.labels[order])


def ours(data, limits, choose=Agenda.next_round):
    hidden = Role.label, Role.guess, Role.confidence
    blank = replace(
        data,
        roles={name: Role.ignored if role in hidden else role for name, role in data.roles.items()},
        labels=np.full(len(data), None),
        classes=dict.fromkeys(np.unique(data.labels), ""),
        confidences={},
    )
    guesses, stated = data.guesses["guess"], data.table.frame["guess_confidence"].astype(float)
    with tempfile.TemporaryDirectory() as folder:
        catalog = Catalog(Path(folder))
        project = Project(create_project(blank, catalog=catalog), catalog=catalog)
        classes = project.ledger.state.by_name
        for limit in limits:
            while True:
                seen = project.settled()
                if not (rows := choose(Agenda(seen, runs_of(project, seen), "m", "-", limit))):
                    break
                said = {
                    row: Reply(ReplyKind.guess, (classes[guesses[row]].id,), stated[row])
                    for row in rows
                }
                keep_replies(project.store, 0, seen.ledger, Run("m", "-", replies=said))
            yield np.mean(seen.predictions()["label"].to_numpy() == data.labels)


def at_random(data, limits):
    return ours(data, limits, lambda agenda: list(range(len(agenda.replies), agenda.limit)))


def logistic(data, limits):
    """It learns from the guesses of random rows, and predicts the others."""
    guesses = data.guesses["guess"]
    for limit in limits:
        model = LogisticRegression(C=10, max_iter=1000).fit(data.features[:limit], guesses[:limit])
        labels = np.r_[guesses[:limit], model.predict(data.features)[limit:]]
        yield np.mean(labels == data.labels)


METHODS = {"sslviz": ours, "sslviz, random rows": at_random, "logistic, random rows": logistic}

if __name__ == "__main__":
    main()
