"""This module packs a picture for the browser, which gets every frame at once and plays them."""

from typing import Any

import numpy as np

from sslviz.arrays import Array
from sslviz.lessons import Board, Demo, Picture, Plane
from sslviz.ui.palette import UNREACHED, class_colour

SIGNS = ("#8a3ffc", "#2f9e44")
"""These colours mark positive and negative values, and differ from the first two classes'."""


class _Arrays(dict[str, Array]):
    """Frames refer to arrays by name, so that one which many of them share is sent once."""

    def name(self, array: Array | None, dtype: type, scale: float = 1) -> str | None:
        if array is None:
            return None
        packed = np.round(np.nan_to_num(array) * scale).astype(dtype)
        name = f"{packed.dtype}{hash(packed.tobytes())}"
        self[name] = packed
        return name


def frames(demo: Demo, board: Board, picture: Picture) -> dict[str, Any]:
    arrays = _Arrays()
    films = [[_plane(plane, board, arrays) for plane in film] for film in picture.films]
    chart = picture.chart and picture.chart._asdict() | {"x": list(picture.chart.x)}
    return arrays | {
        "lesson": demo.key,
        "title": demo.title,
        "ids": board.ids.astype(np.int32),
        "places": board.places.astype(np.float32),
        "classes": [
            {"name": name, "colour": class_colour(number)}
            for number, name in enumerate(board.names)
        ],
        "signs": SIGNS,
        "grey": UNREACHED,
        "legend": picture.legend,
        "tools": {
            "picks": None if picture.needs_clicks else demo.picks,
            "labels": demo.needs_labels or picture.needs_clicks,
            "adds": board.is_flat,
        },
        "films": films,
        "captions": picture.captions,
        "opening": picture.opening % len(picture.captions),
        "chart": chart,
    }


def _plane(plane: Plane, board: Board, arrays: _Arrays) -> dict[str, Any]:
    shares = np.pad(np.nan_to_num(plane.shares), ((0, 0), (0, 1)))
    second, first = np.sort(shares, axis=1)[:, -2:].T
    given = board.given if plane.given is None else plane.given
    return {
        "title": plane.title,
        "note": plane.note,
        "accuracy": plane.accuracy,
        "ofClasses": plane.of_classes,
        "best": arrays.name(np.where(first > 0, shares.argmax(axis=1), -1), np.int16),
        "lead": arrays.name(np.clip(first - second, 0, 1), np.uint8, 255),
        "given": arrays.name(given if plane.of_classes else None, np.int16),
        "wrong": arrays.name(plane.wrong, np.uint8),
        "hidden": arrays.name(plane.hidden, np.uint8),
        "walkers": arrays.name(plane.walkers, np.uint16),
        "ground": None
        if plane.ground is None
        else {"shares": arrays.name(plane.ground, np.uint8, 255), "classes": plane.ground.shape[1]},
        "edges": plane.edges
        and {
            "ends": arrays.name(plane.edges.ends, np.uint16),
            "widths": arrays.name(plane.edges.widths, np.uint8, 255),
            "arrows": plane.edges.arrows,
        },
        "curves": [curve.round(3).tolist() for curve in plane.curves],
        "tags": list(plane.tags.items()),
    }
