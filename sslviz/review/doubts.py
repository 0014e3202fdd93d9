"""The given labels that the other labels contradict, and correcting labels."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.learners import Reading, left_out
from sslviz.loop import Ledger, actions
from sslviz.loop.actions import CHANGED, CORRECTED, KEPT
from sslviz.progress import Progress, silent
from sslviz.project import Project, Snapshot
from sslviz.propagation import HarmonicSolution
from sslviz.provenance import GIVEN


class Doubts(NamedTuple):
    """The most doubtful first. Of the copies of a row that share a label, one stands for all."""

    rows: Array
    given: Array
    """The class ID that each row has."""
    rival: Array
    """The class ID that the other labels favour."""
    share: Array
    """The rival's probability, if the row had no label."""

    def take(self, which: Array | slice) -> "Doubts":
        return Doubts(*(column[which] for column in self))


def find_doubts(
    field: HarmonicSolution, reading: Reading = Reading(), progress: Progress = silent
) -> Doubts:
    """Hide each label in turn, and rank by how many times likelier another class then is.

    A ratio, unlike a difference, puts a label with no support before one on a class's border.
    """
    labeled = np.flatnonzero(field.labels >= 0)
    if len(field.classes) < 2 or not len(labeled):
        return Doubts(*[labeled[:0]] * 4)
    pairs = np.column_stack([field.graph.node_of[labeled], field.labels[labeled]])
    rows = labeled[np.unique(pairs, axis=0, return_index=True)[1]]
    node, own = field.graph.node_of[rows], np.searchsorted(field.classes, field.labels[rows])

    hidden = left_out(field, reading, progress)
    places = np.searchsorted(hidden.nodes, node)
    chances = hidden.chances(reading.calibration)[:, places]
    # Hiding a node hides all of its copies, and those that disagree are the nearest witnesses.
    disputed = np.bincount(node)[node] > 1
    chances[:, disputed] = (chances + hidden.targets[:, places])[:, disputed] / 2

    each = np.arange(len(rows))
    pro = chances[own, each]
    chances[own, each] = -1
    rival, contra = chances.argmax(axis=0), chances.max(axis=0)
    # Nothing could speak for a class's only label, so that nothing does means nothing.
    comparable = (np.bincount(own)[own] > 1) | np.isin(field.labels[rows], field.prior.classes)
    contradicted = ((contra > pro) & comparable) | (disputed & (contra >= pro))
    order = np.argsort(pro / contra, kind="stable")
    doubts = Doubts(rows, field.labels[rows], field.classes[rival], contra)
    return doubts.take(order[contradicted[order]])


def doubts_of(snapshot: Snapshot, progress: Progress = silent) -> Doubts:
    """On a field of its own, so that nobody's keys wait for it."""
    graph, prior, leak, reading = snapshot.setup
    field = HarmonicSolution(graph, graph.spreading(snapshot.state.labels), prior, leak=leak)
    return find_doubts(field, reading, progress)


def unsettled(ledger: Ledger, doubts: Doubts) -> Doubts:
    """Those whose label is still the one that was doubted, and that the person has not ruled on."""
    same = ledger.state.labels[doubts.rows] == doubts.given
    return doubts.take(same & ~ledger.because(KEPT, CHANGED)[doubts.rows])


def settle(project: Project, seen: Snapshot, row: int, name: Hashable) -> None:
    """Rule that a row, with the copies that share its label, is of the class `name`.

    Keeping a label gives it again, from the same source. The log thereby remembers the ruling,
    and undo takes it back.
    """
    labels, marks, node_of = seen.state.labels, seen.state.marks, seen.graph.node_of
    alike = (node_of == node_of[row]) & (labels == labels[row])
    if name == seen.state.names(labels[row]):
        rows = np.flatnonzero(alike & (marks == marks[row]))
        correct(project, seen, rows, name, KEPT, GIVEN[marks[row]])
    else:
        correct(project, seen, np.flatnonzero(alike), name, CHANGED)


def correct(
    project: Project,
    seen: Snapshot,
    rows: actions.Numbers,
    name: Hashable,
    why: str = CORRECTED,
    source: str = "human",
) -> None:
    """Give rows the class that had this name on screen, or a new one. Twice is as once."""

    def plan(ledger: Ledger) -> actions.Label | None:
        known = seen.state.by_name.get(name)
        (id,), new = ([known.id], []) if known else ledger.class_ids([name])
        label, last = actions.Label(rows, [id] * len(rows), source, new), ledger.to_undo()
        is_echo = last and last.number > seen.position and _same(last.action, label)
        return None if is_echo else label

    project.do(plan, actions.Origin(why), seen=seen.position)


def _same(action: actions.Action, label: actions.Label) -> bool:
    return isinstance(action, actions.Label) and all(
        map(np.array_equal, (action.rows, action.classes), (label.rows, label.classes))
    )
