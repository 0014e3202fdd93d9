"""This module offers the labeling loop as a library."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from sslviz.errors import InputError, check_seed
from sslviz.goals import Goals, Stage
from sslviz.goals.estimate import Estimate
from sslviz.goals.recall import start_search
from sslviz.goals.shares import show_shares, start_estimate
from sslviz.goals.survey import Survey
from sslviz.graph import as_features, build_graph, usual_distance
from sslviz.log import Intent, Ledger, Settings, actions, label_by_name
from sslviz.log.annotations import Kind
from sslviz.log.targets import Accuracy
from sslviz.loop.loop import Loop, sampling_seed
from sslviz.table.cells import cell_text


class Proof(NamedTuple):
    """This says how a goal stands."""

    target: float
    proved: bool
    answers_left: int | None
    """It is the middle of the range that the message gives, and None while nothing can be said."""
    message: str
    """This is the statement once it is proved. Until then it says what is going on."""


class LabelingMethods(ABC):
    """A `Labeler` and a session share these methods. They name and store rows differently."""

    _seed: int | None

    @abstractmethod
    def suggest(self) -> Hashable: ...

    def label(self, rows: Any, name: Hashable) -> None:
        """Give a row the class `name`, which is any text or number.

        Several rows at once get a bulk label, which a proof checks like a prediction.
        """
        found = self._positions(rows)
        kind = kind_of_label(rows, len(found))
        names = [self._class_name(name)] * len(found)
        self._do(label_by_name(found, names, kind, overrules=kind == Kind.bulk))

    def skip(self, rows: Any) -> None:
        """Never suggest these rows. They still get a prediction."""
        self._do(actions.skip(self._positions(rows)))

    def undo(self) -> None:
        """Reverse the latest step, if there is one."""
        self._do(actions.Undo())

    def redo(self) -> None:
        """Reverse the latest `undo`, if nothing was labeled or skipped since."""
        self._do(actions.Redo())

    def prove(self, target: float | None) -> None:
        """Set out to prove that at least `target` of all rows are right. None drops the goal.

        `suggest` then mixes in random checks, which must be answered without a look at the
        predictions, and gives None once it is proved. Call this again to renew a stale proof.
        """
        self._do(actions.SetGoal(None if target is None else Accuracy(target)))

    def find(self, name: Hashable, recall: float = 0.95) -> None:
        """Set out to find at least `recall` of the rows of the class `name`, and to prove it.

        `suggest` then gives the likeliest hit or a random check, and None once it is proved. Any
        other class is a miss. It is quickest if a hit is labeled first.
        """
        self._do(start_search(self._class_name(name), recall, sampling_seed(self._seed)))

    def estimate(
        self, margin: float = 0.03, by: str | None = None, *, per_group: bool = False
    ) -> None:
        """Set out to estimate each class's or tag's share of the rows, to within `margin`.

        `suggest` then gives random checks, and None once `shares` has the result. That is broken
        down `by` a column, or by the months of its dates. With `per_group`, the margin holds in
        each group.
        """
        self._do(start_estimate(self._settled().result.dataset, margin, by, per_group))

    def shares(self) -> pd.DataFrame:
        """Return `share`, and its 95% interval `low` and `high`, by class or by group and class.

        To call this before the goal is reached is to stop early. That widens the intervals, and
        more so each time. You can still go on to the goal.
        """
        estimate = self._estimate()
        return self._by_class(estimate.table(estimate.survey.target.by))

    def compare_shares(self, group: Hashable, other: Hashable) -> pd.DataFrame:
        """Return by class one group's share less the other's: `difference`, `low` and `high`."""
        if (by := Survey.of(self._settled().result).checked().target.by) is None:
            raise InputError("The shares have no groups. Name a column first, by estimate(by=...).")
        return self._by_class(self._estimate().difference(by, cell_text(group), cell_text(other)))

    def proof(self) -> Proof | None:
        """Say how the goal stands, or return None if there is none."""
        if not (status := self._settled().status()):
            return None
        message = " ".join(filter(None, [status.headline, status.note]))
        return Proof(status.target, status.stage == Stage.proved, status.answers_left, message)

    def predictions(self) -> pd.DataFrame:
        """Return one row for each item, with these columns.

        - `label`: the class, or None where no label reaches.
        - `source`: "human" for an answer, "bulk", "imported", "propagated" or "unreached".
        - `confidence`: the probability that a propagated label is right, else NaN.
        """
        return self._settled().result.predictions()

    def probabilities(self) -> pd.DataFrame:
        """Return items by classes. A row sums to 1, or is NaN if it is unreached."""
        return self._settled().result.probabilities()

    def _estimate(self) -> Estimate:
        self._do(show_shares(self._settled().result.dataset))
        estimate = Estimate.latest(Survey.of(self._settled().result))
        assert estimate
        return estimate

    def _by_class(self, table: pd.DataFrame) -> pd.DataFrame:
        """Give the classes in the table's index the names that the caller uses."""
        return table

    @abstractmethod
    def _do(self, action: actions.Action | Intent) -> None: ...

    @abstractmethod
    def _settled(self) -> Goals: ...

    @abstractmethod
    def _positions(self, rows: Any) -> list[int]: ...

    @abstractmethod
    def _class_name(self, name: Hashable) -> Hashable: ...


