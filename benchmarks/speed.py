"""The library's waits on one large file, each beside a peer's in the same run.

python benchmarks/speed.py DATA/large/mnist.npz [--components 50]
"""

import argparse
import time
from pathlib import Path

import graphlearning as gl
import numpy as np
import pandas as pd
from measuring import peak_gigabytes, step, timed
from peers import NEIGHBOURS, as_points
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from sslviz import Labeler
from sslviz.data import ImportOptions, load

STEPS, THOUGHTFUL_STEPS = 60, 15


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--components", type=int, help="use so many principal components")
    args = parser.parse_args()
    data = load(args.file, ImportOptions(label_column="y"))
    X, truth, distance = data.features, pd.factorize(data.labels)[0], data.labeling_distance
    if args.components:
        X, distance = PCA(args.components, random_state=0).fit_transform(X), "euclidean"

    opening, labeler = timed(open_to_question, X)
    search = NearestNeighbors(n_neighbors=NEIGHBOURS + 1).fit(points := as_points(X, distance))
    searching, (distances, indices) = timed(search.kneighbors, points)
    compare("Open to first question", opening, "scikit-learn's exact search", searching)

    steps = [timed(step, labeler, truth)[0] for _ in range(STEPS)]
    asked = np.flatnonzero(labeler.predictions().source == "human")
    weights = gl.weightmatrix.knn(None, NEIGHBOURS, knn_data=(indices, distances + 1e-9))
    peer = gl.ssl.laplace(weights)
    refits = [timed(peer.fit, asked, truth[asked])[0] for _ in range(3)]
    refit = "GraphLearning's refit", np.median(refits)
    compare("A whole step, median", np.median(steps), *refit)
    compare("The mean, refits included", np.mean(steps), *refit)
    print(f"  the slowest, which learns from the labels in this thread: {max(steps):.1f} s")
    waits = [wait_after_thinking(labeler, truth) for _ in range(THOUGHTFUL_STEPS)]
    for name, seconds in zip(("new labels", "next question"), np.median(waits, 0), strict=True):
        compare(f"After 1 s of thought, to the {name}", seconds, *refit)
    print(f"Peak memory, with the peers': {peak_gigabytes():.2f} GB")


def open_to_question(X):
    labeler = Labeler(X)
    labeler.suggest()
    return labeler


def wait_after_thinking(labeler, truth):
    row = labeler.suggest()
    time.sleep(1)
    spreading = timed(lambda: (labeler.label(row, truth[row]), labeler.predictions()))[0]
    return spreading, spreading + timed(labeler.suggest)[0]


def compare(what, ours, peer, theirs):
    print(f"{what}: {ours:.3f} s; {peer}: {theirs:.2f} s; {theirs / ours:.1f}x", flush=True)


if __name__ == "__main__":
    main()
