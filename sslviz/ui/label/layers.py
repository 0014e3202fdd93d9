"""Layers are the bulky parts of a scene. Each is sent only as far as it is new."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from scipy import sparse

from sslviz.arrays import Array
from sslviz.project.team import SECOND_REASON
from sslviz.ui.label.asks import asking_card
from sslviz.ui.label.solved import Solved

MOST_EDGES = 150_000
GIVEN_SHADE = 255
SHADE_STEP = 8
"""The eye tells no finer shades apart, and most nodes then keep theirs from answer to answer."""
SHORT_ITEM, FIELD_LENGTH = 400, 22
"""So many characters fit above the classes, and a field takes the room of so many."""
KEPT = 3
"""So many versions of a layer are remembered here and in `layers.js`, to send changes against."""

Made = Mapping[str, tuple[str, Any]]
"""By name, this is a layer's version and its content, which is an array or JSON."""


class Layer(NamedTuple):
    make: Callable[[Solved], Any]
    version: Callable[[Solved], str] = lambda solved: solved.moment
    optional: bool = False
    """It is made only while the browser `wants` it."""


class Layers:
    """`make` is for the solver's thread, and `news` for the one that answers the browser."""

    def __init__(self) -> None:
        self._made: Made = {}
        self._sent: dict[str, dict[str, Any]] = {}

    def make(self, solved: Solved, wants: Collection[str]) -> Made:
        made = {}
        for name, layer in LAYERS.items():
            if name in wants or not layer.optional:
                version, known = layer.version(solved), self._made.get(name)
                made[name] = (
                    known if known and known[0] == version else (version, layer.make(solved))
                )
        self._made = made
        return made

    def news(self, made: Made, has: Mapping[str, str]) -> dict[str, Any]:
        """Return each layer that the browser lacks, whole or as changes to what it `has`."""
        news: dict[str, Any] = {"versions": {name: version for name, (version, _) in made.items()}}
        for name, (version, content) in made.items():
            sent = self._sent.get(name, {})
            if (held := has.get(name, "")) != version:
                if (at := _few_changes(sent.get(held), content)) is None:
                    news[f"{name}.all"] = content
                else:
                    news |= {f"{name}.base": held, f"{name}.at": at, f"{name}.to": content[at]}
            self._sent[name] = dict([*(sent | {version: content}).items()][-KEPT:])
        return news


def _few_changes(old: Any, new: Any) -> Array | None:
    """Return where two arrays differ, if that takes fewer bytes than the new one does."""
    if not (isinstance(old, np.ndarray) and isinstance(new, np.ndarray)):
        return None
    if new.ndim != 1 or (old.shape, old.dtype) != (new.shape, new.dtype):
        return None
    at = np.flatnonzero(old != new).astype(np.uint32)
    return at if len(at) * (at.itemsize + new.itemsize) < new.nbytes else None


def _questions(solved: Solved) -> list[dict[str, Any]]:
    return [
        asking_card(solved, row, fields, blind=blind)
        | {"reason": reason, "why": "second" if reason == SECOND_REASON else "question"}
        | {"moment": solved.moment}
        for row, reason, blind, fields in solved.questions
    ]


def _goal(solved: Solved) -> dict[str, Any] | None:
    """Return the goal that is being worked on, or else any. That of the map's field comes first."""
    statuses = {id: status for id, each in solved.fields.items() if (status := each.goals.status())}
    if not statuses:
        return None
    id = min(
        statuses, key=lambda id: (not solved.fields[id].questions, id != solved.project.field_id)
    )
    status, name = statuses[id], solved.fields[id].state.title
    about = {"field": id, "of": name if len(solved.fields) > 1 else None}
    return status._asdict() | about | {"curve": status.curve and status.curve._asdict()}


def _roomy(solved: Solved) -> bool:
    """Say whether the items need a column of their own, as photos and long texts do."""
    dataset = solved.snapshot.dataset
    items = [dataset.item(row) for row in np.linspace(0, len(dataset) - 1, 15).astype(int)]
    lengths = [len(item.text or "") + FIELD_LENGTH * len(item.fields) for item in items]
    return dataset.table.media is not None or bool(np.percentile(lengths, 75) > SHORT_ITEM)


def _numbers(solved: Solved) -> Array:
    """Return each node's class ID plus one, or 0 if unreached. A given label comes first."""
    snapshot = solved.snapshot
    classes, rows = snapshot.leading_classes, np.flatnonzero(snapshot.state.labels >= 0)
    numbers = classes[snapshot.graph.first_row] + 1
    numbers[snapshot.graph.node_of[rows]] = classes[rows] + 1
    return numbers[: len(solved.layout)].astype(np.min_scalar_type(snapshot.ledger.next_id))


def _shades(solved: Solved) -> Array:
    """Return each node's confidence as a byte. The highest value marks a given label."""
    snapshot = solved.snapshot
    confidence = snapshot.row_confidence[snapshot.graph.first_row]
    shades = (confidence * (GIVEN_SHADE - 1)).astype(np.uint8)
    shades -= shades % SHADE_STEP
    shades[snapshot.graph.node_of[snapshot.state.labels >= 0]] = GIVEN_SHADE
    return shades[: len(solved.layout)]


def _edges(solved: Solved) -> Array:
    """(e, 2) Return the ends of each edge, or of an even sample of too many."""
    edges = sparse.triu(solved.snapshot.setup.graph.weights).tocoo()
    return np.column_stack(edges.coords)[:: 1 + edges.nnz // MOST_EDGES].astype(np.uint32)


def _values(solved: Solved) -> Array:
    snapshot = solved.fields[solved.project.field_id]
    asking = solved.project.worker.run(lambda loop: loop.value_of_asking(), snapshot)
    value = np.zeros(len(solved.layout)) if (found := asking.result()) is None else found
    value = np.maximum(value, 0)[: len(solved.layout)]
    return (255 * value / (value.max() or 1)).astype(np.uint8)


def _fingerprint(array: Array) -> str:
    return f"{len(array)}-{crc32(array[:1000].tobytes())}"


LAYERS = {
    "questions": Layer(_questions, lambda s: f"{s.moment}-{hash(tuple(s.questions))}"),
    "layout": Layer(lambda s: s.layout.astype(np.float32), lambda s: _fingerprint(s.layout)),
    "goal": Layer(_goal),
    "roomy": Layer(_roomy, lambda s: s.points),
    "numbers": Layer(_numbers),
    "shades": Layer(_shades),
    "edges": Layer(
        _edges, lambda s: _fingerprint(s.snapshot.setup.graph.weights.indices), optional=True
    ),
    "values": Layer(_values, optional=True),
}
