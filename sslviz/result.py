"""A result holds every row's class at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.graph import Graph
from sslviz.learners import Beliefs, Fit, Setup
from sslviz.log import Labeling, Ledger
from sslviz.log.annotations import Numbers
from sslviz.log.freezes import Frozen, freezes_in_force
from sslviz.log.model_guesses import NO_MODELS, Models
from sslviz.provenance import GIVEN, UNREACHED

SOURCES = np.array([*GIVEN, "propagated", UNREACHED], dtype=object)


class Question(NamedTuple):
    row: int
    reason: str
    blind: bool = False
    """Nothing may give the row's present label away while it is asked."""
    fields: tuple[int, ...] = ()
    """In a project, the fields with these IDs are to be answered."""


@dataclass(frozen=True, eq=False)
class Result:
    """It never changes, so any thread may read it."""

    ledger: Ledger
    dataset: Dataset | None
    graph: Graph
    """This graph owes nothing to the labels. They spread on that of the `setup`."""
    setup: Setup
    beliefs: Beliefs
    fit: Fit | None
    held: Sequence[tuple[int, Numbers]] = field(default=(), kw_only=True)
    """From each of these rows on, a proof outside the ledger has frozen these labels."""
    models: Models = field(default=NO_MODELS, kw_only=True)
    """The beliefs have taken in these guesses of language models."""

    @property
    def state(self) -> Labeling:
        return self.ledger.state

    @cached_property
    def freezes(self) -> list[Frozen]:
        return freezes_in_force(self.ledger)

    @cached_property
    def row_classes(self) -> Array:
        """(n,) Each row has the ID of its class: given, frozen or predicted, or -1 if unreached."""
        inferred = self.beliefs.best[self.graph.node_of]
        if (guessed := self._standing_guesses) is not None:
            inferred = np.where(guessed >= 0, guessed, inferred)
        for first, labels in (*((f.first, f.labels) for _, f, *_ in self.freezes), *self.held):
            inferred[first : first + len(labels)] = labels
        return np.where(self.state.labels >= 0, self.state.labels, inferred)

    @property
    def leading_classes(self) -> Array:
        """(n,) Each row has the ID of the class in whose colour it is shown, or -1."""
        return self.row_classes

    @cached_property
    def row_confidence(self) -> Array:
        """(n,) Each row's class has this probability. The model may since doubt a frozen one."""
        nodes = self.graph.node_of
        confidence = self.beliefs.confidence[nodes]
        if self.freezes or self.held or self._standing_guesses is not None:
            moved = np.flatnonzero(self.row_classes != self.beliefs.best[nodes])
            confidence[moved] = self.beliefs.chance(nodes[moved], self.row_classes[moved])
        return confidence

    @cached_property
    def _standing_guesses(self) -> Array | None:
        """(n,) Copies share a node, but each keeps its own guess while one column stands."""
        columns, graph = list(self.setup.features.weak.guesses.values()), self.graph
        if self.fit or len(columns) != 1 or "guesses" not in self.setup.weights:
            return None
        answered = np.isin(graph.node_of, graph.node_of[self.state.labels >= 0], kind="table")
        return np.where(answered | graph.empty[graph.node_of], -1, columns[0].ids)

    @property
    def inferred_rows(self) -> Array:
        return np.flatnonzero((self.state.labels < 0) & (self.row_classes >= 0))

    def has_class(self, id: int) -> Array:
        """(n,) Say whether each row has this class: given, frozen or predicted."""
        return self.row_classes == id

    @property
    def unreached(self) -> int:
        """Nothing predicts so many rows."""
        return int(self.graph.counts @ (self.beliefs.best < 0))

    def least_sure(self, count: int) -> list[int]:
        """Return up to `count` open rows, the least sure first."""
        rows = np.flatnonzero(self.state.is_open & ~self.graph.empty[self.graph.node_of])
        return highest(rows, -self.row_confidence[rows], count)

    def given_names(self) -> Array:
        """(n,) Return the name of each row's given class, or None."""
        return self.state.names(self.state.labels)

    def predictions(self) -> pd.DataFrame:
        ids, is_given = self.row_classes, self.state.labels >= 0
        sources = np.where(is_given, self.state.agreed["source"], len(GIVEN) + (ids < 0))
        confidence = self.row_confidence.astype(float)
        confidence[is_given | (ids < 0)] = np.nan
        columns = {
            "label": pd.Series(self.state.names(ids), dtype=object, copy=False),
            "source": pd.Series(SOURCES[sources], dtype=object, copy=False),
            "confidence": confidence,
        }
        return pd.DataFrame(columns, copy=False)

    def probabilities(self) -> pd.DataFrame:
        """Return rows by classes. A given label is certain, and an unreached row is NaN."""
        ids = np.array([each.id for each in self.state.classes], np.intp)
        given = self.state.labels[:, None]
        chances = self.beliefs.chance(self.graph.node_of[:, None], ids).astype(float)
        chances = np.where(given >= 0, given == ids, chances)
        chances[self.row_classes < 0] = np.nan
        chances /= chances.sum(axis=1, keepdims=True)
        names = pd.Index([each.name for each in self.state.classes], tupleize_cols=False)
        return pd.DataFrame(chances, columns=names, copy=False)


def highest(rows: Array, scores: Array, count: int) -> list[int]:
    """Return the `count` rows of the highest score. Of equals, the first comes first."""
    if len(rows) > count > 0:
        high = scores >= np.partition(scores, -count)[-count]
        rows, scores = rows[high], scores[high]
    return rows[np.argsort(-scores, kind="stable")[:count]].tolist()
