"""The loop itself, which the library, the commands and the pages all drive."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.graph import Graph, GraphSettings
from sslviz.loop import actions
from sslviz.loop.classes import Classes
from sslviz.loop.inference import Inference
from sslviz.loop.ledger import OPEN, SKIPPED, Ledger
from sslviz.loop.refits import Refits
from sslviz.loop.settings import Settings
from sslviz.propagation import Beliefs, Field
from sslviz.provenance import GIVEN
from sslviz.queries import Situation, rank_questions, spread_out

SOURCES = np.array([*GIVEN, "propagated", "unreached"], dtype=object)


class Question(NamedTuple):
    row: int
    reason: str


class Loop:
    """Actions only change the ledger. The field catches up when somebody asks for a result."""

    def __init__(
        self,
        size: int,
        graphs: Callable[[GraphSettings], Graph],
        settings: Settings,
        *,
        seed: int = 0,
        executor: Executor | None = None,
    ) -> None:
        self.seed = seed
        self.refits = Refits(executor, seed)
        self._graphs = lru_cache(2)(graphs)
        self._inferences: list[Inference] = []  # The latest first; undo may want the one before.
        self.restart(Ledger(size, settings))

    def restart(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._beliefs: Beliefs | None = None
        self._ranking: tuple[Array, str] | None = None

    def apply(self, action: actions.Action, *, replayed: bool = False) -> None:
        """A `replayed` action makes no refit due: any that it led to is in the log as well."""
        before = 0 if replayed else self.given
        self.ledger.apply(action)
        self.restart(self.ledger)
        if isinstance(action, actions.Label) and not replayed:
            self.refits.notice(before, self.given)

    def finished_refit(self) -> actions.Refit | None:
        """Move the refits along. If one is ready, this is the action that adopts it."""
        self.refits.start(self.ledger, self.graph, lambda: self.beliefs.best)
        if not (inference := self.refits.finished(self.ledger)):
            return None
        self._inferences = [*self._inferences[:1], inference]
        return actions.Refit(inference.fit)

    def adopt_refit(self) -> None:
        """For a caller who keeps no log."""
        if refit := self.finished_refit():
            self.apply(refit)

    @property
    def classes(self) -> Classes:
        return self.ledger.setup.classes

    @property
    def settings(self) -> Settings:
        return self.ledger.setup.settings

    @property
    def given(self) -> int:
        """How many rows have a given label."""
        return int(np.count_nonzero(self.ledger.labels >= 0))

    @property
    def graph(self) -> Graph:
        """The graph that owes nothing to the labels. The field may be on a learned one."""
        return self._graphs(self.settings.graph)

    @property
    def field(self) -> Field:
        _ = self.beliefs
        return self._inferences[0].field

    @property
    def beliefs(self) -> Beliefs:
        if self._beliefs is None:
            labels = self.ledger.labels
            self._beliefs = self._inference().beliefs(labels, self.settings.rule, self._priors())
        return self._beliefs

    def row_classes(self) -> Array:
        """(n,) each row's class number, given or inferred, and -1 if unreached."""
        given = self.ledger.labels
        return np.where(given >= 0, given, self.beliefs.best[self.graph.node_of])

    def predictions(self) -> pd.DataFrame:
        numbers, marks = self.row_classes(), self.ledger.marks
        names = np.full(max((each.number for each in self.classes), default=0) + 2, None)
        for each in self.classes:
            names[each.number] = each.name
        sources = np.where(marks >= 0, marks, len(GIVEN) + (numbers < 0))
        confidence = self.beliefs.confidence[self.graph.node_of].astype(float)
        confidence[(marks >= 0) | (numbers < 0)] = np.nan
        columns = {
            "label": pd.Series(names[numbers], dtype=object, copy=False),
            "source": pd.Series(SOURCES[sources], dtype=object, copy=False),
            "confidence": confidence,
        }
        return pd.DataFrame(columns, copy=False)

    def situation(self) -> Situation:
        """Its randomness follows from the state, so the same state asks the same question."""
        marks, field = self.ledger.marks, self.field
        is_open = field.solver.free.copy()
        is_open[self.graph.node_of[marks == SKIPPED]] = False
        rng = np.random.default_rng([self.seed, int(np.count_nonzero(marks != OPEN))])
        return Situation(field, self.beliefs, np.flatnonzero(is_open), rng)

    def questions(self, count: int = 1) -> list[Question]:
        """The best question, and after it the best from other regions, up to `count` in all."""
        if self._ranking is None:
            ranked, strategy = rank_questions(self.situation(), self.settings.strategy)
            self._ranking = ranked, strategy.reason
        ranked, reason = self._ranking
        nodes = ranked[:1] if count == 1 else spread_out(self.situation(), ranked, count)
        return [Question(int(row), reason) for row in self.graph.first_row[nodes]]

    def expect(self, row: int) -> None:
        """Start on the work that an answer about `row` will need, whatever the answer is."""
        self.field.solver.prepare(int(self.graph.node_of[row]))

    def _inference(self) -> Inference:
        wanted = self.settings.graph, self.ledger.setup.fit
        kept = [each for each in self._inferences if (each.settings, each.fit) == wanted]
        current = kept[0] if kept else Inference(self.graph, *wanted, self.ledger.labels, self.seed)
        self._inferences = [current, *(each for each in self._inferences if each != current)][:2]
        return current

    def _priors(self) -> Array | None:
        """(K,) for the classes that have labels; one that the user left out gets the mean."""
        priors, labels = self.settings.priors, self.ledger.labels
        if not priors:
            return None
        mean = sum(priors.values()) / len(priors)
        by_number = {each.number: priors.get(each.name, mean) for each in self.classes}
        return np.array([by_number[number] for number in np.unique(labels[labels >= 0])], float)