class Labeler(LabelingMethods):
    """A labeler suggests which row to label next, and spreads each label to the rows like it.

    Parameters
    ----------
    X : (n, d) array or sparse matrix
        One row of features per item. They are not scaled: standardize a table's columns first.
    seed : int or None
        The same answers give the same questions and predictions. The random checks of a goal
        repeat only if a seed is given.
    strategy : "expected-error", "expected-error-exact", "sigma", "margin" or "random"
    k : int
        Neighbours per row.
    distance : "euclidean", "cosine" or "picture"
        By default cosine for sparse features, picture for the pixels of square pictures, and
        Euclidean for all else.
    weights : "shared" or "rbf"
    rule : "centred", "class-mass" or "plain"
    priors : mapping from class to its expected size, for the rule "class-mass"
    refit : bool
        Whether to learn from the labels as they accumulate, where they show that it helps.
    """

    def __init__(
        self,
        X: Any,
        seed: int | None = None,
        *,
        strategy: str = Settings.strategy,
        k: int = Settings.k,
        distance: str | None = None,
        weights: str = Settings.weights,
        rule: str = Settings.rule,
        priors: Mapping[Hashable, float] | None = None,
        refit: bool = Settings.refit,
    ) -> None:
        check_seed(seed)
        X = as_features(X)
        distance = distance or usual_distance(X)
        settings = Settings(k, distance, weights, strategy, rule, dict(priors or {}), refit)
        graph = build_graph(X, settings.graph, seed=seed or 0)
        self._loop = Loop(Ledger(X.shape[0], settings), lambda _: graph, rows=X, seed=seed)
        self._seed = seed

    @classmethod
    def _driving(cls, loop: Loop) -> Self:
        """Wrap a loop that knows more than `X`, such as class names or guesses."""
        labeler = cls.__new__(cls)
        labeler._loop, labeler._seed = loop, loop.seed
        return labeler

    def suggest(self) -> int | None:
        """Return the row to ask about, or None when all are labeled, skipped or copies of those.

        A row whose answer the others contradict may come up again, twice at most.
        """
        self._loop.catch_up()
        for question in self._loop.questions():
            self._loop.expect(question.row)
            return question.row
        return None

    def _do(self, action: actions.Action | Intent) -> None:
        self._loop.apply(action)

    def _settled(self) -> Goals:
        self._loop.catch_up()
        return self._loop.goals()

    def _positions(self, rows: Any) -> list[int]:
        return list(rows) if np.iterable(rows) else [rows]

    def _class_name(self, name: Hashable) -> Hashable:
        if not isinstance(name, Hashable):
            raise InputError(f"{name!r:.60} cannot name a class. Give one text or number.")
        return name.item() if isinstance(name, np.generic) else name


def kind_of_label(rows: Any, count: int) -> Kind:
    """Only a row that is named by itself was seen. A mask is bulk, however few rows it has."""
    is_mask = pd.api.types.is_list_like(rows) and all(isinstance(x, bool | np.bool_) for x in rows)
    return Kind.answer if count == 1 and not is_mask else Kind.bulk
