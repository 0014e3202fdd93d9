"""This module has the trained model that labels a table's rows, and its file format."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.extmath import row_norms

from sslviz import arrays, provenance
from sslviz.arrays import Array, Matrix
from sslviz.data import Pipeline, Table, table_from_frame
from sslviz.errors import InputError, check_version
from sslviz.io.saving import check_place, replacing
from sslviz.models.network import Network
from sslviz.models.predictors import Line, Trees
from sslviz.models.recipes import Recipe
from sslviz.models.scaling import Scaling
from sslviz.models.score import Score
from sslviz.table.assumptions import ReadOptions

FORMAT = "sslviz-model"
VERSION = 2
SUFFIX = ".sslviz-model"
USUAL_SHARE = 0.99
"""A row is unusual if it lies farther from the centre than this share of the training rows."""

Predictor = Network | Line | Trees
KINDS: dict[str, Any] = {"ssl-mlp": Network, "logistic": Line, "forest": Trees}
TITLES = {"ssl-mlp": "SSL-MLP", "logistic": "logistic regression", "forest": "a random forest"}


@dataclass(frozen=True, eq=False)
class Model:
    pipeline: Pipeline
    classes: tuple[str, ...]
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

    @property
    def kind(self) -> str:
        return next(name for name, kind in KINDS.items() if isinstance(self.predictor, kind))

    def predict(self, rows: pd.DataFrame | Table) -> pd.DataFrame:
        """Return each row's label, source and confidence, by the index of `rows`.

        They need the columns that the model learned from. A row that is blank in all has no label.
        Recordings that are cut give a row for each window instead, with its columns and times.
        """
        if isinstance(rows, pd.DataFrame) and not len(rows):
            return pd.DataFrame(columns=["label", "source", "confidence"], index=rows.index)
        if not isinstance(rows, pd.DataFrame | Table):
            raise InputError(f"A model predicts for a DataFrame, not a {type(rows).__name__}.")
        options = self.pipeline.reading(ReadOptions())
        table = table_from_frame(rows, options=options) if isinstance(rows, pd.DataFrame) else rows
        found = self.predict_features(self.pipeline.transform(table))
        found.loc[self.pipeline.empty_rows(table)] = None, provenance.UNREACHED, np.nan
        if len(table) != len(rows):
            return pd.concat(
                [table.frame.drop(columns=found.columns, errors="ignore"), found], axis=1
            )
        return found.set_axis(rows.index) if isinstance(rows, pd.DataFrame) else found

    def predict_features(self, features: Matrix) -> pd.DataFrame:
        """Predict for `features` (n, d) that the pipeline has already made.

        Confidence is the margin between the two best classes. A model is surest far from its
        data, so the margin is discounted beyond `radius`, and is 0 if all words are unknown.
        """
        p = self.predictor.probabilities(features, self.scaling)
        second, first = np.sort(p, axis=1)[:, -2:].T
        lengths = lengths_of(features, self.scaling)
        familiar = (self.radius / np.maximum(lengths, self.radius)) ** 2
        if not isinstance(features, np.ndarray):
            familiar *= lengths > 0
        labels = np.array(self.classes, object)[p.argmax(axis=1)]
        return pd.DataFrame(
            {
                "label": labels,
                "source": "model",
                "confidence": (first - second).clip(max=1) * familiar,
            }
        )

    def to_bytes(self) -> bytes:
        """Return an `.npz` of numbers and JSON, whose zip checksums reveal damage."""
        about = {
            "format": FORMAT,
            "version": VERSION,
            "classes": self.classes,
            "kind": self.kind,
            "factor": self.scaling.factor,
            "radius": self.radius,
            "recipe": self.recipe and self.recipe._asdict(),
            "inferred": self.inferred,
            "agreements": self.agreements,
            "score": self.score and self.score._asdict(),
        }
        if isinstance(self.predictor, Network):
            about["hidden_units"] = self.predictor.shape[1]
            parts = {"parameters": self.predictor.parameters}
        else:
            parts = {name: np.asarray(part) for name, part in self.predictor._asdict().items()}
        return arrays.to_bytes(
            {
                "about": np.frombuffer(json.dumps(about, default=float).encode(), np.uint8),
                "pipeline": np.frombuffer(self.pipeline.to_bytes(), np.uint8),
                "centre": self.scaling.centre,
                **parts,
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
        # Version 1 has no kind, since it holds only networks.
        kind, count = KINDS[about.get("kind", "ssl-mlp")], len(about["classes"])
        if kind is Network:
            shape = len(stored["centre"]), about["hidden_units"], count
            predictor = Network(shape, stored["parameters"].reshape(Network.size(shape)))
        else:
            predictor = kind(*(stored[name][()] for name in kind._fields))
        return cls(
            pipeline,
            tuple(about["classes"]),
            Scaling(stored["centre"], float(about["factor"])),
            predictor,
            float(about["radius"]),
            about["recipe"] and Recipe(**about["recipe"]),
            int(about.get("inferred", 0)),
            about.get("agreements", {}),
            about.get("score") and Score(**about["score"]),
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


def load_model(path: str | os.PathLike[str]) -> Model:
    """Return the model that `sslviz train` or the Compare page wrote. See `Model.predict`."""
    path = Path(path)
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


def lengths_of(features: Matrix, scaling: Scaling) -> Array:
    """Return each scaled row's distance (n,) from the centre."""
    return np.concatenate([row_norms(block) for block in scaling.in_blocks(features)])
