"""What a project starts with when it gets its rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sslviz import provenance
from sslviz.data import Dataset, guard, pack
from sslviz.data.cells import trimmed
from sslviz.graph import Graph, GraphSettings
from sslviz.loop import Settings, actions
from sslviz.loop.ledger import Ledger
from sslviz.project import records
from sslviz.project.answers import Answers
from sslviz.project.store import Entry


def starting_actions(dataset: Dataset, first: int = 0) -> list[actions.Action]:
    """A sample's classes, and the labels that came with the rows from `first` on.

    The given labels of an export keep their source.
    """
    opening: list[actions.Action] = []
    if dataset.answers is not None:
        opening.append(actions.AddClasses(Answers(dataset.answers).names))
    rows = first + np.flatnonzero(pd.notna(dataset.labels[first:]))
    sources = np.full(len(rows), "imported", object)
    if guard.is_export(frame := dataset.table.frame):
        exported = trimmed(frame[provenance.SOURCE]).to_numpy(object)[rows]
        same = trimmed(frame[provenance.LABEL]).to_numpy(object)[rows] == dataset.labels[rows]
        sources = np.where(same & np.isin(exported, provenance.GIVEN), exported, sources)
    for source in pd.unique(sources):
        chosen = rows[sources == source]
        opening.append(actions.Label(chosen.tolist(), dataset.labels[chosen].tolist(), source))
    return opening


def first_settings(dataset: Dataset) -> Settings:
    return Settings(distance=dataset.labeling_distance)


def contents(dataset: Dataset, graph: Graph, settings: GraphSettings) -> dict[str, dict]:
    """The arguments with which `Store.write` puts this data in place of any other."""
    folders = {"data": pack(dataset), "graph": records.encode_graph(graph, settings), "map": {}}
    return {"folders": folders, "documents": {"rows": len(dataset)}}


def unmeasured_entries(
    dataset: Dataset, history: Sequence[Entry], added: Sequence[actions.Action]
) -> list[Entry]:
    """The entries that follow `history` for these actions, tried on the ledger but not solved."""
    ledger = Ledger(len(dataset), first_settings(dataset))
    for entry in history:
        ledger.apply(records.decode_action(*entry[1:4]))
    entries = []
    for number, action in enumerate(added, len(history) + 1):
        ledger.apply(action)
        given = int(np.count_nonzero(ledger.labels >= 0))
        entries.append(Entry(number, *records.encode_action(action), "", 0, given, None, None))
    return entries
