"""Each class has an ID, a key and a colour that it keeps."""

import itertools
import string
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias

from sslviz.errors import InputError

Name: TypeAlias = Hashable

KEYS = string.ascii_lowercase + string.digits
MOST_CLASSES = 1000
GONE = -1


class NewClass(NamedTuple):
    id: int
    name: Name
    description: str = ""
    listed: bool = False
    """It comes from a list or a column of guesses, and was not just typed as an answer."""


class LabelClass(NamedTuple):
    id: int
    """It stands for the class in arrays and in the log."""
    name: Name
    description: str = ""
    key: str = ""
    """It is empty once the keys have run out."""
    colour: int = 0
    """This is a place in the palette. A later class may inherit that, unlike the ID."""
    wording: str = ""
    """Texts are compared with this. Listing or describing the class sets it, and no rename does."""
    former_names: Sequence[Name] = ()
    """The earliest comes first."""
    merged_into: int | None = None
    """This is None while the class exists, and GONE once it is deleted."""
    origins: Sequence[str] = ()
    """The same class in another copy of the project shares one of these."""

    @property
    def first_name(self) -> Name:
        return (*self.former_names, self.name)[0]

    def described(self, description: str) -> "LabelClass":
        wording = ": ".join(filter(None, [str(self.name).replace("_", " "), description]))
        return self._replace(description=description, wording=wording)


def check_name(name: Name) -> None:
    if name is None or name != name or (isinstance(name, str) and not name.strip()):
        raise InputError(f"{name!r} cannot name a class. Use some text or a number.")


def check_tag_name(name: Name) -> None:
    check_name(name)
    if ";" in str(name):
        raise InputError(f"{name!r} cannot name a tag, since an export joins tags with ';'.")


def with_keys(new: Sequence[LabelClass], beside: Sequence[LabelClass] = ()) -> list[LabelClass]:
    """Give each `new` class a key and a colour that none of those `beside` it has."""
    if len(beside) + len(new) > MOST_CLASSES:
        raise InputError(
            f"That makes {len(beside) + len(new):,} classes, and the limit is {MOST_CLASSES:,}. "
            "If these labels come from a column, check that it is the right one."
        )
    names, free = {each.name for each in beside}, set(KEYS) - {each.key for each in beside}
    keys: dict[int, str] = {}
    # A name of one character has the first claim on that key; others take one of their letters.
    for id, name, *_ in sorted(new, key=lambda each: len(str(each.name)) > 1):
        check_name(name)
        if name in names:
            raise InputError(f"There is already a class {name!r}.")
        names.add(name)
        keys[id] = next((c for c in str(name).lower() + KEYS if c in free), "")
        free.discard(keys[id])
    used = {each.colour for each in beside}
    colours = (colour for colour in itertools.count() if colour not in used)
    return [each._replace(key=keys[each.id], colour=next(colours)) for each in new]
