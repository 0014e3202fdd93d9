"""This module keeps a table's fitted encoders, so that new rows get the same features."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from sslviz.arrays import Array, Matrix
from sslviz.errors import InputError, NewerVersion, check_version
from sslviz.features.acoustics import Acoustics
from sslviz.features.appearance import Appearance
from sslviz.features.categories import Categories, levels_of
from sslviz.features.encoder import Encoder
from sslviz.features.numbers import Numbers
from sslviz.features.pretrained import Pretrained
from sslviz.features.vectors import Vectors, read_vectors
from sslviz.features.words import Words
from sslviz.progress import Progress, part, silent
from sslviz.table.assumptions import ReadOptions
from sslviz.table.cells import trimmed
from sslviz.table.numerals import as_numbers
from sslviz.table.table import Table
from sslviz.table.thumbnails import Levels, on_one_scale

VERSION = 1
ENCODERS: dict[str, Any] = {
    "numbers": Numbers,
    "categories": Categories,
    "vectors": Vectors,
    "words": Words,
    "appearance": Appearance,
    "acoustics": Acoustics,
    "pretrained": Pretrained,
}
_KEYS = {"trigrams": "runs", "unknown_texts": "loners"}
"""These fields of an encoder have another name in stored projects and models."""
_FIELDS = {key: name for name, key in _KEYS.items()}


@dataclass(frozen=True)
class Pipeline:
    """A pipeline joins the features of its encoders, each multiplied by its weight."""

    encoders: tuple[Encoder, ...]
    weights: tuple[float, ...]
    levels: Levels | None = None  # black and white, if the first pictures had more than 8 bits
    window: float | None = None  # the seconds into which the first recordings were cut

    @property
    def columns(self) -> list[str]:
        """Return the columns that a table must have."""
        return [name for encoder in self.encoders for name in encoder.columns]

    @property
    def feature_names(self) -> list[str]:
        return [name for encoder in self.encoders for name in encoder.names]

    @property
    def text_block(self) -> tuple[Words | Pretrained, slice] | None:
        """Return the encoder of the rows' text, and where its features are."""
        start = 0
        for encoder in self.encoders:
            end = start + len(encoder.names)
            if isinstance(encoder, Words | Pretrained) and encoder.columns:
                return encoder, slice(start, end)
            start = end
        return None

    def transform(self, table: Table, *, progress: Progress = silent) -> Matrix:
        for name in self.columns:
            table.find(name)
        table, count = self.on_its_scale(table), len(self.encoders)
        return self.join(
            [
                encoder.transform(table, part(progress, index / count, (index + 1) / count))
                for index, encoder in enumerate(self.encoders)
            ]
        )

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Return the options by which later recordings are cut as the first ones were."""
        return replace(options, window=self.window) if options.window is None else options

    def on_its_scale(self, table: Table) -> Table:
        """Return the table with its pictures as bright as they would be among the first ones."""
        if self.levels is None or table.pictures is None:
            return table
        return replace(table, media=on_one_scale(table.pictures, self.levels))

    def empty_rows(self, table: Table) -> Array:
        """Return (n,) whether each row is blank in all that the features are made from."""
        rows = np.arange(len(table))
        for encoder in self.encoders:
            if isinstance(encoder, Vectors):
                X = read_vectors(table, encoder.columns)
                # Zeros are a value in an array, but as an embedding they point nowhere.
                nothing = np.isnan(X) | (X == 0) if encoder.columns else np.isnan(X)
                rows = np.intersect1d(rows, np.flatnonzero(nothing.all(axis=1)))
                continue
            if not encoder.columns:
                missing = np.array([each == table.medium.missing for each in table.media or ()])
                rows = rows[missing[rows]]
            for name in encoder.columns:
                if len(rows):
                    rows = rows[_is_blank(encoder, table.column(name).iloc[rows], table.decimal)]
        return np.isin(np.arange(len(table)), rows)

    def join(self, blocks: Sequence[Matrix]) -> Matrix:
        blocks = [
            X if w == 1 else X * np.float32(w) for X, w in zip(blocks, self.weights, strict=True)
        ]
        if len(blocks) == 1:
            return blocks[0]
        if any(sparse.issparse(X) for X in blocks):
            return sparse.hstack([sparse.csr_array(X, dtype=np.float32) for X in blocks], "csr")
        return np.hstack(blocks)

    def to_bytes(self) -> bytes:
        kinds = {kind: name for name, kind in ENCODERS.items()}
        steps = [
            {"kind": kinds[type(encoder)], "weight": weight} | _rekeyed(asdict(encoder), _KEYS)  # type: ignore[call-overload]
            for encoder, weight in zip(self.encoders, self.weights, strict=True)
        ]
        content = {"version": VERSION, "encoders": steps}
        content |= {"levels": self.levels} if self.levels else {}
        content |= {"window": self.window} if self.window else {}
        return json.dumps(content, separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Pipeline":
        try:
            content = json.loads(stored)
            check_version("This pipeline", content["version"], VERSION)
            steps = content["encoders"]
            weights = tuple(float(step.pop("weight")) for step in steps)
            encoders = tuple(
                ENCODERS[step.pop("kind")](**_rekeyed(step, _FIELDS)) for step in steps
            )
            levels = content.get("levels")
            return cls(encoders, weights, levels and tuple(levels), content.get("window"))
        except NewerVersion:
            raise
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError("The stored features are damaged. Use another copy.") from error


def _rekeyed(fields: dict[str, Any], keys: dict[str, str]) -> dict[str, Any]:
    return {keys.get(key, key): value for key, value in fields.items()}


def _is_blank(encoder: Encoder, cells: pd.Series, decimal: str | None) -> Array:
    if isinstance(encoder, Numbers):
        return np.isnan(as_numbers(cells, decimal))
    text = levels_of(cells) if isinstance(encoder, Categories) else trimmed(cells)
    return (text == "").to_numpy()
