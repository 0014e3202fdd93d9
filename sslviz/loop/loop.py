"""The library, the commands and the pages all drive this one loop."""

import secrets
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from sslviz.arrays import Array, Matrix
from sslviz.data import Dataset
from sslviz.goals import Goals
from sslviz.graph import Graph, GraphSettings
from sslviz.learners import Features, Fit, Setup, believe, first_fit, set_up
from sslviz.learners.distance import Search, search_afresh
from sslviz.log import Intent, Ledger, Settings, actions
from sslviz.log.model_guesses import NO_MODELS, Models
from sslviz.loop import label_errors
from sslviz.loop.features import Encode, FeatureReader
from sslviz.loop.refits import FitCache, FitKey, Refits
from sslviz.propagation import HarmonicSolution
from sslviz.queries import Situation, rank_questions, spread_out, value_of_asking
from sslviz.result import Question, Result

LEAST_GRAPH_WEIGHT = 1 / 3
JUDGING_GUESSES = 20
"""Until so many guessed rows have a label, every other question is about one."""

K = TypeVar("K")
V = TypeVar("V")


class _Recipe(NamedTuple):
    """A setup is made of this."""

    features: Features
    fit: Fit | None
    gone: frozenset[int]
    awaits_refit: bool


class _Spreading(NamedTuple):
    """Setups that agree in this share one solution. That keeps its prior alive, and so its ID."""

    graph: Graph
    prior_id: int
    is_textbook: bool

    @classmethod
    def of(cls, setup: Setup) -> "_Spreading":
        return cls(setup.graph, id(setup.prior), setup.rule == "plain")


def sampling_seed(seed: int | None) -> int:
    """Return the seed for random checks: the program's own, or else one that nobody can foresee."""
    return secrets.randbits(32) if seed is None else seed


