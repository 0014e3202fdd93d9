"""This module names the columns of references, whichever format they came in."""

from collections.abc import Iterable

import pandas as pd

from sslviz import provenance
from sslviz.table import limits
from sslviz.table.cells import texts, trimmed
from sslviz.table.table import Table, frame_of

TITLE, ABSTRACT = "title", "abstract"
OTHER_NAMES = {TITLE: "primary_title", ABSTRACT: "notes_abstract"}
"""Some databases put the title and the abstract under these tags of RIS, which are T1 and N2."""
PROSE = (*OTHER_NAMES, *OTHER_NAMES.values())
SHOWN = ["authors", "first_authors", "year", "publication_year", "doi", "keywords"]
SHOWN += ["journal_name", "secondary_title"]

Reference = dict[str, str]
"""A reference maps columns to cells. Several authors, keywords or notes have a line each."""


def table_of(references: list[Reference], name: str) -> Table:
    """Make a table whose text is one title and then one abstract."""
    for reference in references:
        for key, other in OTHER_NAMES.items():
            reference[key] = reference.get(key) or reference.get(other, "")
    keys = dict.fromkeys([TITLE, ABSTRACT]) | {key: None for each in references for key in each}
    names = sorted(keys, key=lambda key: key.startswith(provenance.PREFIX))
    limits.check_shape(len(references), len(names))
    columns = (texts([each.get(key, "") for each in references]) for key in names)
    return Table(name, frame_of(names, columns, len(references)), roles=roles_of(names))


def roles_of(names: Iterable[str]) -> dict[str, str]:
    """Return the roles by which references are compared by their title and abstract alone."""
    roles = dict.fromkeys(OTHER_NAMES, "text") | dict.fromkeys(SHOWN, "shown")
    return {name: roles.get(name.lower(), "ignored") for name in names if name != provenance.LABEL}


def are_references(names: Iterable[str]) -> bool:
    """Say whether rows with these columns can be written as references."""
    return any(name.lower() in PROSE for name in names)


def are_papers(names: Iterable[str]) -> bool:
    """Say whether these columns are surely about papers. Tickets and films have titles too."""
    lower = {name.lower() for name in names}
    return TITLE in lower and not lower.isdisjoint([ABSTRACT, "abstract note", "doi"])


def cells_of(frame: pd.DataFrame, *keys: str) -> pd.Series:
    """Return each row's first filled cell among the columns `keys`, whatever their case."""
    cells = texts([""] * len(frame))
    for name in (name for key in keys for name in frame if name.lower() == key):
        cells = cells.mask(cells == "", trimmed(frame[name]))
    return cells
