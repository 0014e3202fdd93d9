"""This module has the trained model that labels a table's rows, and its file format."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from sslviz import arrays, provenance
from sslviz.arrays import Array, Matrix
from sslviz.data import Pipeline, Table, table_from_frame
from sslviz.errors import InputError, check_version
from sslviz.io.saving import check_place, replacing
from sslviz.log.schema import UNNAMED
from sslviz.models.field_model import FieldModel
from sslviz.table.assumptions import ReadOptions

FORMAT = "sslviz-model"
VERSION = 2
SUFFIX = ".sslviz-model"
COLUMNS = ["label", "source", "confidence"]
NO_PREDICTION = None, provenance.UNREACHED, np.nan


@dataclass(frozen=True, eq=False)
class Model:
    pipeline: Pipeline
    fields: Mapping[str, FieldModel | None]
    """By name, each field has its model, or None if it had too few labels to learn from."""

    @property
    def first(self) -> FieldModel | None:
        return next(iter(self.fields.values()))

    @property
    def endings(self) -> dict[str, str | None]:
        """By field, this is what `provenance.field_column` takes to name its columns."""
        return {name: name if place else None for place, name in enumerate(self.fields)}

    def predict(self, rows: pd.DataFrame | Table) -> pd.DataFrame:
        """Return each row's label, source and confidence, by the index of `rows`.

        A further field has `label_FIELD` and so on, and a label of tags is a list of names.
        Rows need the columns that the model learned from. A row that is blank in all has no label.
        Recordings that are cut give a row for each window instead, with its columns and times.
        """
        if isinstance(rows, pd.DataFrame) and not len(rows):
            return self._joined(dict.fromkeys(self.fields, pd.DataFrame(None, rows.index, COLUMNS)))
        if not isinstance(rows, pd.DataFrame | Table):
            raise InputError(f"A model predicts for a DataFrame, not a {type(rows).__name__}.")
        options = self.pipeline.reading(ReadOptions())
        table = table_from_frame(rows, options=options) if isinstance(rows, pd.DataFrame) else rows
        found = self._joined(self.predict_fields(table))
        if len(table) != len(rows):
            return pd.concat(
                [table.frame.drop(columns=found.columns, errors="ignore"), found], axis=1
            )
        return found.set_axis(rows.index) if isinstance(rows, pd.DataFrame) else found

    def predict_fields(self, table: Table) -> dict[str, pd.DataFrame]:
        """Return by field each row's label, source and confidence."""
        features, side = self.pipeline.transform(table), self.pipeline.side_features(table)
        found = self.predict_features(features, side)
        empty = self.pipeline.empty_rows(table)
        for frame in found.values():
            frame.loc[empty] = NO_PREDICTION
        return found

    def predict_features(
        self, features: Matrix, side: Array | None = None
    ) -> dict[str, pd.DataFrame]:
        """Predict each field for `features` (n, d) and `side` (n, s) that the pipeline made."""
        features = self.pipeline.with_side(features, side)
        blank = dict(zip(COLUMNS, NO_PREDICTION, strict=True))
        return {
            name: own.predict(features) if own else pd.DataFrame(blank, range(features.shape[0]))
            for name, own in self.fields.items()
        }

    def _joined(self, by_field: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
        return pd.DataFrame(
            {
                provenance.field_column(column, ending): by_field[name][column]
                for name, ending in self.endings.items()
                for column in COLUMNS
            }
        )

    def to_bytes(self) -> bytes:
        """Return an `.npz` of numbers and JSON, whose zip checksums reveal damage."""
        fields, stored = [], {"pipeline": np.frombuffer(self.pipeline.to_bytes(), np.uint8)}
        for place, (name, own) in enumerate(self.fields.items()):
            described, parts = own.to_parts() if own else (None, {})
            fields.append({"name": name, "model": described})
            stored |= {f"{place}/{key}": part for key, part in parts.items()}
        about = json.dumps({"format": FORMAT, "version": VERSION, "fields": fields}, default=float)
        return arrays.to_bytes({"about": np.frombuffer(about.encode(), np.uint8), **stored})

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
        if about["version"] == 1:
            return cls(pipeline, {UNNAMED: FieldModel.from_parts(about, stored)})
        fields = {}
        for place, each in enumerate(about["fields"]):
            parts = {key.removeprefix(f"{place}/"): part for key, part in stored.items()}
            fields[each["name"]] = each["model"] and FieldModel.from_parts(each["model"], parts)
        return cls(pipeline, fields)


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
