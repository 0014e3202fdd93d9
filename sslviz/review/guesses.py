"""This module says how far each column of guesses can be trusted, and where sslviz disagrees."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.loop.features import guessed_ids
from sslviz.project import Snapshot


class GuessReport(NamedTuple):
    guesses: Array
    """(n,) Each row has the ID of its guess here, or -1."""
    trust: float
    """The beliefs expect this share of its guesses to be right. It is no measurement."""
    by_class: pd.DataFrame
    """Each guessed class has its `rows`, `trust`, how many of those rows are `answered` and
    how many answers `agreed`, and the class that such a row most often is `instead`, or None."""
    disagreements: Array
    """These rows have another class than the guess. The surest come first, and the given last."""


def judge_guesses(snapshot: Snapshot) -> dict[str, GuessReport]:
    columns = guessed_ids(snapshot.dataset, snapshot.state)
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
