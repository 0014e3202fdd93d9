"""This module adds rows to a project. What will happen is worked out first, for a preview."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import AddOptions, Dataset, Table
from sslviz.graph.growing import grow_graph, strangers
from sslviz.graph.layout import grown_layout
from sslviz.log import Labeling, Ledger, actions
from sslviz.log.actions import Entry, Origin
from sslviz.log.conflicts import Conflict
from sslviz.loop.features import brought_classes
from sslviz.progress import Progress, silent
from sslviz.project.contents import packed, packed_layout
from sslviz.project.project import Project
from sslviz.project.snapshot import Snapshot
from sslviz.project.starting import imported_labels


class Fate(NamedTuple):
    """This becomes of one of the names in the new rows' label column."""

    name: str
    rows: int
    becomes: Hashable
    """Its rows get this class, or None where the class was deleted."""
    is_new: bool


@dataclass(frozen=True, eq=False)
class Addition:
    seen: Snapshot
    more: Dataset
    fates: list[Fate]
    """The commonest name comes first."""
    labels_were_left_out: bool
    """The project left out or hid the labels of its first rows."""


def plan_addition(
    project: Project,
    table: Table,
    options: AddOptions | None = None,
    *,
    progress: Progress = silent,
) -> Addition:
    seen = project.snapshot()
    dataset, state = seen.dataset, seen.state
    more = dataset.alike(
        table,
        classes=[str(n) for n in state.meanings],
        options=options,
        progress=progress,
    )
    first = slice(seen.ledger.start.size)
    in_file, taken = dataset.labels_in_file[first], dataset.labels[first]
    left_out = bool(pd.notna(in_file).any() and pd.isna(taken).all())
    spellings = _spellings(in_file, taken)
    fates = []
    for name, rows in Counter(more.labels[pd.notna(more.labels)]).most_common():
        becomes = _present_name(state, name if name in state.by_name else spellings.get(name, name))
        fates.append(Fate(name, rows, becomes, becomes not in (None, *state.by_name)))
    return Addition(seen, more, fates, left_out)


def add_rows(
    project: Project,
    addition: Addition,
    *,
    with_labels: bool | None = None,
    origin: Origin = Origin("import"),
    progress: Progress = silent,
) -> Entry | None:
    """Add them as one step for undo. By default, labels are taken if the first rows' were."""
    seen, more = addition.seen, addition.more
    settings = seen.state.settings.graph
    longer = seen.dataset.followed_by(more)
    graph = grow_graph(seen.graph, longer.features, settings, empty=longer.empty, progress=progress)
    parts, map = packed(more, graph, settings), project.map
    if not map.drawing and len(map.layout) == seen.graph.size:
        parts["map"] = packed_layout(grown_layout(graph, map.layout))
    if with_labels is None:
        with_labels = not addition.labels_were_left_out
    becomes = {fate.name: fate.becomes for fate in addition.fates if with_labels}
    names = np.array([becomes.get(name) for name in more.labels], object)

    def intent(ledger: Ledger) -> actions.AddRows:
        now, then = ledger.state, seen.state
        if now.additions != then.additions:
            raise Conflict("Other rows were added to this project meanwhile.")
        if pd.notna(names).any() and not then.meanings.items() <= now.meanings.items():
            raise Conflict("The project's classes have changed meanwhile.")
        guessed = [name for name in brought_classes(more) if name not in now.guess_meanings]
        annotations, new = imported_labels(more, names, ledger, then.size, guessed)
        return actions.AddRows(then.size, len(more), annotations, new)

    return project.do(intent, origin, parts=parts)


def strange_rows(snapshot: Snapshot, first: int) -> Array:
    """Return the unlabeled rows from `first` on that resemble no earlier, the strangest first."""
    graph = snapshot.graph
    rows = graph.first_row[strangers(graph, int(np.searchsorted(graph.first_row, first)))]
    return rows[snapshot.state.labels[rows] < 0]


def _spellings(in_file: Array, taken: Array) -> dict[str, str]:
    """Return the names that got another spelling when the first rows were imported."""
    differs = pd.notna(in_file) & pd.notna(taken) & (in_file != taken)
    return dict(zip(in_file[differs], taken[differs], strict=True))


def _present_name(state: Labeling, name: str) -> Hashable:
    if name not in state.meanings:
        return name
    now = state.by_id.get(state.meanings[name])
    return now and now.name
