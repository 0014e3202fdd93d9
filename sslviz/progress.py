"""This module lets a long computation report its progress and be cancelled."""

from collections.abc import Callable
from threading import Event

Progress = Callable[[float, str], None]
"""This callback gets the share done, from 0 to 1, and a few words. It may raise `Cancelled`."""


class Cancelled(Exception):
    """The user asked for the work to stop."""


def silent(share: float, doing: str) -> None:
    """Ignore the progress."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Return the callback for a stage that takes the whole work from `start` to `end`."""
    return lambda share, doing: progress(start + share * (end - start), doing)


def until(stop: Event) -> Progress:
    """Return a callback that cancels the work once `stop` is set."""

    def go_on(share: float, doing: str) -> None:
        if stop.is_set():
            raise Cancelled

    return go_on
