"""Cards hold items and classes in the form in which the browser draws them."""

from typing import Any

import numpy as np

from sslviz.data import Dataset, Item
from sslviz.log import Ledger
from sslviz.project import Snapshot
from sslviz.ui.media import media_card
from sslviz.ui.palette import class_colour

NEIGHBOURS = 5
LONGEST_TEXT = 5000
LONGEST_LINE = 200


def card(project: str, snapshot: Snapshot, row: int) -> dict[str, Any]:
    """Return a row's item, its point on the map and its neighbours."""
    graph, node = snapshot.graph, int(snapshot.graph.node_of[row])
    indices, distances = (array[node, :NEIGHBOURS] for array in graph.neighbours)
    return {
        **blind_card(project, snapshot.dataset, row),
        "blind": False,
        "node": node,
        "copies": int(graph.counts[node]),
        "neighbours": [
            glimpse(project, snapshot, graph.first_row[near])
            for near in indices[np.isfinite(distances)]
        ],
    }


def blind_card(project: str, dataset: Dataset, row: int) -> dict[str, Any]:
    """Nothing in it hints at the label, not even the row's place on the map."""
    return item_card(project, dataset, row) | {"row": int(row), "blind": True}


def glimpse(project: str, snapshot: Snapshot, row: int) -> dict[str, Any]:
    """Return enough of an item for a list of several."""
    shown, node = item_card(project, snapshot.dataset, row), int(snapshot.graph.node_of[row])
    return {"row": int(row), "node": node} | {
        key: shown[key] for key in ("picture", "sound", "line")
    }


def item_card(project: str, dataset: Dataset, row: int) -> dict[str, Any]:
    """Return a row's words, and the addresses of its media in the project with this ID."""
    item = dataset.item(row)
    return words_card(item) | media_card(project, row, item)


def words_card(item: Item) -> dict[str, Any]:
    line = item.text if item.text is not None else ", ".join(value for _, value in item.fields)
    return {
        "line": _cut(line, LONGEST_LINE),
        "text": item.text and _cut(item.text, LONGEST_TEXT),
        "original": item.original and _cut(item.original, LONGEST_TEXT),
        "fields": [[name, _cut(value, LONGEST_LINE)] for name, value in item.fields],
    }


def field_card(ledger: Ledger, has_others: bool) -> dict[str, Any]:
    schema = ledger.schema
    return {
        "name": schema.title,
        "hasTags": schema.has_tags,
        "question": schema.question or usual_question(ledger, has_others),
        "instructions": schema.instructions,
    }


def usual_question(ledger: Ledger, has_others: bool) -> str:
    question = "Which tags apply?" if ledger.schema.has_tags else "What is this?"
    return f"{ledger.schema.name}?" if has_others and ledger.schema.name else question


def class_cards(ledger: Ledger) -> list[dict[str, Any]]:
    given = ledger.state.class_sizes
    return [
        {
            "id": each.id,
            "name": str(each.name),
            "description": each.description,
            "key": each.key,
            "colour": class_colour(each.colour),
            "given": given.get(each.id, 0),
        }
        for each in ledger.state.classes
    ]


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"
