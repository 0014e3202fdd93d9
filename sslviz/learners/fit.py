"""This module holds what a refit learned, and its form as bytes."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sslviz import arrays
from sslviz.arrays import Array
from sslviz.learners.calibration import Calibration
from sslviz.learners.kernel_ridge import KernelRidge
from sslviz.learners.learner import Learner
from sslviz.learners.prior import FULL_TRUST, PriorParameters

LEARNERS: dict[str, type[Learner]] = {"kernel-ridge": KernelRidge}
"""Model selection tries these in order. A fit stores each under its name."""


class FittedLearner(NamedTuple):
    name: str  # in `LEARNERS`
    weight: float  # against the graph and the learners before it, which together weigh 1
    parameters: Any


@dataclass(frozen=True, eq=False)
class Fit:
    """A fit holds all that a refit learned. Its arrays are read-only."""

    summary: str = ""
    """This sentence tells the person what has changed."""
    weak_labels_key: str | None = None
    """This is the key of the weak labels that the refit weighed."""
    trust: float = FULL_TRUST
    """The zero-shot prior has this weight, also if the weak labels change before the next refit."""
    prior: PriorParameters | None = None
    projection: Array | None = None
    """This map (d, d) gives the distance of the graph on which the labels spread."""
    learners: tuple[FittedLearner, ...] = ()
    calibration: Calibration = Calibration()
    label_errors: Array = field(default_factory=lambda: np.zeros((2, 0), np.intp))
    """These (2, s) are the rows that are probably mislabeled, likeliest first, and their labels."""

    def __post_init__(self) -> None:
        for array in self._arrays().values():
            array.flags.writeable = False

    @property
    def classes(self) -> Array:
        """Return the IDs of the classes that the prior knows."""
        return self.prior.classes if self.prior else np.zeros(0, np.intp)

    def to_bytes(self) -> bytes:
        weights = {each.name: each.weight for each in self.learners}
        header = [self.summary, self.weak_labels_key, self.trust, self.calibration, weights]
        return arrays.to_bytes({"header": np.array(json.dumps(header)), **self._arrays()})

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Fit":
        """Return the fit that `to_bytes` of the same release wrote."""
        held = {name: a if a.ndim else a.item() for name, a in arrays.from_bytes(stored).items()}
        summary, key, trust, calibration, weights = json.loads(str(held["header"]))

        def read(part: str, kind: Any) -> Any:
            return kind(*(held[f"{part}/{name}"] for name in kind._fields))

        prior = read("prior", PriorParameters) if "prior/classes" in held else None
        learners = tuple(
            FittedLearner(name, weight, read(name, LEARNERS[name].parameters_type))
            for name, weight in weights.items()
        )
        projection, errors = held.get("projection"), held["label_errors"]
        return cls(
            summary, key, trust, prior, projection, learners, Calibration(*calibration), errors
        )

    def _arrays(self) -> dict[str, Array]:
        held = {"projection": self.projection, "label_errors": self.label_errors}
        parts = {"prior": self.prior, **{each.name: each.parameters for each in self.learners}}
        for part, parameters in parts.items():
            if parameters:
                held |= {f"{part}/{name}": value for name, value in parameters._asdict().items()}
        return {name: np.asarray(value) for name, value in held.items() if value is not None}
