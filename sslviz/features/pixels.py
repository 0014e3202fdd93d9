"""This module recognizes and draws rows of numbers that are pictures."""

import io
from math import isqrt

import numpy as np
from PIL import Image

from sslviz.arrays import Array
from sslviz.table.cells import spread

SMALLEST_SIDE = 8


def picture_shape_of(X: Array) -> tuple[int, ...] | None:
    """Return (height, width) or (height, width, 3) if the rows of `X` are pictures."""
    shape = X.shape[1:-1] if X.ndim == 4 and X.shape[-1] == 1 else X.shape[1:]
    if len(shape) == 2 or (len(shape) == 3 and shape[2] == 3):
        return shape if min(shape[:2]) >= SMALLEST_SIDE else None
    if X.ndim != 2 or not (square := square_shape(X.shape[1])):
        return None
    rows = np.nan_to_num(X[spread(len(X), 200)].astype(np.float64), posinf=0, neginf=0)
    return square if _is_smooth(rows.reshape(len(rows), *square)) else None


def square_shape(values: int) -> tuple[int, ...] | None:
    """Return the shape of the square picture, grey or in colour, that has so many values."""
    grey, colour = isqrt(values), isqrt(values // 3)
    shapes = {grey**2: (grey, grey), 3 * colour**2: (colour, colour, 3)}
    return shapes[values] if values in shapes and shapes[values][0] >= SMALLEST_SIDE else None


def distance_for(shape: tuple[int, ...] | None, otherwise: str) -> str:
    """Choose the distance. Square pictures are compared better by their edges than by pixels."""
    return "picture" if shape and shape[0] == shape[1] else otherwise


def _is_smooth(pictures: Array) -> bool:
    """Say whether a pixel is more like the one below it than like the one half a line on.

    Embeddings are like neither. Spectra and time series are more like the nearer one.
    """
    pictures = pictures / (np.abs(pictures).max() or 1.0)
    rows = (pictures - pictures.mean(axis=0)).reshape(len(pictures), -1)
    line, energy = pictures[0, 0].size, (rows**2).sum()
    below, halfway = ((rows[:, lag:] * rows[:, :-lag]).sum() for lag in (line, line // 2))
    return bool(below > max(0.25 * energy, 1.05 * halfway))


def to_png(row: Array, shape: tuple[int, ...], low: float, high: float) -> bytes:
    """Draw a row as a picture at its own size, from black at `low` to white at `high`."""
    levels = np.nan_to_num((row.astype(np.float32) - low) * (255 / ((high - low) or 1.0)))
    buffer = io.BytesIO()
    picture = Image.fromarray(levels.round().clip(0, 255).astype(np.uint8).reshape(shape))
    picture.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()
