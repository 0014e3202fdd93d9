"""The labeling loop as a library."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from sslviz.errors import InputError, check_seed
from sslviz.graph import as_features, build_graph, usual_distance
from sslviz.loop import Ledger, Loop, Settings, actions, label_by_name
from sslviz.loop.finding import start_finding
from sslviz.loop.proving import Proof


class Labeler:
    """Suggests which row to label next, and spreads each label to the rows like it.

    Parameters
    ----------
    X : (n, d) array or sparse matrix
        One row of features per item. They are not scaled: standardize a table's columns first.
    seed : int
        The same seed and answers give the same questions and predictions.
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
        seed: int = 0,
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
        graph = build_graph(X, settings.graph, seed=seed)
        self._loop = Loop(Ledger.empty(X.shape[0], settings), lambda _: graph, seed=seed)

    @classmethod
    def _driving(cls, loop: Loop) -> Self:
        """For a loop that knows more than `X`, such as class names or guesses."""
        labeler = cls.__new__(cls)
        labeler._loop = loop
        return labeler

    def suggest(self) -> int | None:
        """The row to ask about next, or None when all are labeled, skipped or copies of those.

        A row whose answer the others contradict may come up again, twice at most.
        """
        self._loop.catch_up()
        for question in self._loop.questions():
            self._loop.expect(question.row)
            return question.row
        return None

    def label(self, rows: int | Iterable[int], name: Hashable) -> None:
        """Give a row, or several as one step, the class `name`: any text or number."""
        listed, plain = _listed(rows), _plain(name)
        self._loop.apply(label_by_name(listed, [plain] * len(listed)), actions.QUESTION)

    def skip(self, rows: int | Iterable[int]) -> None:
        """Never suggest these rows. They still get a prediction."""
        self._loop.apply(actions.Skip(_listed(rows)))

    def undo(self) -> None:
        """Reverse the latest `label` or `skip`, if there is one."""
        self._loop.apply(actions.Undo())

    def redo(self) -> None:
        """Reverse the latest `undo`, if nothing was labeled or skipped since."""
        self._loop.apply(actions.Redo())

    def prove(self, target: float | None) -> None:
        """Set out to prove that at least `target` of all rows are right. None drops the goal.

        `suggest` then mixes in random checks, which must be answered without a look at the
        predictions, and gives None once it is proved. Call this again to renew a stale proof.
        """
        self._loop.apply(actions.SetGoal(target))

    def find(self, name: Hashable, recall: float = 0.95) -> None:
        """Set out to find at least `recall` of the rows of the class `name`, and to prove it.

        `suggest` then gives the likeliest hit or a random check, and None once it is proved. Any
        other class is a miss. It is quickest if a hit is labeled first.
        """
        self._loop.apply(start_finding(_plain(name), recall, self._loop.seed))

    def proof(self) -> Proof | None:
        """How the goal stands, or None if there is none."""
        self._loop.catch_up()
        goal = self._loop.proving() or self._loop.finding()
        return goal.summary() if goal else None

    def predictions(self) -> pd.DataFrame:
        """One row per item, with these columns.

        - `label`: the class, or None where no label reaches.
        - `source`: "human" for a given label, "propagated" or "unreached".
        - `confidence`: the probability that a propagated label is right, else NaN.
        """
        self._loop.catch_up()
        return self._loop.result().predictions()

    def probabilities(self) -> pd.DataFrame:
        """One row per item and one column per class. A row sums to 1, or is NaN if unreached."""
        self._loop.catch_up()
        return self._loop.result().probabilities()


def _plain(name: Hashable) -> Hashable:
    if not isinstance(name, Hashable):
        raise InputError(f"{name!r:.60} cannot name a class. Give one text or number.")
    return name.item() if isinstance(name, np.generic) else name


def _listed(rows: Any) -> list[int]:
    return list(rows) if np.iterable(rows) else [rows]
