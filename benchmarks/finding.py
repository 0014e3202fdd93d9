"""The search for a rare class: how much it reads, beside ASReview, and how often it claims falsely.

python benchmarks/finding.py reviews DATA --asreview ENV/bin/python   # ENV has asreview==3.0.8
python benchmarks/finding.py others DATA
python benchmarks/finding.py valid
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from sslviz.data import DEFAULT_MODEL, ImportOptions, load
from sslviz.experiments.finding import searches, simulate_finding, starting_rows
from sslviz.features.pretrained.texts import TextSettings
from sslviz.graph import GraphSettings, build_graph

RECALL = 0.95
TUNED_ON = ("ADHD", "Estrogens", "Opioids")
"""No default may be chosen by its results on any other review."""
OTHERS = {
    "everyday/sms_spam.csv": "spam",
    "everyday/banking77.csv": "card_arrival",
    "suite/letter.csv": "H",
    "everyday/trashnet": "glass",
}
OTHERS_UNSEEN = {"suite/pendigits.csv": "1", "suite/usps.npz": "3", "suite/mnist.npz": "8"}
HIDDEN = [(0.95, 38, 3), (0.8, 39, 10)]
"""A target, the hits that the ranking finds, and those it cannot: just too many for the target."""


def prepared(path, embed=None):
    options = ImportOptions(label_column=None if path.is_dir() else "label", embed=embed)
    dataset = load(path, options)
    return build_graph(dataset.features, GraphSettings(distance=dataset.labeling_distance)), dataset


def ours(graph, dataset, is_hit, seeds):
    """In per cent of the rows, but for the estimate's error, which is in points of recall."""
    needed, runs, errors, places = int(np.ceil(RECALL * is_hit.sum())), [], [], []
    for seed in range(seeds):
        reach = len(is_hit)
        for read, search in enumerate(searches(graph, dataset, is_hit, RECALL, seed), 2):
            if search.found >= needed:
                reach = min(reach, read)
            if read % 10 == 0 and search.ranked_left and search.likely_missed is not None:
                estimate = search.found / (search.found + search.likely_missed)
                errors.append(abs(estimate - search.found / is_hit.sum()))
        runs.append((reach / len(is_hit), read / len(is_hit), search.found / is_hit.sum()))
        places += (np.flatnonzero(is_hit[search.sequence])[:needed] + 1).tolist()
    reach, stop, _ = 100 * np.mean(runs, axis=0)
    least = 100 * min(recall for *_, recall in runs)
    place, error = 100 * np.mean(places) / len(is_hit), 100 * np.mean(errors)
    return {"reach": reach, "mean hit": place, "stop": stop, "least recall": least, "error": error}


def asreview(python, path, is_hit, seeds):
    task = {
        "file": str(path.resolve()),
        "hits": np.flatnonzero(is_hit).tolist(),
        "starts": [starting_rows(is_hit, seed) for seed in range(seeds)],
        "needed": int(np.ceil(RECALL * is_hit.sum())),
    }
    command = [python.absolute(), Path(__file__).resolve().with_name("asreview_peer.py")]
    with tempfile.TemporaryDirectory() as folder:  # ASReview leaves a cache where it runs.
        printed = subprocess.check_output(command, input=json.dumps(task).encode(), cwd=folder)
    places = 100 * np.array(json.loads(printed)) / len(is_hit)
    return {"ASReview reach": places[:, -1].mean(), "ASReview mean hit": places.mean()}


def logistic(X, is_hit, seed):
    """The rows that a balanced logistic regression reads. It is refitted as they grow by 2%."""
    read, needed = starting_rows(is_hit, seed), int(np.ceil(RECALL * is_hit.sum()))
    while is_hit[read].sum() < needed:
        model = LogisticRegression(class_weight="balanced", max_iter=1000)
        scores = model.fit(X[read], is_hit[read]).decision_function(X)
        scores[read] = -np.inf
        read += np.argsort(-scores)[: min(1 + len(read) // 50, len(is_hit) - len(read))].tolist()
    return 100 * (np.flatnonzero(is_hit[read])[needed - 1] + 1) / len(is_hit)


def reviews(args):
    if args.first_piece:
        pieces = TextSettings.pieces
        TextSettings.pieces = lambda *arguments: pieces(*arguments)[:1]
    table = {}
    for path in sorted((args.data / "screening").glob("*.csv")):
        row = {}
        for name, embed in (("words", None), ("embed", DEFAULT_MODEL)):
            graph, dataset = prepared(path, embed)
            is_hit = dataset.labels == "relevant"
            row |= {f"{name} {k}": v for k, v in ours(graph, dataset, is_hit, args.seeds).items()}
        if args.asreview:
            row |= asreview(args.asreview, path, is_hit, args.seeds)
        table[path.stem] = {"rows": len(is_hit), "hits": is_hit.sum(), **row}
    table = pd.DataFrame(table).T
    tuned = table.index.isin(TUNED_ON)
    means = {"tuned on": table[tuned].mean(), "kept out": table[~tuned].mean(), "all": table.mean()}
    return pd.concat([table, pd.DataFrame(means).T])


def others(args):
    table = {}
    for file, name in (OTHERS | OTHERS_UNSEEN).items():
        graph, dataset = prepared(args.data / file)
        is_hit, X = dataset.labels == name, graph.points[graph.node_of]
        X = X / X.std() if isinstance(X, np.ndarray) else X
        table[f"{file} {name}"] = {
            "rows": len(is_hit),
            "hits": is_hit.sum(),
            **ours(graph, dataset, is_hit, args.seeds),
            "logistic reach": np.mean([logistic(X, is_hit, seed) for seed in range(args.seeds)]),
        }
    return pd.DataFrame(table).T


def valid(args):
    """The hardest case: some hits are copies of the misses and rank last. Only draws find them."""
    table, rows = {}, 160
    for target, plain, hidden in HIDDEN:
        X = np.zeros((rows, 5))
        X[:plain] = np.random.default_rng(0).normal(8, size=(plain, 5))
        is_hit = (np.arange(rows) < plain) | (np.arange(rows) >= rows - hidden)
        graph = build_graph(X)
        runs = [simulate_finding(graph, None, is_hit, target, seed) for seed in range(args.runs)]
        table[f"{target:.0%} of {plain} + {hidden} hits"] = {
            "runs": len(runs),
            "false claims %": 100 * np.mean([run.recall < target for run in runs]),
            "mean recall %": 100 * np.mean([run.recall for run in runs]),
            "read %": 100 * np.mean([run.read_to_stop for run in runs]) / rows,
        }
    return pd.DataFrame(table).T


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parts = parser.add_subparsers(required=True)
    for part in (reviews, others, valid):
        flags = parts.add_parser(part.__name__)
        flags.set_defaults(part=part)
        if part is valid:
            flags.add_argument("--runs", type=int, default=400)
            continue
        flags.add_argument("data", metavar="DATA", type=Path)
        flags.add_argument("--seeds", type=int, default=3)
        if part is reviews:
            flags.add_argument("--asreview", metavar="PYTHON", type=Path)
            flags.add_argument("--first-piece", action="store_true", help="embed only the start")
    args = parser.parse_args()
    print(args.part(args).round(1).to_string())


if __name__ == "__main__":
    main()
