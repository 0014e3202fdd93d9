"""The library, the commands and the pages all drive this one loop."""

import secrets
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.goals import Goals
from sslviz.graph import Graph, GraphSettings
from sslviz.learners import Fit, Model, WeakLabels
from sslviz.learners.distance import Search, search_afresh
from sslviz.log import Intent, Ledger, actions
from sslviz.loop import label_errors
from sslviz.loop.refits import FitCache, FitKey, Refits
from sslviz.loop.weak_labels import NOTHING, Encode, WeakLabelReader
from sslviz.queries import Situation, rank_questions, spread_out
from sslviz.result import Question, Result


class _Recipe(NamedTuple):
    """A model is made of this and the labels."""

    settings: GraphSettings
    fit: Fit | None
    weak_labels: WeakLabels
    gone: frozenset[int]
    textbook: bool


def sampling_seed(seed: int | None) -> int:
    """Return the seed for random checks: the program's own, or else one that nobody can foresee."""
    return secrets.randbits(32) if seed is None else seed


class Loop:
    """The loop catches up with its `ledger` when somebody asks for a result.

    It is for one thread at a time, unlike the results that it gives. Without a `seed`, questions
    and predictions still repeat, and only the random checks do not.
    """

    def __init__(
        self,
        ledger: Ledger,
        graphs: Callable[[GraphSettings], Graph],
        *,
        dataset: Dataset | None = None,
        encode: Encode | None = None,
        search: Search = search_afresh,
        fits: FitCache | None = None,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> None:
        self.ledger, self.seed, self._dataset = ledger, seed, dataset
        self.refits = Refits(fits or FitCache(), executor, seed or 0, search)
        self._graphs, self._search = lru_cache(2)(graphs), search
        self._reader = WeakLabelReader(dataset, encode)
        self._models: dict[_Recipe, Model] = {}
        self._goals: Goals | None = None
        self._ranking: tuple[Array, str] | None = None

    def apply(self, action: actions.Action | Intent) -> None:
        """Add to a log that is only in memory. A project puts its own `ledger` in place instead."""
        self.ledger = self.ledger.doing(action)

    def catch_up(self, commit: Callable[[actions.Action], None] | None = None) -> Result:
        """Move the refits along, and log the steps that the goal calls for through `commit`."""
        self.adopt_refits()
        while (goal := self.goals().leading) and (
            step := goal.due_step(lambda: sampling_seed(self.seed))
        ):
            (commit or self.apply)(step)
        return self.result()

    def adopt_refits(self) -> None:
        """The next may be due already, if the answers came faster than the refits."""
        while learned := self.refits.advance(self.ledger.state, self.graph, self._weak_labels):
            recipe = self._recipe(learned.model.fit)
            if learned.weak_labels is recipe.weak_labels and learned.key == self.fit_key:
                self._keep(recipe, learned.model)

    @property
    def fit_key(self) -> FitKey | None:
        return self.refits.key(self.ledger.state, self._weak_labels)

    @property
    def graph(self) -> Graph:
        return self._graphs(self.ledger.state.settings.graph)

    def result(self) -> Result:
        return self.goals().result

    def goals(self) -> Goals:
        ledger, fit = self.ledger, self.refits.fit(self.fit_key)
        known = self._goals and self._goals.result
        if not known or (known.state, known.fit) != (ledger.state, fit):
            model, state = self._model(), ledger.state
            model.update(state.labels, label_errors.set_aside(state, fit))
            setup = model.setup(state.settings.rule, self._sizes(model.solution.classes))
            beliefs = model.beliefs(setup.reading)
            self._goals = Goals(Result(ledger, self._dataset, self.graph, setup, beliefs, fit))
            self._ranking = None
        elif known.ledger is not ledger:
            self._goals, self._ranking = Goals(replace(known, ledger=ledger)), None
        assert self._goals
        return self._goals

    def situation(self) -> Situation:
        """Its randomness follows from the state, so the same state asks the same question."""
        result, graph = self.result(), self.graph
        is_open, unfrozen = ~graph.empty, np.ones(result.state.size, bool)
        is_open[graph.node_of[~result.state.is_open]] = False
        for _, freeze, *_ in result.freezes:
            unfrozen[freeze.first : freeze.rows.stop] = False
        # An answer about a frozen row teaches the others least, and may put a proof out of date.
        if (preferred := is_open & unfrozen[graph.first_row]).any():
            is_open = preferred
        rng = np.random.default_rng([self.seed or 0, int(np.count_nonzero(~result.state.is_open))])
        return Situation(self._model().solution, result.beliefs, np.flatnonzero(is_open), rng)

    def questions(self, count: int = 1) -> list[Question]:
        """Return the best question, and after it the best from other regions, up to `count`."""
        goals = self.goals()
        if goals.leading and (asked := goals.leading.questions(count)) is not None:
            return asked
        if self._ranking is None:
            ranked, strategy = rank_questions(self.situation(), self.ledger.state.settings.strategy)
            self._ranking = ranked, strategy.reason
        ranked, reason = self._ranking
        nodes = ranked[:1] if count == 1 else spread_out(self.situation(), ranked, count)
        questions = [Question(int(row), reason) for row in self.graph.first_row[nodes]]
        if questions and (again := label_errors.ask_again(self.ledger, goals.result.fit)):
            return [again, *questions][:count]
        return questions

    def expect(self, row: int) -> None:
        """Start on the work that an answer about `row` will need, whatever the answer is."""
        self.result()
        self._model().solution.solver.prepare(int(self.graph.node_of[row]))

    @property
    def _weak_labels(self) -> WeakLabels:
        schema = self.ledger.schema
        return NOTHING if schema.settings.is_textbook else self._reader.read(schema, self.graph)

    def _recipe(self, fit: Fit | None) -> _Recipe:
        state = self.ledger.state
        gone = frozenset(fit.classes.tolist() if fit else ()) - set(state.by_id)
        return _Recipe(
            state.settings.graph, fit, self._weak_labels, gone, state.settings.is_textbook
        )

    def _model(self) -> Model:
        recipe = self._recipe(self.refits.fit(self.fit_key))
        if not (model := self._models.pop(recipe, None)):
            settings, fit, weak, gone, textbook = recipe
            labels, seed = self.ledger.state.labels, self.seed or 0
            model = Model(
                self.graph, settings, fit, weak, labels, seed, gone, textbook, self._search
            )
        self._keep(recipe, model)
        return model

    def _keep(self, recipe: _Recipe, model: Model) -> None:
        """Keep this model and the one before it, which undo may want."""
        self._models = dict([*list(self._models.items())[-1:], (recipe, model)])

    def _sizes(self, classes: Array) -> Array | None:
        """(K,) Return the sizes that the user expects. A class that they left out gets the mean."""
        state = self.ledger.state
        if not (sizes := state.settings.priors):
            return None
        mean = sum(sizes.values()) / len(sizes)
        return np.array([sizes.get(name, mean) for name in state.names(classes)], float)
