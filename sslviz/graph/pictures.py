"""This module describes pictures by where their edges run, which a small shift hardly changes."""

from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from sslviz.arrays import Array, Matrix
from sslviz.errors import InputError
from sslviz.features.edges import edge_histograms, pooled
from sslviz.features.pixels import square_shape

CELLS = 6
COLOUR = 0.5
"""The cells' mean colours have this spread, where that of their edges is 1."""
BLOCK = 1 << 17
"""Pixels are taken this many at a time, so that they stay in the processor's cache."""


Frame = dict[str, Any]
"""A frame holds the scales and axes by which rows become points. The first rows fill it in."""


def describe_pictures(X: Matrix, frame: Frame | None = None) -> Array:
    """Return the edges and the colour in each cell of a grid, for rows that are square pictures."""
    if not isinstance(X, np.ndarray) or not (shape := square_shape(X.shape[1])):
        raise InputError(
            'The distance "picture" needs rows that are the pixels of square pictures, 8 or more a '
            'side. Use "euclidean" or "cosine".'
        )
    frame = {} if frame is None else frame
    side, extent = shape[0], frame.setdefault("extent", max(X.max(), -X.min()) or 1.0)
    cells = _cells(side)
    edges, colours = [], []
    for block in gen_batches(len(X), max(1, BLOCK // X.shape[1])):
        pictures = (X[block] / extent).astype(np.float32)
        planes = np.moveaxis(pictures.reshape(len(pictures), side, side, -1), 3, 1)
        histograms = edge_histograms(planes.mean(axis=1), cells, signed=True)
        edges.append(np.sqrt(histograms).reshape(len(planes), -1))
        colours.append(pooled(planes, cells).reshape(len(planes), -1))
    parts = {"edges": (np.vstack(edges), 1.0), "colours": (np.vstack(colours), COLOUR)}
    for name, (part, spread) in parts.items():
        part *= frame.setdefault(name, spread / (np.sqrt(part.var(axis=0).sum()) or 1.0))
    return np.hstack([part for part, _ in parts.values()])


def _cells(side: int) -> Array:
    """Return how much each line of pixels counts in each overlapping cell, (cells, side)."""
    place = (np.arange(side) + 0.5) * CELLS / side - 0.5
    return np.exp(-2 * (place - np.arange(CELLS)[:, None]) ** 2).astype(np.float32)
