"""Joining copies of one project that were labeled apart.

What is joined is each person's latest word on each row. Taking the latest of several is the same
in any order and however often it is done, so merging is too. Where people differ, the row is
disputed like any other. Audits, goals, runs and the undo history stay with the copies.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet

from sslviz.data import Dataset
from sslviz.errors import InputError
from sslviz.loop import Labeling, Ledger, Plan, actions, add_classes, label_by_name
from sslviz.loop.actions import MERGED, Entry, Origin
from sslviz.loop.said import SKIPPED
from sslviz.progress import Progress, silent
from sslviz.project.project import Project
from sslviz.project.starting import create_project, starting_ledger
from sslviz.provenance import GIVEN
from sslviz.store import Catalog, Store

Step = tuple[Plan, Origin, float | None]
"""With the time at which it was first taken."""


def merge_projects(
    copies: Sequence[Project],
    name: str | None = None,
    *,
    catalog: Catalog | None = None,
    progress: Progress = silent,
) -> Path:
    """A new project in the catalog. The copies are left as they are."""
    dataset = _common_rows(copies)
    ledgers = [copy.ledger for copy in copies]
    names = _common_names([ledger.state for ledger in ledgers])
    blank = replace(dataset, labels=np.full(len(dataset), None), classes={})
    start = starting_ledger(blank)
    ledger = start.at(len(start) - 1)
    home = min(copy.store.document("home") or "" for copy in copies)
    steps = [*_classes(ledger.state, ledgers, names), *_settings(ledgers)]
    for plan, origin, time in [*steps, *_answers(ledgers, names, home)]:
        if action := plan(ledger):
            ledger = ledger.then(Entry(len(ledger) + 1, action, origin, time))
    entries = [*ledger.entries, Entry(len(ledger) + 1, actions.Baseline(), Origin(MERGED))]
    placed = (entry._replace(origin=entry.origin._replace(place=home)) for entry in entries)
    ledger = ledger.at(0).then(*placed)
    name = name or min(copy.name for copy in copies)
    path = create_project(dataset, name, ledger=ledger, catalog=catalog, progress=progress)
    Store(path).write(documents={"home": home})
    return path


def _common_rows(copies: Sequence[Project]) -> Dataset:
    """Those of the longest copy, which the others must begin like."""
    longest = max(copies, key=lambda copy: len(copy.dataset))
    for copy in copies:
        theirs, ours = copy.dataset.features, longest.dataset.features[: len(copy.dataset)]
        alike = theirs.shape == ours.shape and sparse.issparse(theirs) == sparse.issparse(ours)
        if not alike or abs(theirs - ours).max() > 1e-4:
            raise InputError(
                f"{copy.path.name} and {longest.path.name} hold different rows. Only copies of one "
                "project can be merged, and rows may have been added to only one of them."
            )
    return longest.dataset


def _common_names(states: Sequence[Labeling]) -> dict[Hashable, Hashable]:
    """For every name, the one that it goes by. What one copy renamed or merged holds for all."""
    alike, given_up = DisjointSet(name for state in states for name in state.by_name), set()
    for state in states:
        for name, id in state.former.items():
            if name not in state.by_name and (heir := state.by_id.get(state.heir(id))):
                alike.add(name)
                alike.merge(name, heir.name)
                given_up.add(name)
    return {
        name: min(group, key=lambda each: (each in given_up, str(each)))
        for group in alike.subsets()
        for name in group
    }


def _classes(
    start: Labeling, ledgers: Sequence[Ledger], names: dict[Hashable, Hashable]
) -> Iterator[Step]:
    """Old names are logged too, so that a copy which still uses them can be merged later."""
    described: dict[Hashable, str] = {}
    for each in sorted((c for e in ledgers for c in e.state.classes), key=lambda c: c.description):
        described[names[each.name]] = each.description
    origin = Origin(MERGED)
    order = sorted(names, key=lambda name: (name != names[name], str(name)))
    if set(order) - set(start.by_name):
        yield add_classes(order), origin, None
    for name in dict.fromkeys([*start.by_name, *order]):
        if names.get(name) != name:
            yield _removal(name, names.get(name)), origin, None
    if texts := {name: text for name, text in sorted(described.items(), key=str) if text}:
        yield (
            lambda e: actions.DescribeClasses(e.class_ids(texts)[0], [*texts.values()]),
            origin,
            None,
        )


def _removal(name: Hashable, heir: Hashable) -> Plan:
    def plan(ledger: Ledger) -> actions.Action:
        known = ledger.state.by_name
        if heir is None:
            return actions.DeleteClass(known[name].id)
        return actions.MergeClasses([known[name].id], known[heir].id)

    return plan


def _settings(ledgers: Sequence[Ledger]) -> Iterator[Step]:
    """Those that were chosen last."""
    chosen = [
        (entry.time or 0.0, repr(ledger.state.settings), ledger.state.settings)
        for ledger in ledgers
        for entry in ledger.standing
        if isinstance(entry.action, actions.Configure)
    ]
    if chosen:
        time, _, settings = max(chosen, key=lambda each: each[:2])
        yield lambda _: actions.Configure(asdict(settings)), Origin(MERGED), time or None


def _answers(
    ledgers: Sequence[Ledger], names: dict[Hashable, Hashable], home: str
) -> Iterator[Step]:
    if not (spoken := [each for ledger in ledgers for each in _words(ledger, names, home)]):
        return
    words = pd.concat(spoken)
    latest = words.sort_values(list(words)).drop_duplicates(["who", "row"], keep="last")
    for (time, who, ruled, mark), group in latest.groupby(["time", "who", "ruled", "mark"]):
        rows, origin = group["row"].to_numpy(), Origin(actions.SETTLED if ruled else MERGED, who)
        if mark >= 0:
            plan = label_by_name(rows, group["name"].tolist(), GIVEN[mark])
        else:
            plan = _constant(actions.Skip(rows) if mark == SKIPPED else actions.Unlabel(rows))
        yield plan, origin, time or None


def _constant(action: actions.Action) -> Plan:
    return lambda _: action


def _words(ledger: Ledger, names: dict[Hashable, Hashable], home: str) -> Iterator[pd.DataFrame]:
    """Each person's last word on each row. `home` is the place where the project was made.

    Whoever worked on a copy elsewhere was its owner too, and is now known by that place.
    """
    state = ledger.state
    times = np.array([0.0, *(entry.time or 0.0 for entry in ledger.entries)])
    places = np.array(["", *(entry.origin.place for entry in ledger.entries)], object)
    for who, said in state.said.items():
        rows = np.flatnonzero(said.at)
        at = said.at[rows]
        away = (places[at] != home) & (who == actions.OWNER)
        columns = {
            "time": times[at],
            "ruled": said.ruled[rows],
            "mark": said.marks[rows],
            "name": [str(names.get(name, "")) for name in state.names(said.labels[rows])],
            "who": np.where(away, places[at], who),
            "row": rows,
        }
        yield pd.DataFrame(columns)
