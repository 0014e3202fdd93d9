"""This module holds what a refit learned, and its form as bytes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sslviz import arrays
from sslviz.arrays import Array
from sslviz.learners.calibration import Calibration
from sslviz.learners.forest import Forest
from sslviz.learners.guess_patterns import GuessPatterns
from sslviz.learners.guesses import Guesses, NeighboursGuesses
from sslviz.learners.harmonic import Harmonic
from sslviz.learners.kernel_ridge import KernelRidge
from sslviz.learners.learner import Learner
from sslviz.learners.names import Names
from sslviz.learners.tilted import Tilted
from sslviz.learners.weak import Shares, WeakLearner

WEAK: dict[str, type[WeakLearner]] = {
    "guesses": Guesses,
    "guess-patterns": GuessPatterns,
    "neighbours-guesses": NeighboursGuesses,
    "names": Names,
}
"""Before any answer, each of these speaks only for the rows that those before it leave open."""
LEARNERS: dict[str, type[Learner]] = {
    "harmonic": Harmonic,
    "tilted": Tilted,
    "forest": Forest,
    "kernel-ridge": KernelRidge,
    **WEAK,
}


@dataclass(frozen=True, eq=False)
class Fit:
    """A fit holds all that a refit learned, by the learners' names. Its arrays are read-only."""

    weights: Mapping[str, float] = field(default_factory=lambda: {"harmonic": 1.0})
    """These sum to 1."""
    trusts: Mapping[str, float] = field(default_factory=dict)
    """The weak learners have these shares in the prior. The rest is left undecided."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    weak_labels_key: str | None = None
    """The weak learners' parameters belong to the weak labels of this key."""
    calibration: Calibration = Calibration()
    label_errors: Array = field(default_factory=lambda: np.zeros((2, 0), np.intp))
    """These (2, s) are the rows that are probably mislabeled, likeliest first, and their labels."""
    helpful: tuple[str, ...] = ()
    """The learners see these of the columns beside the item."""

    def __post_init__(self) -> None:
        for array in self._arrays().values():
            array.flags.writeable = False

    @property
    def classes(self) -> Array:
        """Return the IDs of the classes that the prior knows."""
        stored = (each.classes for each in self.parameters.values() if isinstance(each, Shares))
        return next(stored, np.zeros(0, np.intp))

    def to_bytes(self) -> bytes:
        names = list(self.parameters)
        header = [self.weights, self.trusts, names, self.weak_labels_key, self.calibration]
        header += self.helpful
        return arrays.to_bytes({"header": np.array(json.dumps(header)), **self._arrays()})

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Fit":
        """Return the fit that `to_bytes` of the same release wrote."""
        held = {name: a if a.ndim else a.item() for name, a in arrays.from_bytes(stored).items()}
        weights, trusts, names, key, calibration, *helpful = json.loads(str(held["header"]))

        def read(name: str, kind: Any) -> Any:
            return kind(*(held[f"{name}/{part}"] for part in kind._fields))

        parameters = {name: read(name, LEARNERS[name].parameters_type) for name in names}
        errors = held["label_errors"]
        return cls(weights, trusts, parameters, key, Calibration(*calibration), errors, (*helpful,))

    def _arrays(self) -> dict[str, Array]:
        held = {"label_errors": self.label_errors}
        for name, parameters in self.parameters.items():
            held |= {f"{name}/{part}": np.asarray(v) for part, v in parameters._asdict().items()}
        return held
