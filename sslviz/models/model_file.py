"""This module has the trained model that labels a table's rows, and its file format."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.utils.extmath import row_norms

from sslviz import arrays, provenance
from sslviz.arrays import Array, Matrix
from sslviz.data import Dataset, Pipeline, Table
from sslviz.errors import InputError, check_version
from sslviz.io.saving import check_place, replacing
from sslviz.models.network import Network
from sslviz.models.recipes import Recipe
from sslviz.models.scaling import Scaling
from sslviz.models.selection import HeldOut
from sslviz.models.ssl_mlp import Callback, SSLMLPClassifier

FORMAT = "sslviz-model"
VERSION = 1
SUFFIX = ".sslviz-model"
USUAL_SHARE = 0.99
"""A row is unusual if it lies farther from the centre than this share of the training rows."""


@dataclass(frozen=True, eq=False)
class Model:
    pipeline: Pipeline
    classes: tuple[str, ...]
    scaling: Scaling
    network: Network
    radius: float
    """This is the length of the longest usual row, once scaled."""
    recipe: Recipe
    held_out: HeldOut | None
    inferred: int = 0
    """The model learned from this many predicted rows, beside the given labels."""

    def predict(self, table: Table) -> pd.DataFrame:
        """Return each row's label, source and confidence. An empty row has no label."""
        found = self.predict_features(self.pipeline.transform(table))
        found.loc[self.pipeline.empty_rows(table)] = None, provenance.UNREACHED, np.nan
        return found

    def predict_features(self, features: Matrix) -> pd.DataFrame:
        """Predict for `features` (n, d) that the pipeline has already made.

        Confidence is the margin between the two best classes. A network is surest far from its
        data, so the margin is discounted beyond `radius`, and is 0 if all words are unknown.
        """
        p = self.network.probabilities(features, self.scaling)
        second, first = np.sort(p, axis=1)[:, -2:].T
        lengths = _lengths(features, self.scaling)
        familiar = (self.radius / np.maximum(lengths, self.radius)) ** 2
        if not isinstance(features, np.ndarray):
            familiar *= lengths > 0
        labels = np.array(self.classes, object)[p.argmax(axis=1)]
        return pd.DataFrame(
            {"label": labels, "source": "model", "confidence": (first - second) * familiar}
        )

    def to_bytes(self) -> bytes:
        """Return an `.npz` of numbers and JSON, whose zip checksums reveal damage."""
        about = {
            "format": FORMAT,
            "version": VERSION,
            "classes": self.classes,
            "hidden_units": self.network.shape[1],
            "factor": self.scaling.factor,
            "radius": self.radius,
            "recipe": self.recipe._asdict(),
            "held_out": self.held_out and self.held_out._asdict(),
            "inferred": self.inferred,
        }
        return arrays.to_bytes(
            {
                "about": np.frombuffer(json.dumps(about, default=float).encode(), np.uint8),
                "pipeline": np.frombuffer(self.pipeline.to_bytes(), np.uint8),
                "centre": self.scaling.centre,
                "parameters": self.network.parameters,
            }
        )

    @classmethod
    def from_bytes(cls, stored: bytes, name: str = "This file") -> "Model":
        try:
            return cls._read(arrays.from_bytes(stored), name)
        except InputError:
            raise
        except Exception as error:  # Zip, NumPy and JSON each raise their own errors.
            raise InputError(
                f"{name} is damaged, or is not a model. Make one with `sslviz train`."
            ) from error

    @classmethod
    def _read(cls, stored: dict[str, Array], name: str) -> "Model":
        about = json.loads(stored["about"].tobytes())
        if about["format"] != FORMAT:
            raise ValueError("another format")
        check_version(name, about["version"], VERSION)
        pipeline = Pipeline.from_bytes(stored["pipeline"].tobytes())
        shape = len(stored["centre"]), about["hidden_units"], len(about["classes"])
        if stored["parameters"].shape != (Network.size(shape),):
            raise ValueError("the parts do not fit together")
        return cls(
            pipeline,
            tuple(about["classes"]),
            Scaling(stored["centre"], float(about["factor"])),
            Network(shape, stored["parameters"]),
            float(about["radius"]),
            Recipe(**about["recipe"]),
            about["held_out"] and HeldOut(**about["held_out"]),
            int(about.get("inferred", 0)),
        )


def train_model(
    dataset: Dataset,
    labels: Array,
    *,
    estimator: SSLMLPClassifier | None = None,
    callback: Callback | None = None,
) -> Model:
    """Train on all rows of `dataset`. `labels` (n,) are the given class names, and None.

    The same rows and labels make the same model. `estimator` replaces the default settings.
    """
    y, classes = pd.factorize(np.asarray(labels, object), sort=True)
    if len(classes) < 2:
        raise InputError(
            f"A model needs labels of two classes or more, and there are {len(classes)}. "
            "Label a few more items."
        )
    estimator = estimator or SSLMLPClassifier(metric=dataset.distance, random_state=0)
    # The classes go in as numbers, since one may well be named "-1".
    estimator.fit(dataset.features, y, callback=callback)
    return model_of(dataset, estimator, classes)


def model_of(dataset: Dataset, estimator: SSLMLPClassifier, classes: Iterable[str]) -> Model:
    """Wrap an `estimator` that was fitted to `dataset`. `classes` name its classes in order."""
    radius = np.quantile(_lengths(dataset.features, estimator.scaling_), USUAL_SHARE)
    return Model(
        dataset.pipeline,
        tuple(classes),
        estimator.scaling_,
        estimator.network_,
        float(radius) or 1.0,
        estimator.recipe_,
        estimator.held_out_,
    )


def check_destination(path: Path) -> None:
    """Refuse, before the training, a path that cannot or should not take a model."""
    check_place(path)
    if path.exists() and not _is_replaceable(path):
        raise InputError(f"{str(path)!r} exists and is not a model. Choose another name.")


def save_model(model: Model, path: Path) -> None:
    """Write `model` to `path`. A failure leaves an earlier file as it was."""
    with replacing(path) as file:
        file.write(model.to_bytes())


def load_model(path: Path) -> Model:
    try:
        stored = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the model {str(path)!r}: {error.strerror}.") from error
    return Model.from_bytes(stored, path.name)


def _is_replaceable(path: Path) -> bool:
    """Allow only an empty file or a model, so that a typo cannot replace a project or data."""
    if not path.is_file():
        return False
    try:
        return path.stat().st_size == 0 or bool(load_model(path))
    except InputError:
        return False


def _lengths(features: Matrix, scaling: Scaling) -> Array:
    """Return each scaled row's distance (n,) from the centre."""
    return np.concatenate([row_norms(block) for block in scaling.in_blocks(features)])
