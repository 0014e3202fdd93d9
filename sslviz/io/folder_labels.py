"""This module takes the names of folders as the labels of the files in them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePosixPath

from sslviz.errors import InputError
from sslviz.phrases import listed
from sslviz.table.assumptions import Assumption
from sslviz.table.cells import texts
from sslviz.table.class_names import means_no_label
from sslviz.table.table import Table

FILE, LABEL = "file", "label"
_TOOK = "Took the folders"

_NO_CLASS = re.compile(
    r"(train|test|val|valid|dev|eval)(ing|ation)?([ _-]?(set|data|images))?|label?led|raw|data"
    r"|images?|imgs?|photos?|pictures?|files|texts?|audio|clips?|sounds?|recordings?|wavs?"
    r"|\d{4}([-_.]\d\d){0,2}"
    r"|(batch|part|set|session|run|day|week|cam|camera|shard|chunk|fold|scan|upload)[ _-]?\d+",
    re.IGNORECASE,
)


def with_folder_labels(table: Table, level: int | None = None) -> Table:
    """Add the column LABEL, with the folders at one level of the paths in the column FILE.

    Levels count from 1 at the top, and 0 is none. The default is the outermost level at which the
    files differ, but not one of the likes of `train` or `batch1` if another is left.
    """
    folders = _folders(table)
    levels = _levels(folders)
    if level and level not in levels:
        raise InputError(f"{table.name} has no subfolders at level {level}. Choose a lower one.")
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
    differing = [each for each in levels if each > shared]
    notes = []
    if level is None:
        likely = (each for each in differing if _are_classes(levels[each]))
        level = next(likely, max(differing, default=0))
        if level and len(differing) > 1:
            notes = [f"{_TOOK} {listed(levels[level])} as classes, of several levels."]
    frame = table.frame.drop(columns=LABEL, errors="ignore")
    if level:
        frame[LABEL] = texts([_label(folder, level) for folder in folders])
    answers: dict[str | int, str] = {each: listed(names, 4) for each, names in levels.items()}
    assumed = Assumption("folder_level", "Which folders are classes?", answers | {0: "None"}, level)
    notes = [note for note in table.notes if not note.startswith(_TOOK)] + notes
    others = (each for each in table.assumptions if each.option != assumed.option)
    assumptions = (*[assumed] * bool(levels), *others)
    return replace(table, frame=frame, notes=tuple(notes), assumptions=assumptions, in_folders=True)


def with_known_folders(table: Table, classes: Collection[str], *, expected: bool) -> Table:
    """Label the files that are added to a project by the folders that name its `classes`.

    They may all be in one folder. If labels are `expected`, such a folder may be a new class too,
    unless a zip is merely named after it.
    """
    if not table.in_folders or table.options.folder_level is not None:
        return table
    levels, stem = _levels(_folders(table)), PurePosixPath(table.name).stem
    known = {name.casefold(): name for name in classes}
    hits = {
        level: sum(name.casefold() in known for name in names) for level, names in levels.items()
    }
    if any(hits.values()):
        return with_folder_labels(table, max(hits, key=hits.__getitem__))
    if LABEL in table.frame:
        return table
    if stem.casefold() in known:
        labels = texts([known[stem.casefold()]] * len(table))
        return replace(table, frame=table.frame.assign(**{LABEL: labels}))
    new = [level for level, names in levels.items() if names != [stem] and _are_classes(names)]
    return with_folder_labels(table, new[-1]) if expected and new else table


def _folders(table: Table) -> list[tuple[str, ...]]:
    return [PurePosixPath(path).parent.parts for path in table.frame[FILE]]


def _levels(folders: Sequence[tuple[str, ...]]) -> dict[int, list[str]]:
    distinct = dict.fromkeys(folders)
    return {
        level: list(dict.fromkeys(folder[level - 1] for folder in distinct if len(folder) >= level))
        for level in range(1, max(map(len, distinct)) + 1)
    }


def _are_classes(names: list[str]) -> bool:
    return not all(_NO_CLASS.fullmatch(name) or means_no_label(name) for name in names)


def _label(folder: tuple[str, ...], level: int) -> str:
    """Return the folder at `level`, or `unlabeled` for a file anywhere below such a folder."""
    own = folder[level - 1] if len(folder) >= level else ""
    return next(filter(means_no_label, folder[:level]), own)
