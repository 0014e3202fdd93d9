"""This module says how far guesses can be trusted, and where sslviz disagrees."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.learners.tags import TagGuess
from sslviz.loop.guesses import Guesser, guessed_classes, guessed_tags
from sslviz.project import Snapshot
from sslviz.tag_result import TagResult


class GuessReport(NamedTuple):
    guesses: Array
    """(n,) Each row has the ID of its guess here, or -1. Tags are (n, K), by `state.tags`."""
    trust: float
    """The beliefs expect this share of its guesses to be right. It is no measurement."""
    by_class: pd.DataFrame
    """Each guessed class has its `rows`, `trust`, how many of those rows are `answered` and
    how many answers `agreed`, and the class that such a row most often is `instead`, or None."""
    disagreements: Array
    """These rows have another class than the guess. The surest come first, and the given last."""
    tags: Array | None = None
    """In a field of tags, each disagreement is about the tag of this ID."""


def judge_guesses(snapshot: Snapshot) -> dict[Guesser, GuessReport]:
    sources = snapshot.dataset, snapshot.state, snapshot.models
    if isinstance(snapshot, TagResult):
        return {who: _judge_tags(snapshot, each) for who, each in guessed_tags(*sources).items()}
    return {who: _judge(snapshot, each.ids) for who, each in guessed_classes(*sources).items()}


def _judge_tags(result: TagResult, column: TagGuess) -> GuessReport:
    """Only the pairs that have no given label count as disagreements."""
    state, guesses = result.state, column.pairs[:, result.state.tags].toarray()
    given = np.full(guesses.shape, -1, np.int8)
    given[state.pairs.rows] = state.pairs.labels
    counts, expected = guesses.sum(axis=0), (guesses * result.row_chances).sum(axis=0)
    by_class = pd.DataFrame(
        {
            "rows": counts,
            "trust": expected / np.maximum(counts, 1),
            "answered": (guesses & (given >= 0)).sum(axis=0),
            "agreed": (guesses & (given == 1)).sum(axis=0),
        },
        pd.Index([state.by_id[id].name for id in state.tags], name="guess"),
    )
    is_open = (given < 0) & (column.guessed & result.reached)[:, None]
    rows, places = np.nonzero((guesses != result.row_tags) & is_open)
    order = np.argsort(-np.abs(result.row_chances - guesses)[rows, places], kind="stable")
    trust, tags = float(expected.sum() / counts.sum()), state.tags[places[order]]
    return GuessReport(guesses, trust, by_class[counts > 0], rows[order], tags)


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
