"""This module has the trained model of one field, which predicts from a row's features."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.extmath import row_norms

from sslviz.arrays import Array, Matrix
from sslviz.models.network import Network
from sslviz.models.outputs import SIGMOIDS, SOFTMAX
from sslviz.models.predictors import Line, Trees
from sslviz.models.recipes import Recipe
from sslviz.models.scaling import Scaling
from sslviz.models.score import Score

USUAL_SHARE = 0.99
"""A row is unusual if it lies farther from the centre than this share of the training rows."""

Predictor = Network | Line | Trees
KINDS: dict[str, Any] = {"ssl-mlp": Network, "logistic": Line, "forest": Trees}
TITLES = {"ssl-mlp": "SSL-MLP", "logistic": "logistic regression", "forest": "a random forest"}


@dataclass(frozen=True, eq=False)
class FieldModel:
    classes: tuple[str, ...]
    """These are the names of the classes, or of the tags."""
    scaling: Scaling
    predictor: Predictor
    radius: float
    """This is the length of the longest usual row, once scaled."""
    recipe: Recipe | None = None
    """SSL-MLP was trained with this."""
    inferred: int = 0
    """The model learned from this many predicted rows, beside the given labels."""
    agreements: Mapping[str, float] = field(default_factory=dict)
    """Each kind that was tried gave the project's label to this share of the rows kept from it."""
    score: Score | None = None
    threshold: float | None = None
    """A tag applies where its probability is greater than this. A field of classes has none."""

    @property
    def kind(self) -> str:
        return next(name for name, kind in KINDS.items() if isinstance(self.predictor, kind))

    @property
    def has_tags(self) -> bool:
        return self.threshold is not None

    def decide(self, features: Matrix) -> tuple[Array, Array]:
        """Return each row's place (n,) in `classes` or its tags (n, K), and how sure that is (n,).

        For classes that is the margin between the best two. For tags it is the probability that
        all of the row's are right.
        """
        p = self.predictor.probabilities(features, self.scaling)
        if self.threshold is not None:
            applies = p > self.threshold
            return applies, np.where(applies, p, 1 - p).clip(0, 1).prod(axis=1)
        second, first = np.sort(p, axis=1)[:, -2:].T
        return p.argmax(axis=1), (first - second).clip(max=1)

    def predict(self, features: Matrix) -> pd.DataFrame:
        """Return the label, source and confidence of each row of `features` (n, d).

        A model is surest far from its data, so the confidence is discounted beyond `radius`, and
        is 0 if all words are unknown.
        """
        decided, sureness = self.decide(features)
        lengths = lengths_of(features, self.scaling)
        familiar = (self.radius / np.maximum(lengths, self.radius)) ** 2
        if not isinstance(features, np.ndarray):
            familiar *= lengths > 0
        labels = (
            [list(compress(self.classes, row)) for row in decided.tolist()]
            if self.has_tags
            else np.array(self.classes, object)[decided]
        )
        return pd.DataFrame({"label": labels, "source": "model", "confidence": sureness * familiar})

    def to_parts(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Return what is stored as JSON, and what as arrays."""
        about = {
            "classes": self.classes,
            "kind": self.kind,
            "factor": self.scaling.factor,
            "radius": self.radius,
            "recipe": self.recipe and self.recipe._asdict(),
            "inferred": self.inferred,
            "agreements": self.agreements,
            "score": self.score and self.score._asdict(),
            "threshold": self.threshold,
        }
        if isinstance(self.predictor, Network):
            about["hidden_units"] = self.predictor.shape[1]
            parts = {"parameters": self.predictor.parameters}
        else:
            parts = {name: np.asarray(part) for name, part in self.predictor._asdict().items()}
        return about, {"centre": self.scaling.centre, **parts}

    @classmethod
    def from_parts(cls, about: Mapping[str, Any], parts: Mapping[str, Array]) -> Self:
        """Version 1 of the file holds only networks for classes, and so lacks several keys."""
        kind, threshold = KINDS[about.get("kind", "ssl-mlp")], about.get("threshold")
        if kind is Network:
            shape = len(parts["centre"]), about["hidden_units"], len(about["classes"])
            parameters = parts["parameters"].reshape(Network.size(shape))
            predictor = Network(shape, parameters, SOFTMAX if threshold is None else SIGMOIDS)
        else:
            predictor = kind(*(parts[name][()] for name in kind._fields))
        return cls(
            tuple(about["classes"]),
            Scaling(parts["centre"], float(about["factor"])),
            predictor,
            float(about["radius"]),
            about["recipe"] and Recipe(**about["recipe"]),
            int(about.get("inferred", 0)),
            about.get("agreements", {}),
            about.get("score") and Score(**about["score"]),
            threshold,
        )


def lengths_of(features: Matrix, scaling: Scaling) -> Array:
    """Return each scaled row's distance (n,) from the centre."""
    return np.concatenate([row_norms(block) for block in scaling.in_blocks(features)])
