"""This module draws learning curves for somebody who is watching and changing the settings.

A change of γ leaves the baselines as they are, and a classroom opens the same sample many times.
So every fit is remembered by all that it depends on, and the whole server shares that memory.
Fits run in the caller's thread: on a sample, starting a worker process takes longer than a curve.
"""

from collections.abc import Callable, Collection, Generator, Hashable
from copy import copy
from dataclasses import asdict, dataclass, replace
from itertools import product
from threading import Condition
from typing import Any, NamedTuple, Self
from weakref import WeakKeyDictionary

import joblib
import numpy as np

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.experiments.compare import ComparisonPlan, Split
from sslviz.experiments.holdout import reveal
from sslviz.experiments.methods import METHODS, MethodResult, Overrides, Task
from sslviz.experiments.scope import Scope
from sslviz.models import Recipe
from sslviz.models.selection import SEMI_SUPERVISED
from sslviz.progress import Progress, part, silent
from sslviz.store.runs import Score

NETWORKS = ("ssl-mlp", "mlp")
MOST_QUICK_LAPRLS_ROWS = 3000
"""Beyond so many training rows, LapRLS takes longer than all other methods together."""
MOST_AT_ONCE = 2
"""So many fits run at a time, however many people are waiting."""
MOST_REMEMBERED = 3000
POLL_SECONDS = 0.2
CHOOSING_SHARE = 0.2

Point = tuple[str, int, int]
"""A point is a method, a number of labels and a seed."""


