"""The latest neighbours under a learned distance, kept so that large data are searched once."""

from contextlib import suppress

import numpy as np
from sklearn.utils import gen_batches
from sklearn.utils.extmath import row_norms

from sslviz import arrays
from sslviz.arrays import Array
from sslviz.errors import InputError, StorageError
from sslviz.graph import Neighbours
from sslviz.graph.growing import grow_neighbours
from sslviz.learners.distance import search_afresh
from sslviz.store import Store

WORTH_KEEPING = 50_000
"""Fewer points are searched again within seconds."""


def remembered_search(store: Store, points: Array, k: int, seed: int) -> Neighbours:
    """Points that were added since are inserted, until the refit that they bring on."""
    if len(points) <= WORTH_KEEPING:
        return search_afresh(points, k, seed)
    with store.decoding():
        stored = store.parts("learned")
        kept = Neighbours(**arrays.from_bytes(stored["arrays"])) if stored else None
    if kept and kept.indices.shape[1] == k and _belong(kept, points):
        return grow_neighbours(kept, points, k, "euclidean")
    found = search_afresh(points, k, seed)
    with suppress(InputError, StorageError):  # The next answer that cannot be saved will say so.
        store.write(folders={"learned": {"arrays": arrays.to_bytes(found._asdict())}})
    return found


def _belong(kept: Neighbours, points: Array) -> bool:
    """Whether they are those of the first `points`: each is as far from its last as they say."""
    last, gaps = (each[:, -1] for each in kept)
    if len(last) > len(points):
        return False
    spans = (points[rows] - points[last[rows]] for rows in gen_batches(len(last), 8192))
    return np.allclose(np.concatenate([*map(row_norms, spans)]), gaps, rtol=1e-4, atol=1e-5)
