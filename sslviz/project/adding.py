"""This module adds rows to a project. What will happen is worked out first, for a preview."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import AddOptions, Dataset, Field, Table, alike, followed_by
from sslviz.graph.growing import grow_graph, strangers
from sslviz.graph.layout import grown_layout
from sslviz.log import Labeling, Ledger, Log, actions
from sslviz.log.actions import Entry, Origin
from sslviz.log.conflicts import Conflict
from sslviz.log.fields import joined
from sslviz.loop.features import brought_classes
from sslviz.progress import Progress, silent
from sslviz.project.contents import packed, packed_layout
from sslviz.project.project import Project
from sslviz.project.snapshot import Snapshot
from sslviz.project.starting import imported_labels
from sslviz.table.tag_cells import distinct_names, name_counts, names_in


class Fate(NamedTuple):
    """This becomes of one of the names in the new rows' column for a field."""

    name: str
    rows: int
    becomes: Hashable
    """Its rows get this class or tag, or None where that was deleted."""
    is_new: bool


@dataclass(frozen=True, eq=False)
class Addition:
    seen: Snapshot
    more: Dataset
    states: dict[int, Labeling]
    """By ID, the fields stood so."""
    fates: dict[int, list[Fate]]
    """These are by field. The commonest name comes first."""
    labels_were_left_out: bool
    """The project left out or hid the labels of its first rows."""


def plan_addition(
    project: Project,
    table: Table,
    options: AddOptions | None = None,
    *,
    progress: Progress = silent,
) -> Addition:
    seen, states = project.snapshot(), {id: own.state for id, own in project.log.fields.items()}
    fields = {
        id: Field(state.name, state.has_tags, [str(name) for name in state.meanings])
        for id, state in states.items()
    }
    more = alike(seen.dataset, table, fields=fields, options=options, progress=progress)
    first, fates, had_labels, took_labels = slice(seen.ledger.start.size), {}, False, False
    for id, state in states.items():
        own = seen.dataset.of_field(id)
        in_file, taken = own.labels_in_file[first], own.labels[first]
        had_labels |= bool(pd.notna(in_file).any())
        took_labels |= bool(pd.notna(taken).any())
        fates[id] = _fates(more.of_field(id), state, _spellings(in_file, taken))
    return Addition(seen, more, states, fates, had_labels and not took_labels)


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
    longer = followed_by(seen.dataset, more)
    graph = grow_graph(seen.graph, longer.features, settings, empty=longer.empty, progress=progress)
    parts, map = packed(more, graph, settings), project.map
    if not map.drawing and len(map.layout) == seen.graph.size:
        parts["map"] = packed_layout(grown_layout(graph, map.layout))
    if with_labels is None:
        with_labels = not addition.labels_were_left_out

    def change(log: Log) -> actions.Action | None:
        if log.ledger().schema.additions != seen.state.additions:
            raise Conflict("Other rows were added to this project meanwhile.")
        found = {id: _part(addition, id, log, with_labels) for id in addition.states}
        bringing = {id: each for id, each in found.items() if each.annotations or each.new}
        return joined(bringing or {log.first: actions.AddRows(seen.state.size, len(more))})

    return project.journal.do(change, origin, parts=parts)


def strange_rows(snapshot: Snapshot, first: int) -> Array:
    """Return the unlabeled rows from `first` on that resemble no earlier, the strangest first."""
    graph = snapshot.graph
    rows = graph.first_row[strangers(graph, int(np.searchsorted(graph.first_row, first)))]
    return rows[snapshot.state.labels[rows] < 0]


def _part(addition: Addition, field: int, log: Log, with_labels: bool) -> actions.AddRows:
    """Return what the new rows bring to one field."""
    more, ledger, then = addition.more.of_field(field), log.ledgers[field], addition.states[field]
    now, size = ledger.state, addition.seen.state.size
    if not with_labels:
        more = replace(more, labels=np.full(len(more), None))
    is_same = then.meanings.items() <= now.meanings.items() and now.has_tags == then.has_tags
    if pd.notna(more.labels).any() and not (now.exists and is_same):
        raise Conflict("The project's classes have changed meanwhile.")
    if not now.exists:
        return actions.AddRows(size, len(more))
    becomes = {fate.name: fate.becomes for fate in addition.fates[field]}
    guessed = [name for name in brought_classes(more) if name not in now.guess_meanings]
    undecided = _unknown_to_file(ledger, becomes.values())
    annotations, new = imported_labels(
        more, ledger, size, becomes=becomes, listed=guessed, undecided=undecided
    )
    return actions.AddRows(size, len(more), annotations, new)


def _unknown_to_file(ledger: Ledger, named: Collection[Hashable]) -> set[int]:
    """Return the tags that were added after those of the first file, and that no new row names.

    Whoever labeled the new rows may never have heard of them.
    """
    now, start = ledger.schema, ledger.schema_at(ledger.baseline)
    brought = set(map(now.successor, start.by_id)) if start.has_tags else set()
    return {c.id for c in now.classes if brought and c.id not in brought and c.name not in named}


def _fates(more: Dataset, state: Labeling, spellings: dict[str, str]) -> list[Fate]:
    counts, fates = name_counts(more.labels), []
    counts.update(dict.fromkeys(distinct_names(() if more.scopes is None else more.scopes), 0))
    for name, rows in counts.most_common():
        becomes = _present_name(state, name if name in state.by_name else spellings.get(name, name))
        fates.append(Fate(name, rows, becomes, becomes not in (None, *state.by_name)))
    return fates


def _spellings(in_file: Array, taken: Array) -> dict[str, str]:
    """Return the names that got another spelling when the first rows were imported."""
    differs = pd.notna(in_file) & pd.notna(taken) & (in_file != taken)
    pairs = set(zip(in_file[differs], taken[differs], strict=True))
    names = ((a, b) for old, new in pairs for a in names_in(old) for b in names_in(new))
    return {old: new for old, new in names if old != new and old.casefold() == new.casefold()}


def _present_name(state: Labeling, name: str) -> Hashable:
    if name not in state.meanings:
        return name
    now = state.by_id.get(state.meanings[name])
    return now and now.name
