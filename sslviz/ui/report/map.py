"""This module draws the report's map, and finds a place on it for each class's name."""

import base64
import io
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from sslviz.arrays import Array
from sslviz.project import Snapshot
from sslviz.table.cells import spread

WIDTH, HEIGHT, MARGIN = 900, 560, 16
PIXEL_RATIO = 2
"""The map's picture has this many pixels for each unit of `WIDTH`."""
MOST_DOTS = 60_000
LETTER, LINE, LONGEST = 6.6, 16, 28
"""These are a letter's width, a line's height, and the letters after which a name is cut."""


class PlacedName(NamedTuple):
    text: str
    x: float
    y: float


class MapFigure(NamedTuple):
    picture: str
    """The picture is a data URL."""
    names: list[PlacedName]
    width: int = WIDTH
    height: int = HEIGHT


def draw_map(snapshot: Snapshot, layout: Array, colours: dict[int, str]) -> MapFigure:
    """Draw the dots as one picture, so that the page stays small however many rows there are."""
    low, span = layout.min(axis=0), np.ptp(layout, axis=0)
    unit = np.divide(layout - low, span, out=np.full(layout.shape, 0.5), where=span > 0)
    places = (unit * (1, -1) + (0, 1)) * (WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN) + MARGIN
    rows = np.random.default_rng(0).permutation(snapshot.state.size)[:MOST_DOTS]
    places, ids = places[snapshot.graph.node_of[rows]], snapshot.leading_classes[rows]

    picture = Image.new("RGBA", (PIXEL_RATIO * WIDTH, PIXEL_RATIO * HEIGHT))
    pen, radius = ImageDraw.Draw(picture), np.clip(130 / np.sqrt(len(rows)), 0.8, 4.5)
    for place, id in zip((PIXEL_RATIO * places).tolist(), ids.tolist(), strict=True):
        pen.circle(place, PIXEL_RATIO * radius, colours[id])
    picture.save(stored := io.BytesIO(), "PNG")
    url = "data:image/png;base64," + base64.b64encode(stored.getvalue()).decode()
    texts = {each.id: str(each.name) for each in snapshot.state.classes}
    return MapFigure(url, _names(places, ids, texts))


def _names(places: Array, ids: Array, texts: dict[int, str]) -> list[PlacedName]:
    """Put each name at the densest free spot of its class, the largest class first."""
    names: list[PlacedName] = []
    present, sizes = np.unique(ids[ids >= 0], return_counts=True)
    for id in present[np.argsort(-sizes, kind="stable")]:
        text = texts[id] if len(texts[id]) <= LONGEST else texts[id][: LONGEST - 1] + "…"
        own = places[ids == id]
        own = own[spread(len(own), 200)]
        density = np.exp(-np.linalg.norm(own[:, None] - own, axis=2) / 30).sum(axis=1)
        half = LETTER * len(text) / 2 + 3
        for x, y in own[np.argsort(-density)[: len(own) // 2 + 1]]:
            x = np.clip(x, half, WIDTH - half)
            if all(
                abs(y - other.y) > LINE or abs(x - other.x) > half + LETTER * len(other.text) / 2
                for other in names
            ):
                names.append(PlacedName(text, round(float(x), 1), round(float(y), 1)))
                break
    return names
