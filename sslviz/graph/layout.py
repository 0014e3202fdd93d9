"""This module places each node on the map."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from sslviz import paths
from sslviz.arrays import Array
from sslviz.graph import umap_numpy
from sslviz.graph.build import Graph
from sslviz.graph.exact import Neighbours
from sslviz.graph.neighbours import find_neighbours
from sslviz.graph.routes import nearest_source
from sslviz.progress import Progress, silent

FEWEST_FOR_UMAP = 12
MOST_FOR_NUMPY = 20_000
"""Up to so many nodes, NumPy has the map in about the time that umap-learn takes to start."""
MOST_FOR_UMAP = 100_000
"""A larger graph is laid out on a sample, and its other nodes are placed beside their nearest."""
LONGEST_WAIT = 1800
"""After so many seconds, umap-learn is taken to hang."""


def pca_layout(graph: Graph) -> Array:
    """Return places (m, 2) along the two main directions, which is quick but may mix clusters."""
    points = graph.points
    if isinstance(points, np.ndarray):
        points = points - points.mean(axis=0)
        sample, skipped = points[:: max(1, graph.size // 20_000)], 0
    else:
        # Sparse points cannot be centred, and their first direction is little but their mean.
        sample, skipped = points, int(min(points.shape) > 2)
    directions = randomized_svd(sample, 2 + skipped, random_state=0)[2][skipped:]
    layout = np.zeros((graph.size, 2), np.float32)
    layout[:, : len(directions)] = points @ directions.T
    return layout


def grown_layout(graph: Graph, layout: Array) -> Array:
    """Extend the `layout` of the first nodes, which stay. Later ones go among their neighbours."""
    if (old := len(layout)) == graph.size:
        return layout
    source = nearest_source(graph.weights, np.arange(old))
    grown = _place_isolated(np.where(source[:, None] >= 0, layout[np.maximum(source, 0)], np.nan))
    walk = normalize(graph.weights[old:], "l1")
    jitter = np.random.default_rng(0).normal(0, np.ptp(layout) / 500, (graph.size - old, 2))
    for _ in range(3):
        grown[old:] = np.where(
            source[old:, None] >= 0, (grown[old:] + walk @ grown) / 2, grown[old:]
        )
    grown[old:] += jitter
    return grown


def umap_layout(
    graph: Graph, *, seed: int = 0, progress: Progress = silent, niceness: int = 0
) -> Array:
    """Return UMAP's layout (m, 2) of the graph's own neighbours.

    `progress` is called while it runs, and stops it by raising. With a `niceness` above 0 a large
    graph gives way to other work, so on a busy machine it can take many times as long.
    """

    def run(neighbours: Neighbours, start: Array) -> Array:
        if len(start) > MOST_FOR_NUMPY:
            return _place_isolated(_umap_learn(neighbours, start, seed, progress, niceness))
        memberships = umap_numpy.memberships(neighbours)
        return _place_isolated(umap_numpy.embed(memberships, start, seed=seed, progress=progress))

    if graph.size < FEWEST_FOR_UMAP or graph.weights.nnz == 0:
        return pca_layout(graph)
    if graph.size <= MOST_FOR_UMAP:
        return run(graph.neighbours, pca_layout(graph))

    rng = np.random.default_rng(seed)
    sample = np.sort(rng.choice(graph.size, MOST_FOR_UMAP // 2, replace=False))
    neighbours = find_neighbours(graph.points[sample], 10, "euclidean", seed, progress)
    placed = run(neighbours, pca_layout(graph)[sample])
    source = nearest_source(graph.weights, sample)
    layout = _place_isolated(
        np.where(source[:, None] >= 0, placed[np.searchsorted(sample, source)], np.nan)
    )
    for _ in range(3):
        layout = (layout + layout[graph.neighbours.indices[:, :3]].mean(axis=1)) / 2
    return layout


def _umap_learn(
    neighbours: Neighbours, start: Array, seed: int, progress: Progress, niceness: int
) -> Array:
    """Run umap-learn in a subprocess: its import can take a minute, and two fits can abort one."""
    environment = {"NUMBA_CACHE_DIR": str(paths.cache() / "numba"), **os.environ}
    script = Path(__file__).with_name("umap_process.py")
    with tempfile.TemporaryDirectory() as folder:
        given, made, log = (Path(folder, name) for name in ("graph.npz", "layout.npy", "log"))
        np.savez(given, **neighbours._asdict(), start=start, seed=seed)
        command = [sys.executable, "-P", str(script), str(given), str(made), str(niceness)]
        deadline = time.monotonic() + LONGEST_WAIT
        with log.open("wb") as output:
            process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        try:
            while process.poll() is None:
                progress(0.0, "Drawing the map")
                if time.monotonic() > deadline:
                    raise RuntimeError(f"UMAP was stopped after {LONGEST_WAIT // 60} minutes.")
                given.touch()
                time.sleep(0.2)
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            raise RuntimeError(f"UMAP failed: {log.read_text(errors='replace')[-300:]}")
        return np.load(made)


def _place_isolated(layout: Array) -> Array:
    """UMAP gives a node with no edge no place. Put those in rows below the others."""
    isolated = np.flatnonzero(~np.isfinite(layout).all(axis=1))
    low, high = np.nanmin(layout, axis=0), np.nanmax(layout, axis=0)
    across = max(25, int(4 * np.sqrt(len(isolated))))
    line, place = np.divmod(np.arange(len(isolated)), across)
    layout[isolated] = low + (high - low) * np.column_stack([place / across, -0.06 - line / across])
    return layout
