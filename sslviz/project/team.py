"""In a team, each person is dealt questions that nobody else has."""

import time
from collections.abc import Iterable, Mapping, Sequence
from threading import Lock

import numpy as np

from sslviz.arrays import Array
from sslviz.log import Labeling
from sslviz.provenance import GIVEN
from sslviz.result import Question, Result

LEASE = 120.0
"""A question is kept for so many seconds for a person who has gone quiet."""
IN_A_TEAM = 3
"""Each is dealt fewer spare questions there, to leave the good ones to the others."""
DOUBT_REASON = "Its prediction is among the least sure, and the better questions are with others."
SECOND_REASON = "A second opinion. The first answer stays hidden until you have given yours."


def questions_for(
    who: str,
    results: Mapping[int, Result],
    offers: Sequence[Question],
    leases: "Leases",
    count: int,
    showing: Iterable[int] = (),
) -> list[Question]:
    """Deal this person's next questions from the `offers`, with a second opinion first.

    The `results` are those of the project's fields, by ID.
    """
    taken = leases.others(who)
    count = min(count, IN_A_TEAM) if taken else count
    wanted = {id: second_opinions(result.state, who) for id, result in results.items()}
    waiting = (row for rows in wanted.values() for row in rows.tolist() if row not in taken)
    if offers and all(each.row in taken for each in offers):
        id = next(iter(offers[0].fields or results))
        rows = results[id].least_sure(count + len(taken))
        offers = [Question(row, DOUBT_REASON, fields=(id,)) for row in rows]
    if (row := next(waiting, None)) is not None:
        also = {id for each in offers if each.row == row for id in each.fields}
        fields = tuple(id for id in wanted if id in also or row in wanted[id])
        others = (each for each in offers if each.row != row)
        offers = [Question(row, SECOND_REASON, True, fields), *others]
    return leases.deal(who, offers, count, showing)


def second_opinions(state: Labeling, who: str) -> Array:
    """Return the rows that wait for one from this person, those answered earliest first.

    Which rows get one follows from their numbers alone, so nobody can tell while answering.
    """
    agreed, share = state.agreed, state.settings.second_share
    if not share:
        return np.zeros(0, np.intp)
    rows = np.flatnonzero(state.answered & (agreed["source"] == GIVEN.index("human")))
    rows = np.setdiff1d(rows[_lots(rows) < share], state.consensus.shared, assume_unique=True)
    rows = rows[(state.said(who, rows)["at"] == 0) & ~state.is_ruled(rows)]
    return rows[np.argsort(agreed["since"][rows], kind="stable")]


def _lots(rows: Array) -> Array:
    """Give each row a number from 0 to 1. Multiples of the golden ratio spread evenly."""
    return (rows + 1) * 0.6180339887498949 % 1


class Leases:
    """Leases say which questions each person was sent, so that no two get the same one."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[set[int], float]] = {}
        self._lock = Lock()

    def others(self, who: str) -> set[int]:
        """Return the rows that are with somebody else."""
        now = time.monotonic()
        held = [
            rows for name, (rows, end) in self._held.copy().items() if name != who and end > now
        ]
        return set().union(*held)

    def deal(
        self, who: str, offers: Sequence[Question], count: int, showing: Iterable[int] = ()
    ) -> list[Question]:
        """Lease the first `count` that nobody else has, beside those that are `showing`."""
        with self._lock:
            taken = self.others(who)
            dealt = [question for question in offers if question.row not in taken][:count]
            self._held[who] = {*showing, *(each.row for each in dealt)}, time.monotonic() + LEASE
        return dealt
