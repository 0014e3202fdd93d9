"""Actions and graphs in the form in which the project file holds them."""

import hashlib
import json
from dataclasses import asdict, replace
from typing import get_args

import numpy as np

from sslviz import arrays
from sslviz.arrays import Matrix
from sslviz.data import Dataset, pack
from sslviz.errors import NewerVersion
from sslviz.graph import Copies, Graph, GraphSettings, Neighbours, connect, to_points
from sslviz.learners import Fit
from sslviz.loop import actions

LONGEST_AS_TEXT = 100

_KINDS = {kind.__name__: kind for kind in get_args(actions.Action)}


def encode_action(action: actions.Action) -> tuple[str, str, bytes | None]:
    """Its kind, its fields as JSON, and apart from them its long arrays or what a refit learned."""
    fields = dict(vars(action))
    if isinstance(action, actions.Refit) and (fit := action.fit):
        apart = fit.parameters
        fields["fit"] = {name: value for name, value in vars(fit).items() if value is not apart}
    else:
        apart = {name: fields.pop(name) for name in vars(action) if _is_long(fields[name])}
    text = json.dumps(fields, default=lambda numbers: np.asarray(numbers).tolist())
    return type(action).__name__, text, arrays.to_bytes(apart) if apart else None


def decode_action(kind: str, text: str, apart: bytes | None) -> actions.Action:
    fields, held = json.loads(text), arrays.from_bytes(apart) if apart else {}
    if kind == "Refit" and fields["fit"]:
        fields["fit"], held = Fit(held, **fields["fit"]), {}
    if "new" in fields:
        fields["new"] = [actions.NewClass(*each) for each in fields["new"]]
    if kind not in _KINDS or not {*fields, *held} <= set(_KINDS[kind].__match_args__):
        raise NewerVersion("This project")
    return _KINDS[kind](**fields, **held)


def _is_long(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.size > LONGEST_AS_TEXT


def fingerprint(dataset: Dataset) -> str:
    """The same for the same rows, read in the same way. No name or note has a part in it."""
    table = replace(dataset.table, name="", originals=None)
    parts = pack(replace(dataset, name="", table=table, notes=[]))
    digest = hashlib.sha256()
    for content in parts.values():
        digest.update(content)
    return digest.hexdigest()


def encode_graph(graph: Graph, settings: GraphSettings) -> dict[str, bytes]:
    """Dense points are kept as well, since a refit's parameters hold only for those very points."""
    copies = Copies(graph.node_of, graph.first_row, graph.counts, graph.empty)
    stored = copies._asdict() | graph.neighbours._asdict()
    stored |= {f"frame/{name}": value for name, value in graph.frame.items()}
    if isinstance(graph.points, np.ndarray):
        stored["points"] = graph.points
    return {"settings": json.dumps(asdict(settings)).encode(), "arrays": arrays.to_bytes(stored)}


def decode_graph(parts: dict[str, bytes], X: Matrix, wanted: GraphSettings) -> Graph | None:
    """None unless the stored graph is the one of these features and settings."""
    if not parts or GraphSettings(**json.loads(parts["settings"])) != wanted:
        return None
    stored = arrays.from_bytes(parts["arrays"])
    stored = {"empty": np.zeros(len(stored["counts"]), bool), **stored}  # Format 1 marks none.
    copies = Copies(*(stored[name] for name in Copies._fields))
    if len(copies.node_of) != X.shape[0]:
        return None
    points = (
        stored["points"]
        if "points" in stored
        else to_points(X[copies.first_row], wanted.distance, {}, 0)
    )
    neighbours = Neighbours(*(stored[name] for name in Neighbours._fields))
    frame = {name[6:]: value[()] for name, value in stored.items() if name.startswith("frame/")}
    return connect(copies, points, neighbours, wanted.weights, frame)
