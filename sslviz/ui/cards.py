"""Items and classes in the form in which the browser draws them."""

import base64
from typing import Any

import numpy as np

from sslviz.data import Item
from sslviz.loop import Ledger
from sslviz.project import Snapshot
from sslviz.ui.palette import class_colour

NEIGHBOURS = 5
LONGEST_TEXT = 5000
LONGEST_LINE = 200


def card(snapshot: Snapshot, node: int) -> dict[str, Any]:
    """A point on the map: its item, how many rows it stands for, and its nearest neighbours."""
    graph = snapshot.graph
    row = int(graph.first_row[node])
    indices, distances = (array[node, :NEIGHBOURS] for array in graph.neighbours)
    return {
        **item_card(snapshot.dataset.item(row)),
        "node": int(node),
        "row": row,
        "copies": int(graph.counts[node]),
        "neighbours": [_glimpse(snapshot, near) for near in indices[np.isfinite(distances)]],
    }


def item_card(item: Item) -> dict[str, Any]:
    """The picture is inside, so that it is on screen as soon as the card is."""
    picture = item.picture and base64.b64encode(item.picture).decode()
    line = item.text if item.text is not None else ", ".join(value for _, value in item.fields)
    return {
        "line": _cut(line, LONGEST_LINE),
        "picture": item.picture and f"data:{_media_type(item.picture)};base64,{picture}",
        "text": item.text and _cut(item.text, LONGEST_TEXT),
        "fields": [[name, _cut(value, LONGEST_LINE)] for name, value in item.fields],
    }


def class_cards(ledger: Ledger) -> list[dict[str, Any]]:
    labels = ledger.state.labels
    given = np.bincount(labels[labels >= 0], minlength=ledger.next_id)
    return [
        each._asdict() | {"colour": class_colour(each.colour), "given": int(given[each.id])}
        for each in ledger.state.classes
    ]


def _media_type(picture: bytes) -> str:
    return "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg"


def _glimpse(snapshot: Snapshot, node: int) -> dict[str, Any]:
    shown = item_card(snapshot.dataset.item(snapshot.graph.first_row[node]))
    return {"node": int(node), "picture": shown["picture"], "line": shown["line"]}


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"
