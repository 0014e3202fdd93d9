"""This module sums up a team's work: each person's record, and the classes that people confuse."""

from collections import Counter
from collections.abc import Hashable
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact

from sslviz.arrays import Array
from sslviz.log import Labeling, Ledger
from sslviz.log.tagging import Tagging
from sslviz.provenance import GIVEN
from sslviz.review.tally import is_labeling
from sslviz.stats.agreement import agreement

HUMAN = GIVEN.index("human")
BREAK = 120
"""A gap of more seconds between two answers is no part of a person's pace."""
SURPRISE = 0.05
"""Somebody in a team of equals is singled out with this chance."""


def shared_answers(state: Labeling) -> Array:
    """(people, rows) Return the votes on the rows that several people have answered.

    In a field of tags a vote is about all tags, and each distinct set has a number.
    """
    rows = state.consensus.shared
    votes = np.array([state.votes(who, rows) for who in state.people])
    votes = votes.reshape(len(state.people), len(rows))
    if state.has_tags:
        votes = np.where(votes >= 0, pd.factorize(votes.ravel())[0].reshape(votes.shape), -1)
    return votes[:, (votes >= 0).sum(axis=0) > 1]


def agreement_by_tag(state: Tagging) -> pd.DataFrame:
    """Return each tag's `shared` rows, those on which people `differ`, and `alpha` from `low` to
    `high`. The tags that people agree on least come first."""
    said = (state.said_of_tags(who, state.consensus.shared) for who in state.people)
    votes, table = np.array([np.where(seen, labels, -1) for labels, seen in said]), {}
    for id, own in zip(state.tags, votes.transpose(2, 0, 1), strict=True):
        found = agreement(own)
        table[str(state.by_id[id].name)] = (
            np.count_nonzero((own >= 0).sum(axis=0) > 1),
            np.count_nonzero((own == 0).any(axis=0) & (own == 1).any(axis=0)),
            *(found[:3] if found else [np.nan] * 3),
        )
    columns = ["shared", "differ", "alpha", "low", "high"]
    return pd.DataFrame.from_dict(table, orient="index", columns=columns).sort_values("alpha")


def people(ledger: Ledger) -> pd.DataFrame:
    """Return each person's `answers`, median `seconds` for one, the `shared` ones, the share of
    those that looks `right`, and whether they `stand_out` as wrong more often than the others."""
    state, table = ledger.state, {}
    for who in state.people:
        right, shared = state.consensus.track_records.get(who, (0.0, 0))
        said = state.said(who, np.arange(state.size))
        is_answer, has_shared = said["is_vote"] & (said["source"] == HUMAN), shared
        if isinstance(state, Tagging):
            rows, seen = state.pairs.rows, state.said_of_tags(who, state.pairs.rows)[1]
            is_answer = seen.any(axis=1) & (said["source"][rows] != GIVEN.index("sample"))
            has_shared = int(np.count_nonzero((seen & state.pairs.shared).any(axis=1)))
        table[who] = {
            "answers": int(np.count_nonzero(is_answer)),
            "seconds": _pace(ledger, who),
            "shared": has_shared,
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
