"""A project at one moment, which is all that a reader ever sees of it."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from sslviz.arrays import Array
from sslviz.data import Dataset
from sslviz.loop import Labeling, Result


class KnownAnswers:
    """Those of a sample. It starts with their classes in sorted order, which gives each its ID."""

    def __init__(self, answers: Array) -> None:
        names, self._ids = np.unique(answers, return_inverse=True)
        self.names: list[str] = names.tolist()

    def of(self, row: int, state: Labeling) -> Hashable:
        """The name that the row's class now has, or its first if the class was deleted."""
        id = int(self._ids[row])
        heir = state.by_id.get(state.heir(id))
        return heir.name if heir else self.names[id]

    def accuracy(self, result: Result) -> float:
        """The share of rows whose class is right."""
        state = result.state
        now = [
            state.by_id.get(state.heir(id)) or state.by_name.get(name)
            for id, name in enumerate(self.names)
        ]
        right = np.array([each.id if each else -2 for each in now])
        return float(np.mean(right[self._ids] == result.row_classes))


@dataclass(frozen=True, eq=False)
class Snapshot(Result):
    dataset: Dataset
    answers: KnownAnswers | None

    @property
    def position(self) -> int:
        """The length of the log. An action gives it as what was `seen`."""
        return len(self.ledger)
