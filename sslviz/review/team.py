"""A team's work: each person's record, the classes that people confuse, and settling disputes."""

from collections import Counter
from collections.abc import Hashable
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact

from sslviz.arrays import Array
from sslviz.loop import Labeling, Ledger, actions
from sslviz.provenance import GIVEN

BREAK = 120
"""Seconds. A longer gap between two answers is no part of a person's pace."""
SURPRISE = 0.05
"""The chance that anybody in a team of equals is singled out."""


def shared_answers(state: Labeling) -> Array:
    """(people, rows) for the rows that several people have labeled, with people as in `said`."""
    rows = state.consensus.shared
    return np.array([said.labels[rows] for said in state.said.values()]).reshape(
        len(state.said), -1
    )


def people(ledger: Ledger) -> pd.DataFrame:
    """By person: `answers`, median `seconds` for one, the `shared` ones, the share of those that
    looks `right`, and whether they `stand_out` as wrong more often than the others."""
    state = ledger.state
    records = {who: state.consensus.records.get(who, (0.0, 0)) for who in state.said}
    table = {
        who: {
            "answers": int(np.count_nonzero(said.marks == GIVEN.index("human"))),
            "seconds": _pace(ledger, who),
            "shared": records[who][1],
            "right": records[who][0] / records[who][1] if records[who][1] else np.nan,
        }
        for who, said in state.said.items()
    }
    frame = pd.DataFrame.from_dict(table, orient="index")
    return frame.assign(stands_out=_stand_out(shared_answers(state)))


def confusions(state: Labeling) -> list[tuple[Hashable, Hashable, int]]:
    """Two classes, and on how many rows people differed between them, the commonest first."""
    pairs = Counter(
        pair
        for answers in shared_answers(state).T
        for pair in combinations(sorted(set(answers.tolist()) - {-1}), 2)
    )
    names = {each.id: each.name for each in state.classes}
    return [(names[one], names[other], rows) for (one, other), rows in pairs.most_common()]


def votes(state: Labeling, row: int) -> dict[Hashable, list[str]]:
    """Who gave the row each class. The class that it has for now comes first."""
    found: dict[Hashable, list[str]] = {state.by_id[int(state.labels[row])].name: []}
    for who, said in state.said.items():
        if said.labels[row] >= 0:
            found.setdefault(state.by_id[int(said.labels[row])].name, []).append(who)
    return found


def _pace(ledger: Ledger, who: str) -> float:
    times = [
        entry.time
        for entry in ledger.entries
        if entry.origin.who == who and entry.time and isinstance(entry.action, actions.Label)
    ]
    gaps = np.diff(times)
    return float(np.median(gaps[gaps < BREAK])) if (gaps < BREAK).any() else np.nan


def _stand_out(answers: Array) -> list[bool]:
    """Whether people differ more on the rows that a person answered than on the other rows.

    Two people alone cannot be told apart, since every shared row is then both of theirs.
    """
    voted = answers >= 0
    differ = (voted & (answers != answers.max(axis=0, initial=-1))).any(axis=0)
    tables = (
        [[(rows & differ).sum(), (rows & ~differ).sum()] for rows in (theirs, ~theirs)]
        for theirs in voted
    )
    return [fisher_exact(table, "greater").pvalue < SURPRISE / len(voted) for table in tables]
