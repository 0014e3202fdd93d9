"""This module finds the given labels that the others contradict, and corrects labels."""

from collections.abc import Hashable
from itertools import product
from typing import NamedTuple

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.learners import Setup, left_out
from sslviz.log import Labeling, Ledger, actions
from sslviz.log.annotations import OWNER, Kind, Numbers
from sslviz.log.records import Slot
from sslviz.log.tagging import Tagging
from sslviz.project import Project, Snapshot
from sslviz.propagation import HarmonicSolution
from sslviz.review.tag_doubts import doubts_of_tag


class Doubts(NamedTuple):
    """The most doubtful comes first. One row stands for its copies that share its label."""

    rows: Array
    given: Array
    """Each row has this class."""
    rival: Array
    """The other labels favour this class."""
    share: Array
    """The rival would have this probability if the row had no label. It is NaN for a tag."""
    tags: Array
    """Among all tags, the doubt is about this one, with the classes of its view. Else it is -1."""

    def take(self, which: Array | slice) -> "Doubts":
        return Doubts(*(column[which] for column in self))


def find_doubts(solution: HarmonicSolution, setup: Setup) -> Doubts:
    """Hide each label in turn, and rank by how many times likelier another class then is.

    A ratio, unlike a difference, puts a label with no support before one on a class's border.
    """
    labeled = np.flatnonzero(solution.labels >= 0)
    if len(solution.classes) < 2 or not len(labeled):
        return Doubts(*[labeled[:0]] * 5)
    pairs = np.column_stack([solution.graph.node_of[labeled], solution.labels[labeled]])
    rows = labeled[np.unique(pairs, axis=0, return_index=True)[1]]
    node, own = (
        solution.graph.node_of[rows],
        np.searchsorted(solution.classes, solution.labels[rows]),
    )

    hidden = left_out(solution, setup)
    places = np.searchsorted(hidden.nodes, node)
    chances = hidden.chances(setup.calibration)[:, places]
    # Hiding a node hides all of its copies, and those that disagree are the nearest witnesses.
    disputed = np.bincount(node)[node] > 1
    chances[:, disputed] = (chances + hidden.targets[:, places])[:, disputed] / 2

    each = np.arange(len(rows))
    pro = chances[own, each]
    chances[own, each] = -1
    rival, contra = chances.argmax(axis=0), chances.max(axis=0)
    # Nothing could speak for a class's only label, so that nothing does means nothing.
    comparable = (np.bincount(own)[own] > 1) | np.isin(
        solution.labels[rows], solution.prior.classes
    )
    contradicted = ((contra > pro) & comparable) | (disputed & (contra >= pro))
    order = np.argsort(pro / contra, kind="stable")
    doubts = Doubts(
        rows, solution.labels[rows], solution.classes[rival], contra, np.full(len(rows), -1)
    )
    return doubts.take(order[contradicted[order]])


def doubts_of(snapshot: Snapshot) -> Doubts:
    """Find them on a solution of their own, so that nobody's keys wait for it."""
    state = snapshot.state
    if not state.is_about_tags:
        return find_doubts(snapshot.setup.solve(state.labels), snapshot.setup)
    labels, tags = given_labels(state), state.tags if isinstance(state, Tagging) else np.array([-1])
    distances = np.full(labels.shape, np.nan, np.float32)
    for place, own in enumerate(labels.T):
        rows, found = doubts_of_tag(snapshot.setup.features, own.astype(int))
        distances[rows, place] = found
    rows, places = np.nonzero(~np.isnan(distances))
    given = labels[rows, places]
    doubts = Doubts(rows, given, 1 - given, np.full(len(rows), np.nan), tags[places])
    return doubts.take(np.argsort(-distances[rows, places], kind="stable"))


def given_labels(state: Labeling) -> Array:
    """Return (n, K) the label of each row and tag, or (n, 1) each row's class, or -1."""
    if not isinstance(state, Tagging):
        return state.labels[:, None]
    labels = np.full((state.size, len(state.tags)), -1, np.int8)
    labels[state.pairs.rows] = state.pairs.labels
    return labels


def unsettled(state: Labeling, doubts: Doubts) -> Doubts:
    """Keep those whose label is still the one that was doubted, and that nobody has reviewed."""
    if isinstance(state, Tagging):
        is_open = (
            given_labels(state)[doubts.rows, state.tags.searchsorted(doubts.tags)] == doubts.given
        )
        for tag, slot in product(set(doubts.tags.tolist()), [Slot.own, Slot.ruling]):
            own = doubts.tags == tag
            is_open[own] &= ~state.said_of_tag(OWNER, doubts.rows[own], slot, 1 << tag)["reviewed"]
        return doubts.take(is_open)
    same = state.labels[doubts.rows] == doubts.given
    return doubts.take(same & ~state.agreed["reviewed"][doubts.rows])


def settle(project: Project, seen: Snapshot, row: int, name: Hashable) -> None:
    """Answer that a row, with the copies that share its label, is of the class `name`."""
    labels, node_of = seen.state.labels, seen.graph.node_of
    rows = np.flatnonzero((node_of == node_of[row]) & (labels == labels[row]))
    why = "doubt-kept" if name == seen.state.names(labels[row]) else "doubt-changed"
    correct(project, seen, rows, name, why)


def correct(
    project: Project,
    seen: Snapshot,
    rows: Numbers,
    name: Hashable,
    why: str = "table",
    kind: Kind = Kind.answer,
) -> None:
    """Give rows the class that had this name on screen, or a new one. Twice is as once."""

    def intent(ledger: Ledger) -> actions.Annotate | None:
        known = seen.state.by_name.get(name)
        (id,), new = ([known.id], []) if known else ledger.class_ids([name])
        last = ledger.to_undo()
        for each in (
            actions.annotations_of(last.action) if last and last.number > seen.position else ()
        ):
            if np.array_equal(each.rows, rows) and set(each.values) == {id}:
                return None
        return actions.label(rows, [id] * len(rows), kind, new, overrules=True)

    project.do(intent, actions.Origin(why), seen=seen.position)


def correct_tag(
    project: Project, seen: Snapshot, rows: Numbers, name: Hashable, *, applies: bool
) -> None:
    """Add one tag to rows, which may be a new one, or remove it. Their other tags stay."""

    def intent(ledger: Ledger) -> actions.Annotate:
        known = seen.state.by_name.get(name)
        if not (known or applies):
            raise InputError(f"There is no tag {name!r}.")
        (id,), new = ([known.id], []) if known else ledger.class_ids([name])
        return actions.tag(rows, [applies << id] * len(rows), 1 << id, new=new, overrules=True)

    project.do(intent, actions.Origin("table"), seen=seen.position)
