"""This module reads cells as class names, in the ways that people write a class or none."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.phrases import counted, listed
from sslviz.table.cells import cell_text, trimmed

_NO_LABEL = re.compile(r"[\W_]*(?:(?:un|not[ _-]?)label?led|no[ _-]?label)[\W_]*", re.IGNORECASE)
_PERHAPS_NO_LABEL = re.compile(
    r"-(?:1|99+|100)(?:\.0+)?|none|null|nil|nan|#?n/?a|<na>|[-–—?.]+|missing|unknown|undefined"
    r"|un(?:sorted|classified|assigned|categori[sz]ed)|to[ _-]?(?:do|label|sort)|tbd",
    re.IGNORECASE,
)
_WHOLE = re.compile(r"(-?\d+)[.,]0{1,2}")
_QUOTED = r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\""
_PRINTED_LIST = re.compile(rf"\[\s*(?:(?:{_QUOTED})[,\s]*)+\]")


class ClassNames(NamedTuple):
    names: Array  # (n,) a class, or None
    several: Array  # the rows that list more than one class, and so have none
    notes: list[str]


def read_class_names(
    column: pd.Series, *, unlabeled: Iterable[str] = (), known: Iterable[str] = ()
) -> ClassNames:
    """Read each cell's class. `unlabeled` mean no label, and integers are spelled as in `known`."""
    codes, cells = pd.factorize(trimmed(column))
    lists = [members_of(cell) for cell in cells]
    names = [tidy(members[0]) if len(members) == 1 else "" for members in lists]
    sizes = np.bincount(codes, minlength=len(names))
    notes = []

    known = list(known)
    blanks = {_plain(tidy(value)) for value in unlabeled}
    blanks |= {name for name in names if means_no_label(name) and name not in known}
    if dropped := [i for i, name in enumerate(names) if name and _plain(name) in blanks]:
        values = listed(list(dict.fromkeys(names[i] for i in dropped)))
        notes.append(f"Took {values} as no label, in {counted(sizes[dropped].sum(), 'row')}.")
        names = ["" if _plain(name) in blanks else name for name in names]

    spelling = {_plain(name): name for name in [*sorted(names, key=len, reverse=True), *known]}
    spelling_of = {name: name if name in known else spelling[_plain(name)] for name in names}
    if pairs := [f"{old!r} as {new!r}" for old, new in spelling_of.items() if old != new]:
        notes.append(f"Took {', '.join(pairs[:5])}{' and so on' * (len(pairs) > 5)}: one number.")
    several = np.array([len(members) > 1 for members in lists], bool)
    chosen = np.array([spelling_of[name] or None for name in names], object)
    return ClassNames(chosen[codes], np.flatnonzero(several[codes]), notes)


def only(names: Array, rows: Array) -> Array:
    """Return the (n,) `names` where `rows` is true, and None elsewhere."""
    return np.where(rows, names, np.array(None))


def means_no_label(name: str) -> bool:
    return _NO_LABEL.fullmatch(name) is not None


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name.replace("\0", "").strip())


def placeholders(names: Iterable[str | None]) -> dict[str, int]:
    """Count the rows of each class that may be meant as no label, the largest first."""
    sizes = Counter(names).most_common()
    return {name: size for name, size in sizes if name and _PERHAPS_NO_LABEL.fullmatch(name)}


def case_groups(names: Iterable[str | None]) -> list[list[str]]:
    """Return the groups of class names that differ only by case, in order of first use."""
    groups = defaultdict(list)
    for name in dict.fromkeys(names):
        if name is not None:
            groups[name.casefold()].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _plain(name: str) -> str:
    """Turn `1.0` into `1`. Leave `1.10`, which may be a version or a chapter."""
    whole = _WHOLE.fullmatch(name)
    return whole[1] if whole else name


def members_of(cell: str) -> list[str]:
    """Return the members of a list as JSON, Python or NumPy prints it, or else the cell itself."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return [cell]
    try:
        return list(dict.fromkeys(cell_text(member) for member in json.loads(cell)))
    except (ValueError, RecursionError):
        if not _PRINTED_LIST.fullmatch(cell):
            return [cell]
        return list(dict.fromkeys(quoted[1:-1] for quoted in re.findall(_QUOTED, cell)))
