"""The loop itself, which the library, the commands and the pages all drive."""

import time
from collections.abc import Callable
from concurrent.futures import Executor
from functools import lru_cache

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.graph import Graph, GraphSettings
from sslviz.loop import actions
from sslviz.loop.finding import Finder, Finding
from sslviz.loop.goals import Accuracy
from sslviz.loop.inference import Inference
from sslviz.loop.ledger import Ledger, Plan
from sslviz.loop.proving import Proving
from sslviz.loop.refits import Refits, is_due
from sslviz.loop.result import Question, Result
from sslviz.loop.said import OPEN, SKIPPED
from sslviz.propagation import Field
from sslviz.queries import Situation, rank_questions, spread_out


class Loop:
    """The solver's side of a ledger. It catches up when somebody asks for a result.

    It is for one thread at a time, unlike the results that it gives.
    """

    def __init__(
        self,
        ledger: Ledger,
        graphs: Callable[[GraphSettings], Graph],
        *,
        dataset: Dataset | None = None,
        seed: int = 0,
        executor: Executor | None = None,
    ) -> None:
        self.ledger, self.seed = ledger, seed
        self.refits = Refits(executor, seed)
        self._graphs = lru_cache(2)(graphs)
        self._inferences: list[Inference] = []  # The latest first; undo may want the one before.
        self._result: Result | None = None
        self._ranking: tuple[Array, str] | None = None
        self._proving: Proving | None = None
        self._finder = Finder(dataset)

    def apply(self, action: actions.Action | Plan, why: str = "") -> None:
        """For a caller who keeps no file. A project puts its own `ledger` in place instead."""
        if planned := action(self.ledger) if callable(action) else action:
            entry = actions.Entry(len(self.ledger) + 1, planned, actions.Origin(why), time.time())
            self.ledger = self.ledger.then(entry)

    def wants_refit(self) -> bool:
        return is_due(self.ledger, self.graph)

    def finished_refit(self) -> actions.Refit | None:
        """Move the refits along. If one is ready, this is the action that adopts it."""
        if not (learned := self.refits.advance(self.ledger, self.graph)):
            return None
        if learned.inference:
            self._inferences = [*self._inferences[:1], learned.inference]
        return learned.refit

    def adopt_refit(self) -> None:
        """For a caller who keeps no file."""
        if refit := self.finished_refit():
            self.apply(refit)

    def proving(self) -> Proving | None:
        """How the proof of accuracy stands, if that is the goal."""
        goal = self.ledger.state.goal
        if not self._proving or self._proving.result.ledger is not self.ledger:
            self._proving = Proving(self.result(), goal) if isinstance(goal, Accuracy) else None
        return self._proving

    def finding(self) -> Finding | None:
        """How the search for a class stands, if that is the goal."""
        return self._finder.follow(self.ledger)

    def proof_step(self) -> actions.ProofStep | None:
        """The action that the goal calls for before the next question, if any."""
        proving = self.proving()
        return proving.due(self.seed) if proving else None

    def catch_up(self) -> None:
        """Adopt a refit and take the steps of a proof. For a caller who keeps no file."""
        self.adopt_refit()
        while step := self.proof_step():
            self.apply(step)

    @property
    def graph(self) -> Graph:
        """The graph that owes nothing to the labels. The field may be on a learned one."""
        return self._graphs(self.ledger.state.settings.graph)

    @property
    def field(self) -> Field:
        self.result()
        return self._inferences[0].field

    def result(self) -> Result:
        ledger, known = self.ledger, self._result
        if known and known.ledger is ledger:
            return known
        if known and (known.state, known.ledger.fit) == (ledger.state, ledger.fit):
            self._result = Result(ledger, known.graph, known.learned_graph, known.beliefs)
            return self._result
        inference, state = self._inference(), ledger.state
        beliefs = inference.beliefs(state.labels, state.settings.rule, self._priors())
        self._result = Result(ledger, self.graph, inference.field.graph, beliefs)
        self._ranking = None
        return self._result

    def situation(self) -> Situation:
        """Its randomness follows from the state, so the same state asks the same question."""
        marks, field = self.ledger.state.marks, self.field
        is_open = field.solver.free.copy()
        is_open[self.graph.node_of[marks == SKIPPED]] = False
        rng = np.random.default_rng([self.seed, int(np.count_nonzero(marks != OPEN))])
        return Situation(field, self.result().beliefs, np.flatnonzero(is_open), rng)

    def questions(self, count: int = 1) -> list[Question]:
        """The best question, and after it the best from other regions, up to `count` in all."""
        if (proving := self.proving()) and (checks := proving.questions(count)) is not None:
            return checks
        if (sought := self._finder.questions(self.ledger, self.graph, count)) is not None:
            return sought
        settings = self.result().state.settings
        if self._ranking is None:
            ranked, strategy = rank_questions(self.situation(), settings.strategy)
            self._ranking = ranked, strategy.reason
        ranked, reason = self._ranking
        nodes = ranked[:1] if count == 1 else spread_out(self.situation(), ranked, count)
        return [Question(int(row), reason) for row in self.graph.first_row[nodes]]

    def expect(self, row: int) -> None:
        """Start on the work that an answer about `row` will need, whatever the answer is."""
        self.field.solver.prepare(int(self.graph.node_of[row]))

    def _inference(self) -> Inference:
        state = self.ledger.state
        wanted = state.settings.graph, self.ledger.fit
        kept = [each for each in self._inferences if (each.settings, each.fit) == wanted]
        current = kept[0] if kept else Inference(self.graph, *wanted, state.labels, self.seed)
        self._inferences = [current, *(each for each in self._inferences if each != current)][:2]
        return current

    def _priors(self) -> Array | None:
        """(K,) for the classes that have labels; one that the user left out gets the mean."""
        state = self.ledger.state
        if not (priors := state.settings.priors):
            return None
        mean = sum(priors.values()) / len(priors)
        names = state.names(np.unique(state.labels[state.labels >= 0]))
        return np.array([priors.get(name, mean) for name in names], float)
