"""Every row's ten nearest neighbours, beside three libraries at a recall of 0.95.

OMP_NUM_THREADS=1 python benchmarks/neighbours.py DATA/large/mnist.npz [--rows 100000]

Each peer gets the cheapest setting that reaches the recall, and finding it is not timed. Ours is.
"""

import argparse
from pathlib import Path

import faiss
import numpy as np
from measuring import cap_memory, shifted_copies, timed
from pynndescent import NNDescent
from usearch.index import Index

from sslviz.graph import find_neighbours, nearest
from sslviz.graph.approximate import _index

K, RECALL, CHECKED = 10, 0.95, 2000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    args = parser.parse_args()
    cap_memory()
    X = shifted_copies(args.file, args.rows)[0]
    true = nearest(X, X[:CHECKED], K + 1).indices[:, 1:]

    def recall(found):
        return (true[:, :, None] == found[:CHECKED, None, :]).any(axis=2).mean()

    ours, found = timed(find_neighbours, X, K, "euclidean", 0)
    print(f"sslviz: {ours:.1f} s, recall {recall(found.indices):.3f}", flush=True)
    for name in args.peers:
        seconds, found = PEERS[name](X, recall)
        print(
            f"{name}: {seconds:.1f} s, recall {recall(found):.3f}; "
            f"we take {ours / seconds:.2f} times that",
            flush=True,
        )


def cheapest(X, recall, build, search):
    """`search(index, queries, effort)` gives the neighbours."""
    building, index = timed(build)
    effort = next(n for n in range(1, 200) if recall(search(index, X[:CHECKED], n)) >= RECALL)
    searching, found = timed(search, index, X, effort)
    return building + searching, found


def faiss_cells(X, recall, coded=False):
    cells = int(2 * len(X) ** 0.5)

    def build():
        return _index(X, X[: 30 * cells], cells, coded)

    def search(index, queries, effort):
        faiss.extract_index_ivf(index).nprobe = effort
        if coded:
            index.k_factor = 3
        return index.search(queries, K + 1)[1]

    return cheapest(X, recall, build, search)


def faiss_graph(X, recall):
    def build():
        index = faiss.IndexHNSWFlat(X.shape[1], 16)
        index.add(X)
        return index

    def search(index, queries, effort):
        index.hnsw.efSearch = K + effort
        return index.search(queries, K + 1)[1]

    return cheapest(X, recall, build, search)


def usearch(X, recall):
    threads = faiss.omp_get_max_threads()

    def build():
        index = Index(ndim=X.shape[1], metric="l2sq", dtype="f32", expansion_add=40)
        index.add(np.arange(len(X)), X, threads=threads)
        return index

    def search(index, queries, effort):
        index.expansion_search = K + effort
        return index.search(queries, K + 1, threads=threads).keys

    return cheapest(X, recall, build, search)


def pynndescent(X, recall):
    def descend(points, width):
        jobs = faiss.omp_get_max_threads()
        return NNDescent(points, n_neighbors=width, n_jobs=jobs, random_state=0).neighbor_graph[0]

    descend(X[:5000], K)  # It compiles itself.
    for width in range(K + 1, 60, 2):
        seconds, found = timed(descend, X, width)
        if recall(found[:, : K + 1]) >= RECALL:
            break
    return seconds, found[:, : K + 1]


PEERS = {
    "faiss-codes": lambda X, recall: faiss_cells(X, recall, coded=True),
    "faiss-cells": faiss_cells,
    "faiss-hnsw": faiss_graph,
    "usearch": usearch,
    "pynndescent": pynndescent,
}

if __name__ == "__main__":
    main()
