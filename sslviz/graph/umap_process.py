"""This script serves `umap_layout`: `umap_process.py GRAPH.npz LAYOUT.npy NICENESS`."""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

PULSE = 30
"""After so many seconds without a sign of the parent, it is taken to be gone."""


def end_with_parent(touched: Path) -> None:
    """Exit once the parent stops touching this file, as it does while it wants the layout.

    Waiting on a pipe would be simpler, but on Windows a thread that does so can deadlock one that
    is loading a library, such as SciPy's.
    """
    with suppress(OSError):
        last = None
        while last != (last := touched.stat().st_mtime_ns):
            time.sleep(PULSE)
    os._exit(1)


def main(given: str, made: str, niceness: str) -> None:
    threading.Thread(target=end_with_parent, args=[Path(given)], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(int(niceness))
    import umap

    graph = np.load(given)
    size = len(graph["indices"])
    # UMAP expects each point first among its own neighbours, and -1 for a missing one.
    distances = np.column_stack([np.zeros(size, np.float32), graph["distances"]])
    indices = np.column_stack([np.arange(size), graph["indices"]])
    indices[np.isinf(distances)] = -1
    start = graph["start"] / (np.abs(graph["start"]).max() or 1.0)
    start += np.random.default_rng(0).normal(scale=1e-3, size=start.shape)
    layout = umap.UMAP(
        n_neighbors=indices.shape[1],
        precomputed_knn=(indices, distances),
        init=start,
        min_dist=0.5,
        random_state=int(graph["seed"]),
    ).fit_transform(start)
    np.save(made, layout.astype(np.float32))


if __name__ == "__main__":
    main(*sys.argv[1:])
