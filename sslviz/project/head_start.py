"""Labeling on a sample, while the graph of all rows is still being built.

Answers are logged under the rows' own numbers, so nothing needs carrying over. Nothing is learned
or proved here, and so nothing of the sample is ever stored.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from threading import RLock

import numpy as np

from sslviz.arrays import Array
from sslviz.graph.layout import pca_layout
from sslviz.graph.sampled import sampled_graph
from sslviz.loop import Ledger, Loop
from sslviz.project.contents import Contents
from sslviz.project.snapshot import Snapshot

SAMPLE = 10_000
WORTH_IT = 50_000
"""With fewer rows the whole graph is there within seconds."""


def needs_head_start(ledger: Ledger) -> bool:
    """Refits, goals and added rows rest on the whole graph."""
    state = ledger.state
    return state.size > WORTH_IT and not (ledger.refits or state.goal or state.additions)


class HeadStart:
    """Stands in for the solving side of a `Project`, whose `latest` ledger it follows."""

    def __init__(self, contents: Contents, latest: Callable[[], Ledger], seed: int) -> None:
        self._contents, self._latest, self._solving = contents, latest, RLock()
        ledger, dataset = latest(), contents.dataset
        rows = _sample(ledger.state.labels, seed)
        graphs = partial(sampled_graph, dataset.features, rows, empty=dataset.empty, seed=seed)
        self._loop = Loop(ledger, graphs, dataset=dataset, encode=contents.encode, seed=seed)
        self._snapshot: Snapshot | None = None

    @contextmanager
    def solving(self) -> Iterator[Loop]:
        with self._solving:
            if needs_head_start(ledger := self._latest()):
                self._loop.ledger = ledger
            yield self._loop

    def snapshot(self) -> Snapshot:
        with self.solving() as loop:
            if not self._snapshot or self._snapshot.ledger is not loop.ledger:
                self._snapshot = self._contents.snapshot(loop.result())
            return self._snapshot

    @cached_property
    def layout(self) -> Array:
        """(m - 1, 2) since the node of the rows that wait is not on the map."""
        with self.solving() as loop:
            graph, shipped = loop.graph, self._contents.dataset.layout
        return (pca_layout(graph) if shipped is None else shipped[graph.first_row])[:-1]


def _sample(labels: Array, seed: int) -> Array:
    """Ascending rows, drawn at random. Labeled ones go first, into up to half of the places."""
    order = np.random.default_rng(seed).permutation(len(labels))
    first = order[labels[order] >= 0][: SAMPLE // 2]
    return np.union1d(first, order[: SAMPLE - len(first)])
