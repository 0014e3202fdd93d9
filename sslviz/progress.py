"""How long work reports its progress, and how it is stopped."""

from collections.abc import Callable
from threading import Event

Progress = Callable[[float, str], None]
"""Called with the share done, from 0 to 1, and a few words. It raises `Cancelled` to stop."""


class Cancelled(Exception):
    """The user asked for the work to stop."""


def silent(share: float, doing: str) -> None:
    """The progress of a caller who does not want to know."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a stage that takes the whole from `start` to `end`."""
    return lambda share, doing: progress(start + share * (end - start), doing)


def until(stop: Event) -> Progress:
    """The progress of work in the background, which ends once `stop` is set."""

    def go_on(share: float, doing: str) -> None:
        if stop.is_set():
            raise Cancelled

    return go_on
