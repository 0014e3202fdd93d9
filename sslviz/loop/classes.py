"""The classes, each with an ID, a key and a colour that it keeps."""

import itertools
import string
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from sslviz.errors import InputError
from sslviz.loop.actions import NewClass

KEYS = string.ascii_lowercase + string.digits
MOST_CLASSES = 1000


class LabelClass(NamedTuple):
    id: int
    """Stands for the class in arrays and in the log."""
    name: Hashable
    description: str
    key: str
    """Empty once the keys have run out."""
    colour: int
    """Its place in the palette. A later class may inherit that, unlike the ID."""


Classes = tuple[LabelClass, ...]


def find(classes: Classes, id: int) -> LabelClass:
    for known in classes:
        if known.id == id:
            return known
    raise InputError("That class is gone: it was merged, deleted or undone. Nothing was changed.")


def check_name(name: Hashable) -> None:
    if name is None or name != name or (isinstance(name, str) and not name.strip()):
        raise InputError(f"{name!r} cannot name a class. Use some text or a number.")


def including(classes: Classes, new: Sequence[NewClass]) -> Classes:
    if len(classes) + len(new) > MOST_CLASSES:
        raise InputError(
            f"That makes {len(classes) + len(new):,} classes, and the limit is {MOST_CLASSES:,}. "
            "If these labels come from a column, check that it is the right one."
        )
    names, free = {each.name for each in classes}, set(KEYS) - {each.key for each in classes}
    keys: dict[int, str] = {}
    # A name of one character has the first claim on that key; others take one of their letters.
    for id, name, _ in sorted(new, key=lambda each: len(str(each[1])) > 1):
        check_name(name)
        if name in names:
            raise InputError(f"There is already a class {name!r}.")
        names.add(name)
        keys[id] = next((c for c in str(name).lower() + KEYS if c in free), "")
        free.discard(keys[id])
    used = {each.colour for each in classes}
    colours = (colour for colour in itertools.count() if colour not in used)
    return classes + tuple(
        LabelClass(id, name, description, keys[id], next(colours)) for id, name, description in new
    )
