"""Early snapshots let a person label while a large project's loop is still being set up.

They show the stored predictions of the last sitting, or else spread the answers on a sample.
Answers are logged under the rows' own numbers, so nothing needs carrying over.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np

from sslviz import arrays
from sslviz.arrays import Array
from sslviz.goals import Goals
from sslviz.graph.layout import pca_layout
from sslviz.graph.sampled import sampled_graph
from sslviz.learners import Beliefs, Features, Setup
from sslviz.log import Ledger
from sslviz.loop import Loop
from sslviz.project.contents import Contents, Map
from sslviz.project.snapshot import Snapshot
from sslviz.result import Question, Result
from sslviz.store import Store

SAMPLE = 10_000
LARGE = 50_000
"""With fewer rows the whole loop is there within seconds."""
STORED_REASON = "It was among the best questions when the project was last open"
LEAST_SURE = "Its prediction is among the least sure"


class Early(Protocol):
    @property
    def loop(self) -> Loop | None: ...

    def serves(self, ledger: Ledger) -> bool: ...

    def snapshot(self, ledger: Ledger, count: int) -> Snapshot: ...


def is_large(ledger: Ledger) -> bool:
    return ledger.schema.size > LARGE


def can_start_on_sample(ledger: Ledger) -> bool:
    """Goals and added rows rest on the whole graph."""
    return is_large(ledger) and not (ledger.schema.target or ledger.schema.additions)


def source_for(contents: Contents, ledger: Ledger, seed: int | None) -> Early | None:
    with contents.store.decoding():
        stored = contents.store.parts("preview").get(_points(ledger))
        if stored and contents.has_map:
            return _Stored(contents, ledger, arrays.from_bytes(stored))
    return _Sampled(contents, ledger, seed or 0) if can_start_on_sample(ledger) else None


def store_preview(store: Store, snapshot: Snapshot) -> None:
    beliefs, rows = snapshot.beliefs, [each.row for each in snapshot.questions if not each.blind]
    held = {"best": beliefs.best.astype("i4"), "confidence": beliefs.confidence.astype("f2")}
    held["questions"] = np.array(rows, np.intp)
    store.write(folders={"preview": {_points(snapshot.ledger): arrays.to_bytes(held)}})


def _points(ledger: Ledger) -> str:
    return repr((ledger.schema.settings.graph, ledger.schema.additions))


@dataclass(frozen=True, eq=False)
class _BestOnly(Beliefs):
    """These beliefs know only each node's best class."""

    def chance(self, nodes: Array, ids: Array) -> Array:
        return self.confidence[nodes] * (self.best[nodes] == ids)

    def likeliest(self, node: int, count: int) -> list[tuple[int, float]]:
        best = int(self.best[node])
        return [(best, float(self.confidence[node]))] if best >= 0 else []


class _Stored:
    """It shows the last predictions under today's labels. Nothing spreads meanwhile."""

    loop = None

    def __init__(self, contents: Contents, ledger: Ledger, stored: dict[str, Array]) -> None:
        self._contents, self._points, self._stored = contents, _points(ledger), stored
        self._graph = contents.graph(ledger.schema.settings.graph)

    def serves(self, ledger: Ledger) -> bool:
        return _points(ledger) == self._points

    def snapshot(self, ledger: Ledger, count: int) -> Snapshot:
        best, none = ledger.schema.successors(self._stored["best"]), np.zeros(0)
        confidence = self._stored["confidence"].astype(np.float32)
        beliefs = _BestOnly(none, none, best, confidence, none, none, none)
        setup = Setup(Features(self._graph), self._graph, {}, {})
        result = Result(ledger, self._contents.dataset, self._graph, setup, beliefs, None)
        goals = Goals(result)
        if not goals.leading or (questions := goals.leading.questions(count)) is None:
            rows = self._stored["questions"]
            reasons = dict.fromkeys(rows[ledger.state.is_open[rows]].tolist(), STORED_REASON)
            reasons |= {row: LEAST_SURE for row in result.least_sure(count) if row not in reasons}
            questions = [Question(*each) for each in reasons.items()][:count]
        return replace(Snapshot.of(goals, self._contents, questions, count), early=True)


class _Sampled:
    """It links a sample of the rows. Nothing is learned or proved here, and nothing is stored."""

    def __init__(self, contents: Contents, ledger: Ledger, seed: int) -> None:
        # Labeled rows go first, into up to half of the places.
        dataset, order = (
            contents.dataset,
            np.random.default_rng(seed).permutation(ledger.state.size),
        )
        first = order[ledger.state.labels[order] >= 0][: SAMPLE // 2]
        rows = np.union1d(first, order[: SAMPLE - len(first)])
        graphs = partial(sampled_graph, dataset.features, rows, empty=dataset.empty, seed=seed)
        self.loop = Loop(ledger, graphs, dataset=dataset, encode=contents.encode, seed=seed)
        graph, shipped = self.loop.graph, dataset.layout
        # The last node holds the rows that wait, and is not on the map.
        layout = pca_layout(graph) if shipped is None else shipped[graph.first_row]
        self._contents, self._map = contents, Map(layout[:-1])

    def serves(self, ledger: Ledger) -> bool:
        return can_start_on_sample(ledger)

    def snapshot(self, ledger: Ledger, count: int) -> Snapshot:
        self.loop.ledger = ledger
        questions = self.loop.questions(count) if count else []
        made = Snapshot.of(self.loop.goals(), self._contents, questions, count)
        return replace(made, early=True, map=lambda: self._map)
