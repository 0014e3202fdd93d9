"""Cards hold items and classes in the form in which the browser draws them."""

import base64
from typing import Any

import numpy as np

from sslviz.data import Dataset, Item
from sslviz.log import Ledger
from sslviz.project import Snapshot
from sslviz.project.highlights import split_at, weighty_words
from sslviz.ui.palette import class_colour

NEIGHBOURS, LIKELIEST = 5, 5
LONGEST_TEXT = 5000
LONGEST_LINE = 200
USUAL_QUESTION = "What is this?"


def card(snapshot: Snapshot, row: int) -> dict[str, Any]:
    """Return a row's item, its point on the map, its likeliest classes and its neighbours."""
    graph, node = snapshot.graph, int(snapshot.graph.node_of[row])
    indices, distances = (array[node, :NEIGHBOURS] for array in graph.neighbours)
    shown = blind_card(snapshot.dataset, row)
    if (text := shown["text"]) and snapshot.state.labels[row] < 0:
        words = weighty_words(snapshot.dataset, snapshot.row_classes, row, text)
        shown["pieces"] = split_at(text, words)
    return {
        **shown,
        "blind": False,
        "node": node,
        "copies": int(graph.counts[node]),
        "likeliest": _likeliest(snapshot, row),
        "disputed": row in snapshot.state.consensus.disputed,
        "guesses": _guesses(snapshot, row),
        "neighbours": [
            glimpse(snapshot, graph.first_row[near]) for near in indices[np.isfinite(distances)]
        ],
    }


def blind_card(dataset: Dataset, row: int) -> dict[str, Any]:
    """Nothing in it hints at the label, not even the row's place on the map."""
    return item_card(dataset.item(row)) | {"row": int(row), "blind": True}


def glimpse(snapshot: Snapshot, row: int) -> dict[str, Any]:
    """Return enough of an item for a list of several."""
    shown, node = item_card(snapshot.dataset.item(row)), int(snapshot.graph.node_of[row])
    return {"row": int(row), "node": node, "picture": shown["picture"], "line": shown["line"]}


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


def question_card(ledger: Ledger) -> dict[str, str]:
    schema = ledger.schema
    return {"question": schema.question or USUAL_QUESTION, "instructions": schema.instructions}


def class_cards(ledger: Ledger) -> list[dict[str, Any]]:
    labels = ledger.state.labels
    given = np.bincount(labels[labels >= 0], minlength=ledger.next_id)
    return [
        {
            "id": each.id,
            "name": str(each.name),
            "description": each.description,
            "key": each.key,
            "colour": class_colour(each.colour),
            "given": int(given[each.id]),
        }
        for each in ledger.state.classes
    ]


def _media_type(picture: bytes) -> str:
    return "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg"


def _likeliest(snapshot: Snapshot, row: int) -> list[dict[str, Any]]:
    """The row's class comes first, even if a proof holds it against the model's later opinion."""
    if (first := int(snapshot.row_classes[row])) < 0:
        return []
    chances = {first: float(snapshot.row_confidence[row])}
    for id, chance in snapshot.beliefs.likeliest(snapshot.graph.node_of[row], LIKELIEST):
        chances.setdefault(id, chance)
    return [{"id": id, "probability": chance} for id, chance in chances.items()][:LIKELIEST]


def _guesses(snapshot: Snapshot, row: int) -> list[dict[str, Any]]:
    """Return the class that each column of guesses names, through renames and merges."""
    meanings, columns = snapshot.state.guess_meanings, snapshot.dataset.guesses
    ids = {column: meanings.get(names[row], -1) for column, names in columns.items()}
    return [{"column": column, "id": id} for column, id in ids.items() if id >= 0]


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"
