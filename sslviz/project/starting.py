"""A project starts from data, from a sample, or from a project file."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.data import SAMPLES, Dataset, load_sample
from sslviz.data.labels import field_in_export
from sslviz.errors import InputError
from sslviz.graph import build_graph
from sslviz.log import Ledger, Log, actions, add_classes
from sslviz.log.actions import Origin
from sslviz.log.annotations import Annotation, Kind
from sslviz.log.classes import NewClass
from sslviz.log.fields import add_field, in_field
from sslviz.log.schema import UNNAMED
from sslviz.log.tag_values import as_set
from sslviz.loop.features import brought_classes
from sslviz.progress import Progress, part, silent
from sslviz.project.contents import KnownAnswers, packed
from sslviz.project.early import can_start_on_sample
from sslviz.project.project import Project, first_log
from sslviz.store import Catalog, Store
from sslviz.store.catalog import LONGEST_NAME, checked_name
from sslviz.store.migration import migrate
from sslviz.table.tag_cells import distinct_names, renamed


def starting_log(dataset: Dataset) -> Log:
    """Return the log of the fields and labels that the data brings, which undo does not reach."""
    log, origin = first_log(dataset), Origin("import")
    for id in dataset.field_ids:
        own = dataset.of_field(id)
        if id:
            log = log.doing(add_field(own.field_name, tags=own.has_tags), origin)
        elif own.field_name or own.has_tags:
            log = log.doing(actions.OpenField(own.field_name or UNNAMED, own.has_tags), origin)
        known = [] if own.answers is None else KnownAnswers(own.answers).names
        if classes := dict.fromkeys(known, "") | brought_classes(own):
            log = log.doing(in_field(id, add_classes(classes)), origin)
        annotations, new = imported_labels(own, log.ledger(id))
        if annotations:
            log = log.doing(in_field(id, actions.Annotate(annotations, new)), origin)
    return log.doing(actions.Baseline(), origin)


def imported_labels(
    dataset: Dataset,
    ledger: Ledger,
    first: int = 0,
    *,
    becomes: Mapping[str, Any] | None = None,
    listed: Sequence[str] = (),
    undecided: Collection[int] = (),
) -> tuple[list[Annotation], list[NewClass]]:
    """Turn the data's labels into those of the rows from `first` on, with the classes this takes.

    `becomes` gives names another, or None. The `listed` classes are added even if no row has them.
    A row decides all tags but the `undecided`, unless an export says that it is partly given.
    """
    labels = renamed(dataset.labels, becomes or {})
    rows = np.flatnonzero(pd.notna(labels))
    scopes = np.full(len(labels), None) if dataset.scopes is None else dataset.scopes
    labels, scopes = labels[rows], renamed(scopes[rows], becomes or {})
    names = list(dict.fromkeys([*listed, *distinct_names(labels), *distinct_names(scopes)]))
    found, new = ledger.class_ids(names)
    ids, new = (
        dict(zip(names, found, strict=True)),
        [n._replace(listed=n.name in listed) for n in new],
    )
    every = as_set({*ledger.schema.by_id, *found} - set(undecided))
    groups = defaultdict(list)
    for place, key in enumerate(zip(_sources(dataset, rows), scopes, strict=True)):
        groups[key].append(place)
    annotations = []
    for (source, scope), places in groups.items():
        made = Annotation(Kind.imported, first + rows[places], source=source)
        if ledger.schema.has_tags:
            sets = {own: as_set(map(ids.__getitem__, own)) for own in set(labels[places])}
            about = every if scope is None else as_set(map(ids.__getitem__, scope))
            made = replace(made, tags=[sets[own] for own in labels[places]], about=about)
        else:
            made = replace(made, values=np.array([ids[name] for name in labels[places]]))
        annotations.append(made)
    return annotations, new


def _sources(dataset: Dataset, rows: Array) -> Array:
    """An export's given labels keep their source. Nobody knows who saw them: all are imported."""
    column, sources = dataset.label_column, np.full(len(rows), "imported", object)
    found = column is not None and field_in_export(dataset.table, column, tags=dataset.has_tags)
    if not found:
        return sources
    return np.where(found[0].given[rows] == dataset.labels[rows], found[0].sources[rows], sources)


def create_project(
    dataset: Dataset,
    name: str | None = None,
    *,
    sample: str | None = None,
    log: Log | None = None,
    catalog: Catalog | None = None,
    progress: Progress = silent,
) -> Path:
    """Put a new project in the catalog. `log` is any work that was done on these rows so far.

    The graph of many rows is left to whoever opens the project.
    """
    catalog = catalog or Catalog()
    name = checked_name(dataset.name[:LONGEST_NAME] if name is None else name)
    log = log or starting_log(dataset)
    ledger = log.ledger()
    settings, graph = ledger.state.settings.graph, None
    if not can_start_on_sample(ledger):
        graph = build_graph(dataset.features, settings, empty=dataset.empty, progress=progress)
    progress(1.0, "Saving the project")
    with catalog.draft() as draft:
        with Store.create(draft).writing() as file:
            for entry in log.entries:
                file.append(entry, ledger.state.given)
            documents = {"rows": len(dataset), "sample": sample}
            file.put(folders=packed(dataset, graph, settings), documents=documents)
        return catalog.admit(draft, name)


def start_sample(sample: str, progress: Progress = silent, catalog: Catalog | None = None) -> Path:
    dataset = load_sample(sample, progress=part(progress, 0, 0.5))
    return create_project(dataset, sample=sample, catalog=catalog, progress=part(progress, 0.5, 1))


def restart_sample(path: Path, progress: Progress = silent) -> Path:
    """A new project of the same name takes its place. If that fails, the old one stays."""
    name, sample = map(Store(path).document, ("name", "sample"))
    if sample not in SAMPLES:
        raise InputError(f"{name!r} is not one of the samples, so it cannot be restarted.")
    catalog = Catalog(path.parent)
    fresh = start_sample(sample, progress, catalog)
    catalog.delete(path)
    Store(fresh).write(documents={"name": name})
    return fresh


def add_project_file(
    content: bytes, file_name: str, *, catalog: Catalog | None = None, progress: Progress = silent
) -> Path:
    """Put a copy of a project file in the catalog, once all of it has been read."""
    catalog = catalog or Catalog()
    with catalog.draft() as draft:
        progress(0.0, "Checking the file")
        draft.write_bytes(content)
        try:
            Store(draft).version(check_every_page=True)
            progress(0.3, "Reading the project")
            migrate(Store(draft), keep_copy=False)
            project = Project(draft, catalog=catalog)
            progress(0.7, "Spreading the labels")
            project.snapshot()
        except InputError as error:
            raise InputError(str(error).replace(draft.name, file_name)) from error
        progress(1.0, "Saving the project")
        return catalog.admit(draft, checked_name(project.name))
