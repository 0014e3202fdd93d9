"""This module keeps a table's fitted encoders, so that new rows get the same features."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from sslviz.arrays import Array, Matrix
from sslviz.errors import InputError, NewerVersion, check_version
from sslviz.features.acoustics import Acoustics
from sslviz.features.appearance import Appearance
from sslviz.features.categories import Categories, levels_of
from sslviz.features.cleaning import Cleaning, cleaned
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

VERSION = 2
"""Version 1 has no cleaning, side columns, compressed numbers or sound."""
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
    cleanings: Mapping[str, Cleaning] = field(default_factory=dict)  # by column of text
    side: "Pipeline | None" = None
    """This encodes the columns beside a text or a picture, which are no part of the distance."""

    @property
    def columns(self) -> list[str]:
        """Return the columns that a table must have."""
        own = [name for encoder in self.encoders for name in encoder.columns]
        return own + (self.side.columns if self.side else [])

    @property
    def feature_columns(self) -> Array:
        """Return the column (d,) that each feature comes from. An embedding counts as one."""
        owners: list[str] = []
        for encoder in self.encoders:
            if isinstance(encoder, Categories):
                owners += np.repeat(encoder.columns, [*map(len, encoder.levels)]).tolist()
            elif isinstance(encoder, Numbers):
                owners += encoder.columns
            else:
                owners += [", ".join(encoder.columns[:3]) or "the item"] * len(encoder.names)
        return np.array(owners, object)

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
        table, count = cleaned(self.on_its_scale(table), self.cleanings), len(self.encoders)
        return self.join(
            [
                encoder.transform(table, part(progress, index / count, (index + 1) / count))
                for index, encoder in enumerate(self.encoders)
            ]
        )

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Return the options by which later recordings are cut as the first ones were."""
        return replace(options, window=self.window) if options.window is None else options

    def side_features(self, table: Table) -> Array | None:
        return None if self.side is None else np.asarray(self.side.transform(table))

    def with_side(self, features: Matrix, side: Array | None) -> Matrix:
        """Return the features that a model reads, which include those of any side columns."""
        return features if self.side is None or side is None else _side_by_side([features, side])

    def on_its_scale(self, table: Table) -> Table:
        """Return the table with its pictures as bright as they would be among the first ones."""
        if self.levels is None or table.pictures is None:
            return table
        return replace(table, media=on_one_scale(table.pictures, self.levels))

    def empty_rows(self, table: Table) -> Array:
        """Return (n,) whether each row is blank in all that the features are made from."""
        rows = np.arange(len(table))
        # Of all that a cleaning takes away, only markup can be the whole of a cell.
        marked = [name for name, cleaning in self.cleanings.items() if cleaning.markup]
        table = cleaned(table, dict.fromkeys(marked, Cleaning(markup=True)))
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
        return blocks[0] if len(blocks) == 1 else _side_by_side(blocks)

    def to_bytes(self) -> bytes:
        return json.dumps({"version": VERSION} | self._content(), separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Pipeline":
        try:
            content = json.loads(stored)
            check_version("This pipeline", content["version"], VERSION)
            return cls._of(content)
        except NewerVersion:
            raise
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError("The stored features are damaged. Use another copy.") from error

    def _content(self) -> dict[str, Any]:
        kinds = {kind: name for name, kind in ENCODERS.items()}
        steps = [
            {"kind": kinds[type(encoder)], "weight": weight} | _rekeyed(asdict(encoder), _KEYS)  # type: ignore[call-overload]
            for encoder, weight in zip(self.encoders, self.weights, strict=True)
        ]
        content = {
            "encoders": steps,
            "levels": self.levels,
            "window": self.window,
            "cleanings": {name: asdict(each) for name, each in self.cleanings.items()},
            "side": self.side and self.side._content(),
        }
        return {key: value for key, value in content.items() if value}

    @classmethod
    def _of(cls, content: dict[str, Any]) -> "Pipeline":
        steps = content["encoders"]
        weights = tuple(float(step.pop("weight")) for step in steps)
        return cls(
            tuple(ENCODERS[step.pop("kind")](**_rekeyed(step, _FIELDS)) for step in steps),
            weights,
            (levels := content.get("levels")) and tuple(levels),
            content.get("window"),
            {name: Cleaning(**each) for name, each in content.get("cleanings", {}).items()},
            cls._of(content["side"]) if "side" in content else None,
        )


def _side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    if any(sparse.issparse(X) for X in blocks):
        return sparse.hstack([sparse.csr_array(X, dtype=np.float32) for X in blocks], "csr")
    return np.hstack(blocks)


def _rekeyed(fields: dict[str, Any], keys: dict[str, str]) -> dict[str, Any]:
    return {keys.get(key, key): value for key, value in fields.items()}


def _is_blank(encoder: Encoder, cells: pd.Series, decimal: str | None) -> Array:
    if isinstance(encoder, Numbers):
        return np.isnan(as_numbers(cells, decimal))
    text = levels_of(cells) if isinstance(encoder, Categories) else trimmed(cells)
    return (text == "").to_numpy()