@dataclass(frozen=True)
class CurvesPlan:
    """This is all that the controls of the Curves tab can set."""

    data: str
    """This is the `fingerprint` of the rows and answers for which the plan was made."""
    labels: tuple[int, ...]
    baselines: tuple[str, ...]
    """These methods are drawn beside the two networks."""
    seeds: int = ComparisonPlan.seeds
    recipe: Recipe | None = None
    """SSL-MLP uses these settings at every point. None leaves them to cross-validation."""
    per_point: bool = False
    """Cross-validation is repeated for each point, and not done once for the whole curve."""
    chosen_on: int | None = None
    """Cross-validation on so many labels gave the recipe. It is None if a person set it."""
    k: int = Overrides.k
    hidden_units: int | None = None
    split_column: str | None = None

    @classmethod
    def first(cls, dataset: Dataset, scope: Scope) -> Self:
        is_slow = np.count_nonzero(~scope.test) > MOST_QUICK_LAPRLS_ROWS
        left_out = (*NETWORKS, "laprls") if is_slow else NETWORKS
        baselines = tuple(name for name in METHODS if name not in left_out)
        return cls(fingerprint(dataset, scope), tuple(scope.first_label_counts), baselines)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        plan, recipe = cls(**stored), stored["recipe"] and Recipe(*stored["recipe"])
        return replace(
            plan, labels=tuple(plan.labels), baselines=tuple(plan.baselines), recipe=recipe
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def changed(self, **changes: Any) -> Self:
        """Return the plan with other values for its own fields, or for those of its recipe."""
        if parts := {name: changes.pop(name) for name in Recipe._fields if name in changes}:
            changes["recipe"] = self.recipe and self.recipe._replace(**parts)
        if "per_point" in changes:
            changes["recipe"] = None
        if "recipe" in changes:
            changes["chosen_on"] = None
        return replace(self, **changes)

    @property
    def awaits_recipe(self) -> bool:
        return self.recipe is None and not self.per_point

    @property
    def comparison(self) -> ComparisonPlan:
        return ComparisonPlan(self.labels, self.seeds, NETWORKS + self.baselines)

    @property
    def settings(self) -> dict[str, Any]:
        """Return the settings by which the run is known in a list or a download."""
        named = {} if self.recipe is None else self.recipe._asdict()
        named |= {"k": self.k, "hidden_units": self.hidden_units, "split_column": self.split_column}
        return {name: value for name, value in named.items() if value is not None}

    def overrides(self, method: str) -> Overrides:
        """Return only what `method` depends on. The supervised MLP always chooses its own λ."""
        used: dict[str, Any] = {"k": self.k} if METHODS[method].uses_graph else {}
        if method in NETWORKS:
            used["hidden_units"] = self.hidden_units
        if method == "ssl-mlp" and self.recipe:
            used |= self.recipe._asdict()
        return Overrides(**used)


class Duel(NamedTuple):
    """This is what the two networks made of one draw of labels."""

    labeled: Array  # (l,) rows
    tested: Array  # (t,) rows
    truth: Array  # (t,) class names, as are the next two
    ssl_mlp: Array
    mlp: Array

    @property
    def outcomes(self) -> dict[str, Array]:
        """Sort the test rows on which the two disagree into three masks (t,), by who is right."""
        differ = self.ssl_mlp != self.mlp
        first, second = differ & (self.ssl_mlp == self.truth), differ & (self.mlp == self.truth)
        return {
            "Only SSL-MLP is right": first,
            "Only the supervised MLP is right": second,
            "They differ, and both are wrong": differ & ~first & ~second,
        }


class Curves:
    """This computes the points of one plan."""

    def __init__(self, dataset: Dataset, scope: Scope, plan: CurvesPlan) -> None:
        self.plan, self._data = plan, fingerprint(dataset, scope)
        self._split = Split(dataset.features, scope.answers, scope.test, dataset.distance)
        self._split.check(plan.comparison)
        self._task: Task | None = None

    def sketch(self, progress: Progress = silent) -> Generator[list[Score], None, None]:
        """Yield SSL-MLP's first seed with its default recipe, to show until one has been chosen."""
        default = copy(self)
        default.plan = replace(self.plan, recipe=SEMI_SUPERVISED[0])
        for point in product(["ssl-mlp"], self.plan.labels, [0]):
            result = default._result(point, _steady(progress, 0, "Sketching a first curve"))
            self._task = default._task
            yield [self._split.answers.score(*point, result)]

    def choose_recipe(self, progress: Progress = silent) -> None:
        """Put in the plan the recipe that SSL-MLP picks for the first seed's largest draw."""
        count = max(self.plan.labels)
        doing = "Choosing γ and κ"
        result = self._result(
            ("ssl-mlp", count, 0), lambda share, _: progress(CHOOSING_SHARE * share, doing)
        )
        self.plan = replace(self.plan, recipe=result.recipe, chosen_on=count)
        # Training with that recipe would give the very same network.
        _FITS.get(
            self._key(("ssl-mlp", count, 0)),
            lambda: result,
            _steady(progress, CHOOSING_SHARE, doing),
        )

    def scores(
        self, progress: Progress = silent, done: Collection[Point] = ()
    ) -> Generator[list[Score], None, None]:
        """Yield all remembered scores at once, and then the others seed by seed."""
        every = self.plan.comparison.points
        wanted = [point for point in every if point not in done]
        known = {point: found for point in wanted if (found := _FITS.peek(self._key(point)))}
        yield [self._split.answers.score(*point, result) for point, result in known.items()]
        missing = [point for point in wanted if point not in known]
        progress = part(progress, CHOOSING_SHARE, 1)
        for finished, point in enumerate(missing):
            method, _, seed = point
            doing = f"{METHODS[method].title}, seed {seed + 1} of {self.plan.seeds}"
            result = self._result(point, _steady(progress, finished / len(missing), doing))
            yield [self._split.answers.score(*point, result)]

    def duel(self, labels: int, seed: int) -> Duel:
        split, (known, truth) = self._split, self._split.answers
        found = [self._result((name, labels, seed), silent).classes for name in NETWORKS]
        labeled = split.train[reveal(known, labels, seed) >= 0]
        return Duel(labeled, split.scored, *(split.classes[each] for each in (truth, *found)))

    def _key(self, point: Point) -> Hashable:
        return self._data, point, self.plan.overrides(point[0])

    def _result(self, point: Point, progress: Progress) -> MethodResult:
        method, labels, seed = point

        def fit() -> MethodResult:
            if self._task is None:
                graph = Overrides(k=self.plan.k)
                building = _steady(progress, 0, "Finding the neighbours")
                self._task = self._split.task(graph, with_graph=True, progress=building)
            task = self._task._replace(overrides=self.plan.overrides(method), progress=progress)
            y = reveal(self._split.answers.known, labels, seed)
            classes, recipe = METHODS[method].predict(task, y, seed)
            return MethodResult(classes.astype(np.min_scalar_type(classes.max())), recipe)

        return _FITS.get(self._key(point), fit, progress)


class SharedFits:
    """This makes each fit once, and only a few at a time. Any thread may ask."""

    def __init__(self) -> None:
        self._results: dict[Hashable, MethodResult] = {}
        self._fitting: set[Hashable] = set()
        self._changed = Condition()

    def peek(self, key: Hashable) -> MethodResult | None:
        return self._results.get(key)

    def get(
        self, key: Hashable, fit: Callable[[], MethodResult], progress: Progress
    ) -> MethodResult:
        """Return the remembered result, or wait for a turn and call `fit`."""
        with self._changed:
            while True:
                progress(0, "Waiting for a turn")
                if found := self.peek(key):
                    return found
                if key not in self._fitting and len(self._fitting) < MOST_AT_ONCE:
                    break
                self._changed.wait(POLL_SECONDS)
            self._fitting.add(key)
        result = None
        try:
            return (result := fit())
        finally:
            with self._changed:
                if result:
                    self._results[key] = result
                if len(self._results) > MOST_REMEMBERED:
                    del self._results[next(iter(self._results))]
                self._fitting.remove(key)
                self._changed.notify_all()


_FITS = SharedFits()
_FEATURES: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


def fingerprint(dataset: Dataset, scope: Scope) -> str:
    """Return a digest of the features, the known classes and the test rows."""
    if dataset not in _FEATURES:
        X = dataset.features
        arrays = [X] if isinstance(X, np.ndarray) else [X.data, X.indices, X.indptr]
        _FEATURES[dataset] = joblib.hash((arrays, dataset.distance))
    return joblib.hash((_FEATURES[dataset], scope.classes, scope.test))


def _steady(progress: Progress, share: float, doing: str) -> Progress:
    """Return a callback that keeps the bar where it is, and so only gives a chance to cancel."""
    return lambda _share, _doing: progress(share, doing)
