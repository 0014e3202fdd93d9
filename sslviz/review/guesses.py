"""How far each column of guesses can be trusted, and where it and the beliefs disagree."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.loop.knowledge import guessed_ids
from sslviz.project import Snapshot


class GuessReport(NamedTuple):
    guesses: Array
    """(n,) the ID of each row's guess, or -1."""
    trust: float
    """The share of its guesses that the beliefs expect to be right. It is no measurement."""
    by_class: pd.DataFrame
    """For each class that it guesses: `rows`, `trust`, how many of those rows are `answered` and
    how many answers `agreed`, and the class that such a row most often is `instead`, or None."""
    disagreements: Array
    """The rows whose class is not the guessed one: the surest first, the given last."""


def judge_guesses(snapshot: Snapshot) -> dict[str, GuessReport]:
    """By column."""
    columns = guessed_ids(snapshot.dataset, snapshot.ledger)
    return {name: _judge(snapshot, guesses) for name, guesses in columns.items()}


def _judge(snapshot: Snapshot, guesses: Array) -> GuessReport:
    state, rows = snapshot.state, np.flatnonzero(guesses >= 0)
    guess, given, ours = guesses[rows], state.labels[rows], snapshot.row_classes[rows]
    expected = snapshot.beliefs.chance(snapshot.graph.node_of[rows], guess)
    differs = (ours >= 0) & (ours != guess)
    table = pd.DataFrame(
        {
            "trust": np.where(given >= 0, given == guess, np.where(ours >= 0, expected, np.nan)),
            "answered": given >= 0,
            "agreed": given == guess,
        }
    )
    groups = table.groupby(guess)
    by_class = groups.agg({"trust": "mean", "answered": "sum", "agreed": "sum"})
    by_class.insert(0, "rows", groups.size())
    rivals = pd.Series(ours[differs]).groupby(guess[differs]).agg(lambda ids: ids.mode()[0])
    rival_ids = rivals.reindex(by_class.index, fill_value=-1).to_numpy(np.intp)
    by_class["instead"] = pd.Series(state.names(rival_ids), by_class.index, object)
    by_class.index = pd.Index(state.names(by_class.index.to_numpy()), name="guess")

    sure = np.where(given >= 0, -1, snapshot.row_confidence[rows])[differs]
    disagreements = rows[differs][np.argsort(-sure, kind="stable")]
    return GuessReport(guesses, float(table["trust"].mean()), by_class, disagreements)
