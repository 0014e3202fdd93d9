"""The loop itself, which the library, the commands and the pages all drive."""

import time
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.graph import Graph, GraphSettings
from sslviz.learners import Fit, Model, WeakLabels
from sslviz.learners.distance import Search, search_afresh
from sslviz.loop import actions, slips
from sslviz.loop.finding import Finder, Finding
from sslviz.loop.goals import Accuracy
from sslviz.loop.knowledge import NOTHING, Encode, Informant
from sslviz.loop.ledger import Ledger, Plan
from sslviz.loop.proving import Proving
from sslviz.loop.refits import Refits
from sslviz.loop.result import Question, Result
from sslviz.loop.said import OPEN
from sslviz.propagation import HarmonicSolution
from sslviz.queries import Situation, rank_questions, spread_out


class _Recipe(NamedTuple):
    """All that a model is made of, but for the labels."""

    settings: GraphSettings
    fit: Fit | None
    knowledge: WeakLabels
    gone: frozenset[int]
    textbook: bool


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
        encode: Encode | None = None,
        search: Search = search_afresh,
        seed: int = 0,
        executor: Executor | None = None,
    ) -> None:
        self.ledger, self.seed = ledger, seed
        self.refits = Refits(executor, seed, search)
        self._graphs, self._search = lru_cache(2)(graphs), search
        self._informant = Informant(dataset, encode)
        self._models: dict[_Recipe, Model] = {}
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
        return self.ledger.due is not None

    def finished_refit(self) -> actions.Refit | None:
        """Move the refits along. If one is ready, this is the action that adopts it."""
        if not (learned := self.refits.advance(self.ledger, self.graph, self._knowledge())):
            return None
        due, recipe = self.ledger.due, self._recipe(learned.refit.fit)
        if due and due.answers == learned.refit.answers and learned.knowledge is recipe.knowledge:
            self._keep(recipe, learned.model)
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
    def field(self) -> HarmonicSolution:
        self.result()
        return self._model().field

    def result(self) -> Result:
        ledger, known = self.ledger, self._result
        if known and known.ledger is ledger:
            return known
        if known and (known.state, known.ledger.fit) == (ledger.state, ledger.fit):
            self._result = replace(known, ledger=ledger)
            return self._result
        model, state = self._model(), ledger.state
        model.update(state.labels, slips.set_aside(ledger))
        setup = model.setup(state.settings.rule, self._sizes(model.field.classes))
        self._result = Result(ledger, self.graph, setup, model.beliefs(setup.reading))
        self._ranking = None
        return self._result

    def situation(self) -> Situation:
        """Its randomness follows from the state, so the same state asks the same question."""
        marks, field = self.ledger.state.marks, self.field
        is_open = ~self.graph.empty
        is_open[self.graph.node_of[marks != OPEN]] = False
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
        questions = [Question(int(row), reason) for row in self.graph.first_row[nodes]]
        if questions and (again := slips.ask_again(self.ledger)):
            return [again, *questions][:count]
        return questions

    def expect(self, row: int) -> None:
        """Start on the work that an answer about `row` will need, whatever the answer is."""
        self.field.solver.prepare(int(self.graph.node_of[row]))

    def _recipe(self, fit: Fit | None) -> _Recipe:
        state = self.ledger.state
        known = fit.parameters.get("prior_classes", ()) if fit else ()
        gone = frozenset(known) - set(state.by_id)
        knowledge = NOTHING if state.settings.is_textbook else self._knowledge()
        return _Recipe(state.settings.graph, fit, knowledge, gone, state.settings.is_textbook)

    def _knowledge(self) -> WeakLabels:
        return self._informant.knowledge(self.ledger, self.graph)

    def _model(self) -> Model:
        recipe = self._recipe(self.ledger.fit)
        if not (model := self._models.pop(recipe, None)):
            settings, fit, knowledge, gone, textbook = recipe
            base, labels, search = self.graph, self.ledger.state.labels, self._search
            model = Model(base, settings, fit, knowledge, labels, self.seed, gone, textbook, search)
        self._keep(recipe, model)
        return model

    def _keep(self, recipe: _Recipe, model: Model) -> None:
        """And the one before it, which undo may want."""
        self._models = dict([*list(self._models.items())[-1:], (recipe, model)])

    def _sizes(self, classes: Array) -> Array | None:
        """(K,) as the user expects them; a class that they left out gets the mean."""
        state = self.ledger.state
        if not (sizes := state.settings.priors):
            return None
        mean = sum(sizes.values()) / len(sizes)
        return np.array([sizes.get(name, mean) for name in state.names(classes)], float)
