"""The labels that a file brings."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from sslviz import provenance
from sslviz.arrays import Array
from sslviz.data import guard
from sslviz.data.cells import trimmed
from sslviz.data.table import Table
from sslviz.phrases import counted, listed


def given_labels(table: Table, column: str | None) -> Array:
    """(n,) class names, and None where there is no label or an export only inferred one."""
    if column is None:
        return np.full(len(table), None, object)
    names = trimmed(table.column(column)).str.normalize("NFC")
    given = names != ""
    if table.find(column) == provenance.LABEL and guard.is_export(table.frame):
        given &= trimmed(table.frame[provenance.SOURCE]).isin(provenance.GIVEN)
    codes, classes = pd.factorize(names.where(given))
    return np.array([*classes, None], object)[codes]


def case_groups(names: Iterable[str | None]) -> list[list[str]]:
    """The groups of class names that differ only by case, in order of first use."""
    groups = defaultdict(list)
    for name in dict.fromkeys(names):
        if name is not None:
            groups[name.casefold()].append(name)
    return [group for group in groups.values() if len(group) > 1]


def label_notes(table: Table, column: str | None, labels: Array) -> list[str]:
    notes = [
        f"The classes {listed(group)} differ only by case, and are kept apart."
        for group in case_groups(labels)[:10]
    ]
    if guard.is_export(table.frame):
        if column == provenance.LABEL:
            given = counted(int(pd.notna(labels).sum()), "given label")
            notes.append(f"This is an export. Took its {given}, and none that was inferred.")
        else:
            notes.append(
                f"This is an export, but the labels in {provenance.LABEL!r} were not used."
            )
    return notes
