"""The given labels that the other labels contradict."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.loop import actions
from sslviz.progress import Progress, silent
from sslviz.project.edits import CHANGED, KEPT, action_of, standing
from sslviz.project.project import Project
from sslviz.propagation import Field, leave_one_out
from sslviz.provenance import GIVEN

FAINT = 0.02
"""Support this weak, beside what the typical label gets, is as good as none."""


class Doubts(NamedTuple):
    """The most doubtful first. Of the copies of a row that share a label, one stands for all."""

    rows: Array
    given: Array
    """The class number that each row has."""
    rival: Array
    """The class number that the other labels favour."""
    share: Array
    """The rival's part of all the support that reaches the row."""

    def take(self, which: Array | slice) -> "Doubts":
        return Doubts(*(column[which] for column in self))


def find_doubts(field: Field, progress: Progress = silent) -> Doubts:
    """Hide each label in turn, and rank by how many times more support another class has there.

    A ratio, unlike a difference, puts a label with no support before one on a class's border.
    """
    labeled = np.flatnonzero(field.labels >= 0)
    if len(field.classes) < 2:
        return Doubts(*[labeled[:0]] * 4)
    pairs = np.column_stack([field.graph.node_of[labeled], field.labels[labeled]])
    rows = labeled[np.unique(pairs, axis=0, return_index=True)[1]]
    node, own = field.graph.node_of[rows], np.searchsorted(field.classes, field.labels[rows])

    nodes, values = leave_one_out(field, progress)
    usual = max(float(np.median(values.sum(axis=0))), field.solver.floor)
    support = values[:, np.searchsorted(nodes, node)].astype(float)
    # Hiding a node hides all of its copies, and those that disagree are the nearest witnesses.
    disputed = np.bincount(node)[node] > 1
    support[:, disputed] += field.values[:, node[disputed]]

    each = np.arange(len(rows))
    total, pro = support.sum(axis=0), support[own, each]
    support[own, each] = -1
    rival, contra = support.argmax(axis=0), support.max(axis=0)
    # Nothing could speak for a class's only label, so that nothing does means nothing.
    comparable = (np.bincount(own)[own] > 1) | disputed
    contradicted = (contra >= pro) & (contra > field.solver.floor) & comparable
    order = np.argsort((pro + FAINT * usual) / (contra + FAINT * usual), kind="stable")
    share = contra / np.maximum(total, field.solver.floor)
    doubts = Doubts(rows, field.labels[rows], field.classes[rival], share)
    return doubts.take(order[contradicted[order]])


def unsettled(project: Project, doubts: Doubts) -> Doubts:
    """Those whose label is still the one that was doubted, and that the person has not ruled on."""
    labels = project.loop.ledger.labels
    settled = np.zeros(len(labels), bool)
    any_ruling = False
    for entry in standing(project.history):
        any_ruling |= (ruling := entry.origin in (KEPT, CHANGED))
        if any_ruling and isinstance(action := action_of(entry), actions.Label):
            settled[action.rows] = ruling
    return doubts.take((labels[doubts.rows] == doubts.given) & ~settled[doubts.rows])


def settle(project: Project, row: int, name: Hashable) -> None:
    """Rule that a row, with the copies that share its label, is of the class `name`.

    Keeping a label gives it again, from the same source. The log thereby remembers the ruling,
    and undo takes it back.
    """
    with project.lock:
        project.sync()
        ledger, node_of = project.loop.ledger, project.loop.graph.node_of
        if (number := ledger.labels[row]) < 0:
            return
        alike = (node_of == node_of[row]) & (ledger.labels == number)
        if any((each.number, each.name) == (number, name) for each in project.loop.classes):
            rows = np.flatnonzero(alike & (ledger.marks == ledger.marks[row])).tolist()
            project.do(actions.Label(rows, [name] * len(rows), GIVEN[ledger.marks[row]]), KEPT)
        else:
            rows = np.flatnonzero(alike).tolist()
            project.do(actions.Label(rows, [name] * len(rows)), CHANGED)
