"""This module turns actions and graphs into the form in which the project file holds them."""

import hashlib
import json
from dataclasses import asdict, fields, is_dataclass, replace
from typing import Any

import numpy as np

from sslviz import arrays
from sslviz.arrays import Array, Matrix
from sslviz.data import Dataset, pack
from sslviz.errors import NewerVersion
from sslviz.graph import Copies, Graph, GraphSettings, Neighbours, connect, to_points
from sslviz.log import actions
from sslviz.log.annotations import Annotation, Kind
from sslviz.log.classes import LabelClass, NewClass
from sslviz.log.targets import AboutTag, Accuracy, Recall, Shares

LONGEST_AS_TEXT = 100

TYPES: dict[str, Any] = {
    "annotate": actions.Annotate,
    "add-classes": actions.AddClasses,
    "rename-class": actions.RenameClass,
    "describe-classes": actions.DescribeClasses,
    "open-field": actions.OpenField,
    "rename-field": actions.RenameField,
    "remove-field": actions.RemoveField,
    "in-fields": actions.InFields,
    "of-tag": actions.OfTag,
    "describe-field": actions.DescribeField,
    "merge-classes": actions.MergeClasses,
    "split-class": actions.SplitClass,
    "delete-class": actions.DeleteClass,
    "add-rows": actions.AddRows,
    "configure": actions.Configure,
    "revert-refit": actions.RevertRefit,
    "set-goal": actions.SetGoal,
    "inherit": actions.Inherit,
    "freeze": actions.Freeze,
    "thaw": actions.Thaw,
    "conclude": actions.Conclude,
    "start-audit": actions.StartAudit,
    "resize-audit": actions.ResizeAudit,
    "draw-sample": actions.DrawSample,
    "show-shares": actions.ShowShares,
    "baseline": actions.Baseline,
    "undo": actions.Undo,
    "redo": actions.Redo,
    "annotation": Annotation,
    "new-class": NewClass,
    "class": LabelClass,
    "accuracy": Accuracy,
    "recall": Recall,
    "shares": Shares,
    "about-tag": AboutTag,
}
"""The file knows each by this name, so a class may be renamed in the code."""
_NAMES = {kind: name for name, kind in TYPES.items()}


def encode_action(action: actions.Action) -> tuple[str, str, bytes | None]:
    """Return its name, its fields as JSON, and apart from those its long arrays."""
    apart: dict[str, Array] = {}

    def encoded(value: Any) -> Any:
        if type(value) in _NAMES:
            names = [each.name for each in fields(value)] if is_dataclass(value) else value._fields
            return {"type": _NAMES[type(value)]} | {n: encoded(getattr(value, n)) for n in names}
        if isinstance(value, np.ndarray) and value.size > LONGEST_AS_TEXT and value.dtype != object:
            apart[name := f"array{len(apart)}"] = value
            return {"type": "array", "name": name}
        if isinstance(value, list | tuple | range):
            return [encoded(each) for each in value]
        return value.name if isinstance(value, Kind) else value

    held = encoded(action)
    name, text = held.pop("type"), json.dumps(held, default=lambda numbers: numbers.tolist())
    return name, text, arrays.to_bytes(apart) if apart else None


def decode_action(name: str, text: str, apart: bytes | None) -> actions.Action:
    held = arrays.from_bytes(apart) if apart else {}

    def decoded(value: Any) -> Any:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return [decoded(each) for each in value]
        if not isinstance(value, dict) or "type" not in value:
            return value
        if (name := value.pop("type")) == "array":
            return held[value["name"]]
        if name not in TYPES or not set(value) <= set(TYPES[name].__match_args__):
            raise NewerVersion("This project")
        if name == "annotation":
            value["kind"] = Kind[value["kind"]]
        return TYPES[name](**{field: decoded(each) for field, each in value.items()})

    return decoded({**json.loads(text), "type": name})


def fingerprint(dataset: Dataset) -> str:
    """Return a digest that is equal for the same rows, read in the same way, under any name."""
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
    """Return None unless the stored graph is the one of these features and settings."""
    if not parts or GraphSettings(**json.loads(parts["settings"])) != wanted:
        return None
    stored = arrays.from_bytes(parts["arrays"])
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
