"""The project file caches what refits have learned, so that reopening need not learn it again."""

from contextlib import suppress

import numpy as np
from sklearn.utils import gen_batches
from sklearn.utils.extmath import row_norms

from sslviz import arrays
from sslviz.arrays import Array
from sslviz.errors import InputError, StorageError
from sslviz.graph import Neighbours
from sslviz.graph.growing import grow_neighbours
from sslviz.learners import Fit
from sslviz.learners.distance import search_afresh
from sslviz.loop.refits import FitCache, FitKey
from sslviz.store import Store
from sslviz.version import VERSION

WORTH_KEEPING = 50_000
"""Fewer points are searched again within seconds."""


class StoredFits(FitCache):
    """Another release's fits, and damaged ones, are simply learned again."""

    def __init__(self, store: Store, field: int) -> None:
        super().__init__()
        self._store, self._field = store, field
        with store.reading() as file:
            stored = file.fits(field)
        for name, content in stored.items():
            version, *key = name.split(" ")
            with suppress(InputError), store.decoding():
                if version == VERSION:
                    super().keep(FitKey(*key), Fit.from_bytes(content))

    def keep(self, key: FitKey, fit: Fit) -> None:
        super().keep(key, fit)
        with suppress(InputError, StorageError), self._store.writing() as file:
            file.keep_fit(self._field, " ".join([VERSION, *key]), fit.to_bytes(), len(self.fits))


def remembered_search(store: Store, points: Array, k: int, seed: int) -> Neighbours:
    """Search large data only once. Points that were added since are inserted."""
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
    """Say whether they are those of the first `points`, by each one's distance from its last."""
    last, gaps = (each[:, -1] for each in kept)
    if len(last) > len(points):
        return False
    spans = (points[rows] - points[last[rows]] for rows in gen_batches(len(last), 8192))
    return np.allclose(np.concatenate([*map(row_norms, spans)]), gaps, rtol=1e-4, atol=1e-5)
