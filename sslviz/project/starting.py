"""A project starts from data, from a sample, or from a project file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from sslviz import provenance
from sslviz.arrays import Array
from sslviz.data import SAMPLES, Dataset, load_sample
from sslviz.errors import InputError
from sslviz.graph import build_graph
from sslviz.io.exports import is_export
from sslviz.log import Ledger, Log, actions, add_classes
from sslviz.log.actions import Origin
from sslviz.log.annotations import Annotation, Kind
from sslviz.log.classes import NewClass
from sslviz.log.fields import in_field
from sslviz.loop.features import brought_classes
from sslviz.progress import Progress, part, silent
from sslviz.project.contents import KnownAnswers, packed
from sslviz.project.early import can_start_on_sample
from sslviz.project.project import Project, first_log
from sslviz.store import Catalog, Store
from sslviz.store.catalog import LONGEST_NAME, checked_name
from sslviz.store.migration import migrate
from sslviz.table.cells import trimmed


def starting_log(dataset: Dataset) -> Log:
    """Return the log of the classes and labels that the data brings, which undo does not reach."""
    log, origin = first_log(dataset), Origin("import")
    known = [] if dataset.answers is None else KnownAnswers(dataset.answers).names
    if classes := dict.fromkeys(known, "") | brought_classes(dataset):
        log = log.doing(in_field(0, add_classes(classes)), origin)
    annotations, new = imported_labels(dataset, dataset.labels, log.ledger())
    if annotations:
        log = log.doing(actions.Annotate(annotations, new), origin)
    return log.doing(actions.Baseline(), origin)


def imported_labels(
    dataset: Dataset, names: Array, ledger: Ledger, first: int = 0, listed: Sequence[str] = ()
) -> tuple[list[Annotation], list[NewClass]]:
    """Turn `names` (n,) into labels of the rows from `first` on, with the classes that this takes.

    An export's given labels keep their source. Nothing shows who saw them, so all are imported.
    The `listed` classes are added whether or not a row has them.
    """
    rows = np.flatnonzero(pd.notna(names))
    sources = np.full(len(rows), "imported", object)
    if is_export(frame := dataset.table.frame):
        exported = trimmed(frame[provenance.SOURCE]).to_numpy(object)[rows]
        same = trimmed(frame[provenance.LABEL]).to_numpy(object)[rows] == dataset.labels[rows]
        sources = np.where(same & np.isin(exported, provenance.GIVEN), exported, sources)
    ids, new = ledger.class_ids([*listed, *names[rows]])
    ids, new = ids[len(listed) :], [each._replace(listed=each.name in listed) for each in new]
    masks = {source: sources == source for source in pd.unique(sources)}
    return [
        Annotation(Kind.imported, first + rows[mask], np.array(ids)[mask], source=source)
        for source, mask in masks.items()
    ], new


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
