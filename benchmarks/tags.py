"""How well tags are predicted, beside one logistic model for each tag, and the keys for a row.

    python benchmarks/tags.py DATA/tags/nlupp_banking.csv DATA/tags/goemotions.csv [--words]

A file has the columns text and tags, and NAME_tags.csv beside it lists the tags. The logistic
models see the same features, and ask ten rows at a time by their summed doubt.
"""

import argparse
import re
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from sslviz.data import DEFAULT_MODEL, ImportOptions, Role, load, read_classes
from sslviz.experiments.fields import KnownField, Simulation
from sslviz.table.tag_cells import read_tags
from sslviz.ui.label.asks import LIKELIEST_TAGS

BUDGETS, BATCH = (0, 50, 200), 10
KEYS_FROM, KEYS_TO = 100, 200
BINS = [0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--words", action="store_true", help="do without the embedding")
    args = parser.parse_args()
    for file in args.files:
        field, seeds = read_field(file, embed=not args.words), range(args.seeds)
        truth = np.array([[name in own for name in field.dataset.classes] for own in field.answers])
        scores, keys, pairs = zip(*(ours(field, truth, seed) for seed in seeds), strict=True)
        peers = [logistic(field.dataset.features, truth, seed) for seed in seeds]
        table = {"sslviz": np.mean(scores, axis=0), "logistic models": np.mean(peers, axis=0)}
        print(f"{file.stem}: micro-F1\n{(100 * pd.DataFrame(table, BUDGETS).T).round(1)}")
        asked, others = np.mean(keys, axis=0)
        print(f"Keys after {KEYS_FROM} answers: {asked:.2f} a question, {others:.2f} any open row")
        pairs = pd.concat(pairs)
        print(pairs.groupby(["answers", pd.cut(pairs["said"], BINS)]).mean().round(3).unstack(0))


def read_field(file, embed=True):
    options = ImportOptions(
        roles={"tags": Role.ignored},
        embed=DEFAULT_MODEL if embed else None,
        classes=read_classes(file.with_name(f"{file.stem}_tags.csv")),
    )
    dataset = load(file, options)
    tags = read_tags(dataset.table.frame["tags"])
    return KnownField(dataset, np.fromiter((own or () for own in tags), object), has_tags=True)


def ours(field, truth, seed):
    """The micro-F1 by budget, the mean keys, and the probabilities beside what is true."""
    person, scores, asked, pairs = Simulation([field], seed), [], [], []
    letters = letters_to_find(list(field.dataset.classes))
    for count in range(max(BUDGETS) + 1):
        result = person.loops[0].result()
        rows = np.flatnonzero(result.state.is_open)
        if count in BUDGETS:
            scores.append(person.scores()[0]["micro_f1"])
            said, true = result.row_chances[rows].ravel(), truth[rows].ravel()
            pairs.append(pd.DataFrame({"answers": count, "said": said, "true": true}))
        if count == KEYS_FROM:
            others = np.mean([keys(result, row, truth[row], letters) for row in rows])
        row = person.read()
        if KEYS_FROM <= count < KEYS_TO:
            asked.append(keys(result, row, truth[row], letters))
    return scores, (np.mean(asked), others), pd.concat(pairs)


def keys(result, row, true, letters):
    """Enter, a key for each wrong tick among the likeliest, and a search for each other one."""
    ticked = result.row_tags[row]
    likeliest = np.lexsort([-result.row_chances[row], ~ticked])[:LIKELIEST_TAGS]
    wrong = np.flatnonzero(ticked != true)
    return 1 + sum(1 if tag in likeliest else letters[tag] + 1 for tag in wrong)


def letters_to_find(names):
    """So many letters of each name put it first in the search of `web/common/choices.js`."""
    names = [re.sub(r"[\s_-]+", " ", name.lower()) for name in names]

    def first(typed):
        return min(names, key=lambda name: (name != typed, not name.startswith(typed)))

    return [next(n for n in range(1, 99) if first(name[:n]) == name) for name in names]


def logistic(X, truth, seed):
    asked, scores = np.random.default_rng(seed).permutation(len(truth))[:BATCH], [0.0]
    while len(asked) <= max(BUDGETS):
        chances = np.column_stack([one_tag(X, asked, tag[asked]) for tag in truth.T])
        chances[asked] = truth[asked]
        if len(asked) in BUDGETS:
            scores.append(f1_score(truth, chances > 0.5, average="micro"))
        asked = np.r_[asked, np.argsort(-(chances * (1 - chances)).sum(axis=1))[:BATCH]]
    return scores


def one_tag(X, asked, labels):
    if labels.all() or not labels.any():
        return np.full(X.shape[0], float(labels[0]))
    model = LogisticRegression(C=10, class_weight="balanced").fit(X[asked], labels)
    return model.predict_proba(X)[:, 1]


if __name__ == "__main__":
    main()
