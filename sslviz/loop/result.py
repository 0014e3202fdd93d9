"""Every row's class, at one moment."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.graph import Graph
from sslviz.learners import Beliefs, Setup
from sslviz.loop.labeling import Labeling
from sslviz.loop.ledger import Ledger
from sslviz.provenance import GIVEN, UNREACHED

SOURCES = np.array([*GIVEN, "propagated", UNREACHED], dtype=object)


class Question(NamedTuple):
    row: int
    reason: str
    blind: bool = False
    """Whether nothing may give the guess away while it is asked."""


@dataclass(frozen=True, eq=False)
class Result:
    """Never changed once made, so any thread may read it."""

    ledger: Ledger
    graph: Graph
    """The one that owes nothing to the labels."""
    setup: Setup
    beliefs: Beliefs

    @property
    def learned_graph(self) -> Graph:
        """The one on which the labels spread."""
        return self.setup.graph

    @property
    def state(self) -> Labeling:
        return self.ledger.state

    @cached_property
    def row_classes(self) -> Array:
        """(n,) the ID of each row's class, given or inferred, and -1 if unreached."""
        given, attempt = self.state.labels, self.ledger.attempts.current
        guesses = attempt.guesses if attempt else self.beliefs.best[self.graph.node_of]
        return np.where(given >= 0, given, guesses)

    @cached_property
    def row_confidence(self) -> Array:
        """(n,) in each inferred class. The model may have changed its mind about a frozen one."""
        nodes = self.graph.node_of
        confidence = self.beliefs.confidence[nodes]
        if self.ledger.attempts.current:
            moved = np.flatnonzero(self.row_classes != self.beliefs.best[nodes])
            confidence[moved] = self.beliefs.chance(nodes[moved], self.row_classes[moved])
        return confidence

    @property
    def inferred_rows(self) -> Array:
        return np.flatnonzero((self.state.labels < 0) & (self.row_classes >= 0))

    def given_names(self) -> Array:
        """(n,) the name of each row's given class, or None."""
        return self.state.names(self.state.labels)

    def predictions(self) -> pd.DataFrame:
        ids, marks = self.row_classes, self.state.marks
        sources = np.where(marks >= 0, marks, len(GIVEN) + (ids < 0))
        confidence = self.row_confidence.astype(float)
        confidence[(marks >= 0) | (ids < 0)] = np.nan
        columns = {
            "label": pd.Series(self.state.names(ids), dtype=object, copy=False),
            "source": pd.Series(SOURCES[sources], dtype=object, copy=False),
            "confidence": confidence,
        }
        return pd.DataFrame(columns, copy=False)

    def probabilities(self) -> pd.DataFrame:
        """Rows by classes. A given label is certain, and an unreached row is NaN."""
        ids = np.array([each.id for each in self.state.classes], np.intp)
        given = self.state.labels[:, None]
        chances = self.beliefs.chance(self.graph.node_of[:, None], ids).astype(float)
        chances = np.where(given >= 0, given == ids, chances)
        chances[self.row_classes < 0] = np.nan
        chances /= chances.sum(axis=1, keepdims=True)
        names = pd.Index([each.name for each in self.state.classes], tupleize_cols=False)
        return pd.DataFrame(chances, columns=names, copy=False)
