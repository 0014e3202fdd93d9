"""This module computes histograms of oriented gradients (Dalal and Triggs 2005)."""

import math

import numpy as np

from sslviz.arrays import Array

DIRECTIONS = 8


def edge_histograms(grey: Array, cells: Array, *, signed: bool) -> Array:
    """Return the (n, directions, cells, cells) edge strengths of (n, side, side) pictures.

    `signed` tells light on dark from dark on light, and shares each gradient between the two
    directions nearest to it. Otherwise all of it goes to the nearest direction of a half circle.
    """
    down, across = np.gradient(grey[:, None], axis=(2, 3))
    strength = np.sqrt(down**2 + across**2)
    directions = np.arange(DIRECTIONS, dtype=np.float32)[:, None, None]
    if signed:
        step = 2 * np.pi / DIRECTIONS
        along = np.cos(step * directions) * across + np.sin(step * directions) * down
        along -= math.cos(step) * strength
        return pooled(np.maximum(along, 0, out=along), cells)
    nearest = np.round(np.arctan2(down, across) / np.pi * DIRECTIONS) % DIRECTIONS
    return pooled((nearest == directions) * strength, cells)


def pooled(planes: Array, cells: Array) -> Array:
    """Sum pixels by cell. `cells` (cells, side) weighs each line of pixels in each cell."""
    return cells @ planes @ cells.T
