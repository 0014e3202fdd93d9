"""These errors are meant for people to read."""

from collections.abc import Collection
from numbers import Integral


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the value and the remedy."""


class NewerVersion(InputError):
    """Something stored is whole, but of a form that this release does not know."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} was saved by a newer sslviz. Upgrade sslviz to open it.")


class StorageError(OSError):
    """Work could not be saved. What was saved before is untouched."""


def check_version(what: str, found: int, known: int) -> None:
    if found > known:
        raise NewerVersion(what)


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {what} {value!r}. Choose from: {', '.join(choices)}.")


def check_seed(seed: object) -> None:
    if seed is not None and not (isinstance(seed, Integral) and 0 <= int(seed) < 2**32):
        raise InputError(f"The seed is {seed!r}. Use a whole number from 0 to {2**32 - 1}.")
