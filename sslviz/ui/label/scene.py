"""The state of a project, as the browser needs it to draw the Label page."""

from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote
from zlib import crc32

import numpy as np
from scipy import sparse

from sslviz.arrays import Array
from sslviz.loop import actions
from sslviz.loop.labeling import SKIPPED
from sslviz.project import Project, Snapshot
from sslviz.queries import value_of_asking
from sslviz.store import Outcome
from sslviz.ui.cards import card, class_cards
from sslviz.ui.component import ADDRESS
from sslviz.ui.palette import UNREACHED

QUESTIONS = 7
"""The next one, and spares from other regions for a typist who is ahead of the server."""
MOST_EDGES = 150_000
GIVEN_SHADE = 255


def scene(project: Project, message: dict[str, Any]) -> dict[str, Any]:
    with project.solving() as loop:
        snapshot, questions = project.snapshot(), loop.questions(QUESTIONS)
    ledger, graph = snapshot.ledger, snapshot.graph
    last = next(e for e in reversed(ledger.entries) if not isinstance(e.action, actions.Refit))
    outcome = project.outcomes.get(last.number)
    return {
        "project": project.id,
        "cards": f"{ADDRESS}/{quote(project.id)}/cards/",
        "ticket": message.get("ticket"),
        "classes": class_cards(ledger),
        "grey": UNREACHED,
        "questions": [
            card(snapshot, graph.node_of[row]) | {"reason": reason} for row, reason, _ in questions
        ],
        "rows": ledger.state.size,
        "given": ledger.state.given,
        "skipped": int(np.count_nonzero(ledger.state.marks == SKIPPED)),
        "unreached": int(graph.counts @ (snapshot.beliefs.best < 0)),
        "last": {
            "kind": type(last.action).__name__,
            "origin": last.origin.sender,
            "changed": outcome and outcome.changed,
        },
        "canUndo": ledger.to_undo() is not None,
        "canRedo": ledger.to_redo() is not None,
        "curve": _curve(project.outcomes.values()) if snapshot.answers else None,
        "refit": ledger.fit and ledger.fit.summary,
        "refitting": project.refitting,
        "drawing": project.map.drawing,
        "mapProblem": project.map.problem,
        **_layers(project, snapshot, message.get("has", {}), message.get("wants", [])),
    }


def _layers(
    project: Project, snapshot: Snapshot, has: dict[str, str], wants: list[str]
) -> dict[str, Any]:
    """The arrays, each only if the browser wants it and does not have this version of it."""
    layout, state = project.map.layout, str(snapshot.position)
    layers: dict[str, tuple[str, Callable[[], Array]]] = {
        "layout": (_fingerprint(layout), lambda: layout.astype(np.float32)),
        "numbers": (state, lambda: _numbers(snapshot)),
        "shades": (state, lambda: _shades(snapshot)),
        "edges": (_fingerprint(snapshot.learned_graph.weights.indices), lambda: _edges(snapshot)),
        "values": (state, lambda: _values(project)),
    }
    always = ("layout", "numbers", "shades")
    wanted = {name: layer for name, layer in layers.items() if name in (*always, *wants)}
    return {
        "versions": {name: version for name, (version, _) in wanted.items()},
        **{name: make() for name, (version, make) in wanted.items() if has.get(name) != version},
    }


def _fingerprint(array: Array) -> str:
    return f"{len(array)}-{crc32(array[:1000].tobytes())}"


def _numbers(snapshot: Snapshot) -> Array:
    """Each node's class ID plus one, so 0 where it is unreached."""
    numbers = snapshot.beliefs.best + 1
    return numbers.astype(np.min_scalar_type(numbers.max()))


def _shades(snapshot: Snapshot) -> Array:
    """Each node's confidence as a byte, of which the highest value marks a given label."""
    shades = (snapshot.beliefs.confidence * (GIVEN_SHADE - 1)).astype(np.uint8)
    shades[snapshot.graph.node_of[snapshot.state.labels >= 0]] = GIVEN_SHADE
    return shades


def _edges(snapshot: Snapshot) -> Array:
    """(e, 2) the ends of each edge, or of an even sample of too many."""
    edges = sparse.triu(snapshot.learned_graph.weights).tocoo()
    return np.column_stack(edges.coords)[:: 1 + edges.nnz // MOST_EDGES].astype(np.uint32)


def _values(project: Project) -> Array:
    with project.solving() as loop:
        value = np.maximum(value_of_asking(loop.situation()), 0)
    return (255 * value / (value.max() or 1)).astype(np.uint8)


def _curve(outcomes: Iterable[Outcome]) -> list[tuple[int, float]]:
    """Accuracy against the number of given labels, without the points that were undone."""
    curve = [(0, 0.0)]
    for entry in sorted(outcomes):
        if entry.accuracy is not None:
            while curve and curve[-1][0] >= entry.given:
                curve.pop()
            curve.append((entry.given, entry.accuracy))
    return curve
