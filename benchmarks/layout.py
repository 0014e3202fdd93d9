"""The NumPy UMAP beside umap-learn's, from the same neighbours and the same start.

python benchmarks/layout.py DATA/papers/usps.npz DATA/everyday/banking77.csv ...

Times are CPU seconds. umap-learn's leave out its import and its compiling, which are shown apart.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.neighbors import NearestNeighbors

from sslviz.data import ImportOptions, load
from sslviz.data.samples import load_sample
from sslviz.graph import GraphSettings, build_graph, umap_numpy
from sslviz.graph.layout import pca_layout


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    datasets = [load(file, ImportOptions()) for file in parser.parse_args().files]
    for place, dataset in enumerate([load_sample("digits"), *datasets]):
        graph = build_graph(dataset.features, GraphSettings(distance=dataset.labeling_distance))
        classes = (dataset.labels if dataset.answers is None else dataset.answers)[graph.first_row]
        if place == 0:
            print(f"umap-learn's first map: {cpu_timed(umap_learn, graph)[0]:.1f} s")
        for method in (in_numpy, umap_learn):
            seconds, placed = cpu_timed(method, graph)
            near = NearestNeighbors(n_neighbors=10).fit(placed).kneighbors(return_distance=False)
            kept = (near[:, :, None] == graph.neighbours.indices[:, None]).any(axis=2).mean()
            alike = np.mean(classes[near] == classes[:, None])
            print(
                f"{dataset.name:12} {method.__name__:12} {seconds:5.1f} s, "
                f"neighbours kept {kept:.1%}, of the same class {alike:.1%}",
                flush=True,
            )


def cpu_timed(method, graph):
    start = time.process_time()
    placed = method(graph)
    return time.process_time() - start, placed


def in_numpy(graph):
    placed = umap_numpy.embed(umap_numpy.memberships(graph.neighbours), pca_layout(graph))
    return np.nan_to_num(placed)


def umap_learn(graph):
    import umap

    # It expects each point first among its own neighbours, and -1 for a missing one.
    distances = np.column_stack([np.zeros(graph.size, np.float32), graph.neighbours.distances])
    indices = np.column_stack([np.arange(graph.size), graph.neighbours.indices])
    indices[np.isinf(distances)] = -1
    start = pca_layout(graph)
    start /= np.abs(start).max()
    known = {"n_neighbors": indices.shape[1], "precomputed_knn": (indices, distances)}
    with warnings.catch_warnings(action="ignore"):
        placed = umap.UMAP(**known, init=start, min_dist=0.5, random_state=0).fit_transform(start)
    return np.nan_to_num(placed)


if __name__ == "__main__":
    main()
