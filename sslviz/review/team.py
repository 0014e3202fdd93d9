"""This module sums up a team's work: each person's record, and the classes that people confuse."""

from collections import Counter
from collections.abc import Hashable
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact

from sslviz.arrays import Array
from sslviz.log import Labeling, Ledger
from sslviz.provenance import GIVEN
from sslviz.review.tally import is_labeling

HUMAN = GIVEN.index("human")
BREAK = 120
"""A gap of more seconds between two answers is no part of a person's pace."""
SURPRISE = 0.05
"""Somebody in a team of equals is singled out with this chance."""


def shared_answers(state: Labeling) -> Array:
    """(people, rows) Return the votes on the rows that several people have answered."""
    rows = state.consensus.shared
    votes = [state.votes(who, rows) for who in state.people]
    return np.array(votes).reshape(len(votes), len(rows))


def people(ledger: Ledger) -> pd.DataFrame:
    """Return each person's `answers`, median `seconds` for one, the `shared` ones, the share of
    those that looks `right`, and whether they `stand_out` as wrong more often than the others."""
    state, table = ledger.state, {}
    for who in state.people:
        right, shared = state.consensus.track_records.get(who, (0.0, 0))
        said = state.said(who, np.arange(state.size))
        table[who] = {
            "answers": int(np.count_nonzero(said["is_vote"] & (said["source"] == HUMAN))),
            "seconds": _pace(ledger, who),
            "shared": shared,
            "right": right / shared if shared else np.nan,
        }
    frame = pd.DataFrame.from_dict(table, orient="index")
    return frame.assign(stands_out=_stand_out(shared_answers(state)))


def confusions(state: Labeling) -> list[tuple[Hashable, Hashable, int]]:
    """Return pairs of classes with the rows on which people differed so, the commonest first."""
    pairs = Counter(
        pair
        for answers in shared_answers(state).T
        for pair in combinations(sorted(set(answers.tolist()) - {-1}), 2)
    )
    names = {each.id: each.name for each in state.classes}
    return [(names[one], names[other], rows) for (one, other), rows in pairs.most_common()]


def votes(state: Labeling, row: int) -> dict[Hashable, list[str]]:
    """Say who gave the row each class. The class that it has for now comes first."""
    found: dict[Hashable, list[str]] = {state.by_id[int(state.labels[row])].name: []}
    for who in state.people:
        if (vote := int(state.votes(who, np.array([row]))[0])) >= 0:
            found.setdefault(state.by_id[vote].name, []).append(who)
    return {name: people for name, people in found.items() if people}


def _pace(ledger: Ledger, who: str) -> float:
    times = [
        entry.time
        for entry in ledger.entries
        if entry.origin.who == who and entry.time and is_labeling(entry.action)
    ]
    gaps = np.diff(times)
    return float(np.median(gaps[gaps < BREAK])) if (gaps < BREAK).any() else np.nan


def _stand_out(answers: Array) -> list[bool]:
    """Say whether people differ more on the rows that a person answered than on the other rows.

    Two people alone cannot be told apart, since every shared row is then both of theirs.
    """
    voted = answers >= 0
    differ = (voted & (answers != answers.max(axis=0, initial=-1))).any(axis=0)
    tables = (
        [[(rows & differ).sum(), (rows & ~differ).sum()] for rows in (theirs, ~theirs)]
        for theirs in voted
    )
    return [fisher_exact(table, "greater").pvalue < SURPRISE / len(voted) for table in tables]
