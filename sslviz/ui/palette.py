"""This module has the colours that mean the same on every page, in both themes."""

import colorsys
from functools import cache

import numpy as np
from scipy.optimize import brentq

CLASS_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#bc1280",
    "#00d2c3",
    "#965af0",
    "#b4e14b",
    "#ff4b5a",
    "#4ba5ff",
    "#965a0f",
    "#f0b4ff",
)
"""These stay apart from each other and from grey under each kind of colour blindness."""
UNREACHED = "#969696"
WITHOUT_TAG = "#aab4be"
LUMINANCES, SATURATION = (0.17, 0.29, 0.44), 0.7
"""The further colours are so bright, whatever their hue, so they show on both backgrounds."""


@cache
def class_colour(number: int) -> str:
    """Return a class's colour. After the ten that all can tell apart, they circle the hues."""
    if number < 0:
        return WITHOUT_TAG
    if number < len(CLASS_COLOURS):
        return CLASS_COLOURS[number]
    golden_turn = 0.381966
    hue, luminance = number * golden_turn % 1, LUMINANCES[number % len(LUMINANCES)]
    lightness = brentq(lambda light: _luminance(hue, light) - luminance, 0, 1)
    rgb = colorsys.hls_to_rgb(hue, lightness, SATURATION)
    return "#" + "".join(f"{round(255 * part):02x}" for part in rgb)


def _luminance(hue: float, lightness: float) -> float:
    rgb = np.array(colorsys.hls_to_rgb(hue, lightness, SATURATION))
    return float(rgb**2.2 @ (0.2126, 0.7152, 0.0722))
