"""Copies of one project that were labeled apart are joined into a new project."""

from collections.abc import Hashable, Sequence
from pathlib import Path

from scipy import sparse

from sslviz.data import Dataset
from sslviz.errors import InputError
from sslviz.log import Log
from sslviz.log.classes import GONE
from sslviz.log.merged_classes import merge_classes
from sslviz.log.merged_fields import merge_fields
from sslviz.log.merging import merge_logs
from sslviz.progress import Progress, silent
from sslviz.project.project import Project, first_log
from sslviz.project.starting import create_project
from sslviz.store import Catalog, Store
from sslviz.store.replies import Run, keep_replies, standing_replies, stored_runs


def merge_projects(
    copies: Sequence[Project],
    name: str | None = None,
    *,
    catalog: Catalog | None = None,
    progress: Progress = silent,
) -> Path:
    """The owner of the first copy owns the result. Audits, goals and runs stay with the copies."""
    longest = max(copies, key=lambda copy: len(copy.dataset))
    for copy in copies:
        if not _begins_like(longest.dataset, copy.dataset):
            raise InputError(
                f"{copy.path.name} and {longest.path.name} hold different rows. Only copies of one "
                "project can be merged, and rows may have been added to only one of them."
            )
    dataset = longest.worker.contents(longest.ledger).dataset
    log = merge_logs([copy.log for copy in copies], first_log(dataset), copies[0].journal.place)
    name = name or min(copy.name for copy in copies)
    path = create_project(dataset, name, log=log, catalog=catalog, progress=progress)
    Store(path).write(folders={"index": longest.store.parts("index")})
    _merge_replies(copies, Store(path), log)
    return path


def _merge_replies(copies: Sequence[Project], merged: Store, log: Log) -> None:
    """Keep the replies of language models from all copies, under the merged project's IDs."""
    for id, field in merge_fields([copy.log for copy in copies]).items():
        classes, runs = merge_classes(list(field.copies.values()))[1], dict[Hashable, Run]()
        for number, (place, ledger) in enumerate(field.copies.items()):
            copy = copies[place]
            own = next(own for own, each in copy.log.ledgers.items() if each is ledger)
            for run in stored_runs(copy.store, own, ledger):
                moved = {
                    row: each._replace(ids=tuple(classes.get((number, i), GONE) for i in each.ids))
                    for row, each in run.replies.items()
                }
                both = runs.get(key := (run.model, run.prompt), run._replace(replies={}))
                runs[key] = both._replace(
                    replies=standing_replies([both, run._replace(replies=moved)])
                )
        for run in runs.values():
            keep_replies(merged, id, log.ledgers[id], run)


def given_and_disputed(log: Log) -> tuple[int, int]:
    """Count the rows with a given label, and the disputed ones, over all fields."""
    states = [ledger.state for ledger in log.fields.values()]
    return sum(each.given for each in states), sum(len(s.consensus.disputed) for s in states)


def _begins_like(longer: Dataset, shorter: Dataset) -> bool:
    theirs, ours = shorter.features, longer.features[: len(shorter)]
    alike = theirs.shape == ours.shape and sparse.issparse(theirs) == sparse.issparse(ours)
    return alike and abs(theirs - ours).max() <= 1e-4
