"""Several people on one project: what a guest may do, and who is asked about which item."""

import time
from collections.abc import Iterable, Sequence
from threading import Lock

import numpy as np

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.loop import Labeling, Loop, Question, actions
from sslviz.loop.said import OPEN
from sslviz.provenance import GIVEN

LEASE = 120.0
"""Seconds for which a question is kept for a person who has gone quiet."""
IN_A_TEAM = 3
"""Each is dealt fewer spare questions there, to leave the good ones to the others."""
DOUBT_REASON = "Its guess is among the least sure, and the better questions are with others."
SECOND_REASON = "A second opinion. The first answer stays hidden until you have given yours."

_FOR_GUESTS = (
    actions.Label
    | actions.Unlabel
    | actions.Skip
    | actions.AddClasses
    | actions.Undo
    | actions.Redo
)


def check_allowed(action: actions.Action, origin: actions.Origin) -> None:
    """A guest answers, adds classes, and takes back their own work. All else is the owner's."""
    answers = getattr(action, "source", "human") == "human" and origin.why != actions.SETTLED
    if origin.who != actions.OWNER and not (isinstance(action, _FOR_GUESTS) and answers):
        raise InputError("Only the project's owner can do that.")


def questions_for(
    who: str, loop: Loop, leases: "Leases", count: int, showing: Iterable[int] = ()
) -> tuple[list[Question], set[int]]:
    """This person's next questions, which nobody else has, and those that are second opinions."""
    result, taken = loop.result(), leases.others(who)
    count = min(count, IN_A_TEAM) if taken else count
    second = [row for row in second_opinions(result.state, who).tolist() if row not in taken][:1]
    offers = loop.questions(count + len(taken))
    if offers and all(each.row in taken for each in offers):
        doubt = np.where(result.state.marks == OPEN, result.row_confidence, np.inf)
        least_sure = np.argsort(doubt, kind="stable")[: count + len(taken)]
        offers = [Question(int(row), DOUBT_REASON) for row in least_sure if doubt[row] < np.inf]
    offers = [*(Question(row, SECOND_REASON, blind=True) for row in second), *offers]
    return leases.deal(who, offers, count, showing), set(second)


def second_opinions(state: Labeling, who: str) -> Array:
    """The rows that wait for one from this person, those answered earliest first.

    Which rows get one follows from their numbers alone, so nobody can tell while answering.
    """
    agreed, share = state.agreed, state.settings.second_share
    if not share:
        return np.zeros(0, np.intp)
    rows = np.flatnonzero((agreed.marks == GIVEN.index("human")) & ~agreed.ruled)
    rows = np.setdiff1d(rows[_lots(rows) < share], state.consensus.shared)
    if who in state.said:
        rows = rows[state.said[who].at[rows] == 0]
    return rows[np.argsort(agreed.since[rows], kind="stable")]


def _lots(rows: Array) -> Array:
    """A number from 0 to 1 for each row: its multiple of the golden ratio, which spreads evenly."""
    return (rows + 1) * 0.6180339887498949 % 1


class Leases:
    """Which questions each person has been sent, so that no two get the same one by accident."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[set[int], float]] = {}
        self._lock = Lock()

    def others(self, who: str) -> set[int]:
        """The rows that are with somebody else."""
        now = time.monotonic()
        held = [
            rows for name, (rows, end) in self._held.copy().items() if name != who and end > now
        ]
        return set().union(*held)

    def deal(
        self, who: str, offers: Sequence[Question], count: int, showing: Iterable[int] = ()
    ) -> list[Question]:
        """The first `count` that nobody else has. The person keeps these, and those `showing`."""
        with self._lock:
            taken = self.others(who)
            dealt = [question for question in offers if question.row not in taken][:count]
            self._held[who] = {*showing, *(each.row for each in dealt)}, time.monotonic() + LEASE
        return dealt
