"""This module describes pictures by their colours, edges and texture, with no download."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.features.edges import DIRECTIONS, edge_histograms
from sslviz.features.encoder import Fitted
from sslviz.progress import Progress
from sslviz.table.table import Table

SIDE = 96
CELLS = 4
GROUPS = {"colour": 8 * 4 * 4, "edges": CELLS**2 * DIRECTIONS, "texture": 2 * 27, "shade": 8 * 8}


def pictures_of(table: Table) -> Sequence[bytes]:
    if table.pictures is None:
        raise InputError(f"{table.name} holds no pictures. Give a folder or a zip of them.")
    return table.pictures


@dataclass(frozen=True)
class Appearance:
    """This encoder centres each group of features, and scales all groups to the same variance."""

    columns: list[str]
    centre: list[float]
    scale: list[float]

    @property
    def names(self) -> list[str]:
        return [f"{group} {index}" for group, width in GROUPS.items() for index in range(width)]

    def transform(self, table: Table, progress: Progress) -> Array:
        return self.encode(_describe_all(table, progress))

    def encode(self, described: Array) -> Array:
        return ((described - self.centre) / self.scale).astype(np.float32)


def fit_appearance(table: Table, progress: Progress) -> Fitted:
    described = _describe_all(table, progress)
    widths = list(GROUPS.values())
    variance = np.add.reduceat(described.var(axis=0), np.cumsum([0, *widths[:-1]]))
    scale = np.repeat(np.sqrt(np.maximum(variance, 1e-3) * len(GROUPS)), widths)
    encoder = Appearance([], described.mean(axis=0).tolist(), scale.tolist())
    return Fitted(encoder, encoder.encode(described))


def _describe_all(table: Table, progress: Progress) -> Array:
    described = np.empty((len(table), sum(GROUPS.values())), np.float32)
    for row, stored in enumerate(pictures_of(table)):
        progress(row / len(table), "Describing pictures")
        picture = Image.open(io.BytesIO(stored)).convert("RGB")
        picture = picture.resize((SIDE, SIDE), Image.Resampling.BILINEAR)
        grey = picture.convert("L")
        described[row] = np.concatenate(
            [
                _colours(picture),
                _edges(np.asarray(grey, np.float32)),
                _texture(np.asarray(grey, np.float32)),
                _texture(np.asarray(grey.reduce(3), np.float32)),
                np.asarray(grey.reduce(SIDE // 8)).ravel() / 255,
            ]
        )
    return described


def _shares(bins: Array, count: int) -> Array:
    return _roots(np.bincount(bins.ravel(), minlength=count))


def _roots(totals: Array) -> Array:
    """Return the roots of a histogram's shares, whose Euclidean distance is Hellinger's."""
    return np.sqrt(totals / (totals.sum() or 1.0))


def _colours(picture: Image.Image) -> Array:
    hue, saturation, value = np.asarray(picture.convert("HSV"), np.intp).transpose(2, 0, 1)
    return _shares(hue // 32 * 16 + saturation // 64 * 4 + value // 64, GROUPS["colour"])


def _edges(grey: Array) -> Array:
    cells = np.repeat(np.eye(CELLS), SIDE // CELLS, axis=1)
    by_cell = np.moveaxis(edge_histograms(grey[None], cells, signed=False)[0], 0, -1)
    return _roots(by_cell.ravel())


def _texture(grey: Array) -> Array:
    """Return a histogram of the brighter neighbours that pixels have, at three contrasts."""
    windows = np.lib.stride_tricks.sliding_window_view(grey, (3, 3))
    steps = windows.reshape(-1, 9) - grey[1:-1, 1:-1].reshape(-1, 1)
    contrast = np.digitize(np.abs(steps).mean(axis=1), [3, 12])
    return _shares(contrast * 9 + (steps > 0).sum(axis=1), 27)