class Loop:
    """The loop catches up with its `ledger` and its `models` when somebody asks for a result.

    It is for one thread at a time, unlike the results that it gives. Without a `seed`, questions
    and predictions still repeat, and only the random checks do not. Without a `dataset`, the
    `rows` are the features from which the graphs are built.
    """

    def __init__(
        self,
        ledger: Ledger,
        graphs: Callable[[GraphSettings], Graph],
        *,
        dataset: Dataset | None = None,
        models: Models = NO_MODELS,
        rows: Matrix | None = None,
        encode: Encode | None = None,
        search: Search = search_afresh,
        fits: FitCache | None = None,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> None:
        self.ledger, self.seed, self._dataset = ledger, seed, dataset
        self.models = models
        self.refits = Refits(fits or FitCache(), executor, seed or 0, search)
        self._graphs, self._search = lru_cache(2)(graphs), search
        self._reader = FeatureReader(dataset, rows, encode)
        self._setups: dict[_Recipe, Setup] = {}
        self._solutions: dict[_Spreading, HarmonicSolution] = {}
        self._current: HarmonicSolution | None = None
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
        while learned := self.refits.advance(self.ledger.state, self.features):
            if learned.features is self.features and learned.key == self.fit_key:
                _keep(self._setups, self._recipe(learned.fit), learned.setup)
                if learned.solution:
                    _keep(self._solutions, _Spreading.of(learned.setup), learned.solution)

    @property
    def fit_key(self) -> FitKey | None:
        return self.refits.key(self.ledger.state, self.features.weak)

    @property
    def features(self) -> Features:
        return self._reader.read(self.ledger.schema, self.graph, self.models)

    @property
    def graph(self) -> Graph:
        return self._graphs(self.ledger.state.settings.graph)

    def result(self) -> Result:
        return self.goals().result

    def goals(self) -> Goals:
        ledger, fit = self.ledger, self.refits.fit(self.fit_key)
        known = self._goals and self._goals.result
        if not known or (known.state, known.fit, known.models) != (ledger.state, fit, self.models):
            state, graph = ledger.state, self.graph
            aside = label_errors.set_aside(state, fit)
            labels = graph.spreading(state.labels).copy()
            labels[aside] = -1
            setup, solution = self._solved(fit, labels)
            self._current = solution
            setup = setup._replace(sizes=self._sizes(solution.classes))
            beliefs = believe(solution, setup, (graph.node_of[aside], state.labels[aside]))
            result = Result(ledger, self._dataset, graph, setup, beliefs, fit, models=self.models)
            self._goals = Goals(result)
            if (goal := self._goals.leading) and (own := goal.beliefs()):
                self._goals = Goals(replace(self._goals.result, beliefs=own))
            self._ranking = None
        elif known.ledger is not ledger:
            self._goals, self._ranking = Goals(replace(known, ledger=ledger)), None
        assert self._goals
        return self._goals

    def situation(self) -> Situation:
        result, graph = self.result(), self.graph
        is_open, unfrozen = ~graph.empty, np.ones(result.state.size, bool)
        is_open[graph.node_of[~result.state.is_open]] = False
        for _, freeze, *_ in result.freezes:
            unfrozen[freeze.first : freeze.rows.stop] = False
        # An answer about a frozen row teaches the others least, and may put a proof out of date.
        if (preferred := is_open & unfrozen[graph.first_row]).any():
            is_open = preferred
        nodes = np.flatnonzero(is_open)
        return Situation(self._solution(), result.beliefs, nodes, self._randomness())

    def value_of_asking(self) -> Array:
        """Return (m,) how many errors an answer at each node is expected to correct."""
        return value_of_asking(self.situation())

    def questions(self, count: int = 1) -> list[Question]:
        """Return the best question, and after it the best from other regions, up to `count`."""
        goals = self.goals()
        if goals.leading and (asked := goals.leading.questions(count)) is not None:
            return asked
        if self._ranking is None:
            situation, name = self.situation(), self._strategy()
            if len(guessed := self._guesses_to_judge(situation.open_nodes)):
                situation, name = replace(situation, open_nodes=guessed), "random"
            ranked, strategy = rank_questions(situation, name)
            self._ranking = ranked, strategy.reason
        ranked, reason = self._ranking
        nodes = ranked[:1] if count == 1 else spread_out(self.situation(), ranked, count)
        questions = [Question(int(row), reason) for row in self.graph.first_row[nodes]]
        if questions and (again := label_errors.ask_again(self.ledger, goals.result.fit)):
            return [again, *questions][:count]
        return questions

    def expect(self, row: int) -> None:
        """Start on the work that an answer about `row` will need, whatever the answer is."""
        self._solution().solver.prepare(int(self.graph.node_of[row]))

    def _randomness(self) -> np.random.Generator:
        """It follows from the state, so the same state asks the same question."""
        closed = int(np.count_nonzero(~self.ledger.state.is_open))
        return np.random.default_rng([self.seed or 0, closed])

    def _strategy(self) -> str:
        """The default strategy suits its questions to the learners that carry the predictions.

        Expected error knows how the graph responds to an answer, and not how other learners do.
        Guesses are first judged on random rows, since doubtful ones would do them an injustice.
        """
        result, name = self.result(), self.ledger.state.settings.strategy
        if name != Settings.strategy or result.setup.weights["harmonic"] >= LEAST_GRAPH_WEIGHT:
            return name
        return "margin" if result.fit else "random"

    def _guesses_to_judge(self, nodes: Array) -> Array:
        """Return those of the `nodes` that have a guess, if the next question is to be about one.

        Where only some rows have a guess, the others are the doubtful ones. Questions about those
        alone would never show that the guesses are bad.
        """
        result, state = self.result(), self.ledger.state
        if "guesses" not in result.setup.trusts or state.settings.strategy != Settings.strategy:
            return nodes[:0]
        is_guessed = np.any([each.ids >= 0 for each in self.features.weak.guesses.values()], axis=0)
        if np.count_nonzero(state.labels[is_guessed] >= 0) >= min(JUDGING_GUESSES, state.given / 2):
            return nodes[:0]
        return np.intersect1d(nodes, self.graph.node_of[is_guessed])

    def _recipe(self, fit: Fit | None) -> _Recipe:
        state = self.ledger.state
        gone = frozenset(fit.classes.tolist() if fit else ()) - set(state.by_id)
        awaits_refit = not fit and state.settings.refit and not state.reverted_at
        return _Recipe(self.features, fit, gone, awaits_refit)

    def _solved(self, fit: Fit | None, labels: Array) -> tuple[Setup, HarmonicSolution]:
        features, _, gone, awaits_refit = recipe = self._recipe(fit)
        if not (setup := self._setups.get(recipe)):
            used = fit or first_fit(features, awaits_refit)
            setup = set_up(features, used, self.seed or 0, gone, self._search)
        _keep(self._setups, recipe, setup)
        setup = setup._replace(rule=self.ledger.state.settings.rule)
        solution = self._solutions.get(key := _Spreading.of(setup)) or setup.solve(labels)
        _keep(self._solutions, key, solution)
        solution.update(labels)
        return setup, solution

    def _solution(self) -> HarmonicSolution:
        self.result()
        assert self._current
        return self._current

    def _sizes(self, classes: Array) -> Array | None:
        """(K,) Return the sizes that the user expects. A class that they left out gets the mean."""
        state = self.ledger.state
        if not (sizes := state.settings.priors):
            return None
        mean = sum(sizes.values()) / len(sizes)
        return np.array([sizes.get(name, mean) for name in state.names(classes)], float)


def _keep(cache: dict[K, V], key: K, value: V) -> None:
    """Keep this value and the one before it, which undo may want."""
    cache.pop(key, None)
    for old in list(cache)[:-1]:
        del cache[old]
    cache[key] = value
