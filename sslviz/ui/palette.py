"""This module has the colours that mean the same on every page, in both themes."""

import colorsys

CLASS_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#b40f78",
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


def class_colour(number: int) -> str:
    """Return a class's colour. After the ten that all can tell apart, they circle the hues."""
    if number < len(CLASS_COLOURS):
        return CLASS_COLOURS[number]
    golden_turn = 0.381966
    rgb = colorsys.hls_to_rgb(number * golden_turn % 1, (0.36, 0.5, 0.62)[number % 3], 0.7)
    return "#" + "".join(f"{round(255 * part):02x}" for part in rgb)
