"""The browser may ask for these beside the scene. None of it changes the project."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.ui import cards
from sslviz.ui.exchange import index
from sslviz.ui.label import exploring
from sslviz.ui.label.asks import asking_card
from sslviz.ui.label.solved import Solved

Request = dict[str, Any]

EXAMPLES = 4


def _card(solved: Solved, request: Request) -> dict[str, Any]:
    """Return the card of a `row`, or of a `node` of the map that had these `points`.

    It asks about the `fields`, or about the one that the map shows.
    """
    if request["points"] != solved.points:
        raise InputError("The project's rows have changed meanwhile. Try again.")
    snapshot = solved.snapshot
    node_of, first_row = snapshot.graph.node_of, snapshot.graph.first_row
    if "row" in request:
        row = index(request["row"], len(node_of))
    else:
        row = int(first_row[index(request["node"], len(first_row))])
    blind = any(each.blind and node_of[each.row] == node_of[row] for each in solved.questions)
    fields = [id for id in solved.fields if id in request.get("fields", [solved.project.field_id])]
    return asking_card(solved, row, fields, blind=blind)


def _examples(solved: Solved, request: Request) -> list[list[dict[str, Any]]]:
    """Return for each of the `classes` of a `field` a few of the rows that were given it."""
    state = solved.fields.get(request["field"], solved.snapshot).state
    rows = [_evenly(state.rows_with(id), EXAMPLES) for id in request["classes"]]
    return [
        [cards.glimpse(solved.project.id, solved.snapshot, row) for row in some] for some in rows
    ]


def _evenly(rows: Array, most: int) -> Array:
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)]


REPLIES: dict[str, Callable[[Solved, Request], Any]] = {
    "card": _card,
    "group": exploring.group,
    "items": exploring.items,
    "regions": exploring.regions,
    "parts": exploring.parts,
    "themes": exploring.themes,
    "examples": _examples,
}
