"""The time from texts to their full graph, with word features, and what the search misses.

    OMP_NUM_THREADS=1 python benchmarks/many_texts.py FILES --rows 10000 100000
    python benchmarks/many_texts.py DATA/everyday/{banking77,clinc150}.csv --accuracy

Each text is a random pair of sentences from the files that have a column `text`. Those recur, which
makes neighbours easy to find. So `--accuracy` takes the files' own texts, and shortens the index's
lists to the share that they would hold of the most `--rows`. It scores propagation from random
labels, beside that on the exact graph.
"""

import argparse
import re
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from measuring import peak_gigabytes

from sslviz.data import prepare, table_from_frame
from sslviz.graph import GraphSettings, build_graph, nearest, neighbours, postings
from sslviz.learners import propagate

SETTINGS, CHECKED = GraphSettings(distance="cosine"), 300


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--accuracy", action="store_true")
    args = parser.parse_args()
    frames = [frame for frame in map(pd.read_csv, args.files) if "text" in frame]
    labeled = pd.concat(frames, ignore_index=True).dropna(subset="text")
    if args.accuracy:
        compare(labeled, max(args.rows))
    else:
        grow(labeled.text, args.rows)


def grow(sources, sizes):
    split = [each for text in sources for each in re.split(r"(?<=[.!?])\s+", text.strip())]
    sentences, totals = np.array(split, object), []
    for rows in sizes:
        first, second = np.random.default_rng(0).integers(len(sentences), size=(2, rows))
        texts = sentences[first] + " " + sentences[second]
        start = time.process_time()
        data = prepare(table_from_frame(pd.DataFrame({"text": texts})))
        middle = time.process_time()
        graph = build_graph(data.features, SETTINGS, empty=data.empty)
        _ = graph.weights
        end = time.process_time()
        totals.append(end - start)
        print(
            f"{rows:,} texts: features {middle - start:.1f} s, graph {end - middle:.1f} s of CPU, "
            f"{totals[-1] / totals[0]:.1f} times the first, {peak_gigabytes():.2f} GB, "
            f"recall {recall(graph):.1%}"
        )


def compare(labeled, rows):
    X = prepare(table_from_frame(labeled[["text"]])).features
    exact, truth = build_graph(X, SETTINGS), pd.factorize(labeled.label)[0]
    holders = postings.HOLDERS * len(labeled) // rows
    with patch.object(neighbours, "EXACT_LIMIT", 0), patch.object(postings, "HOLDERS", holders):
        graph = build_graph(X, SETTINGS)
    print(f"{len(labeled):,} texts, in lists of {holders}: recall {recall(graph):.1%}")
    for each in (1, 5):
        ours, theirs = (accuracy(one, truth, each) for one in (graph, exact))
        print(f"{each} labels a class: {ours:.1%}, and {theirs:.1%} on the exact graph")


def recall(graph):
    """The share of the found neighbours that are as near as the true tenth."""
    nodes = np.random.default_rng(0).permutation(np.flatnonzero(graph.linked))[:CHECKED]
    bars = nearest(graph.points, graph.points[nodes], SETTINGS.k + 1).distances[:, -1:]
    return np.mean(graph.neighbours.distances[nodes] <= bars + 1e-4)


def accuracy(graph, truth, each):
    scores = []
    for seed in range(2):
        shuffled = pd.Series(truth).sample(frac=1, random_state=seed)
        given = np.isin(np.arange(len(truth)), shuffled.groupby(shuffled).head(each).index)
        best = propagate(graph, np.where(given, truth, -1)).best
        scores.append(np.mean(best[graph.node_of] == truth))
    return np.mean(scores)


if __name__ == "__main__":
    main()
