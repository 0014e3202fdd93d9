"""Answers that are probably slips of the finger. They stop spreading, and are asked about again.

A refit names the suspects. What the person says the second time stands, and spreads again.
"""

from collections import defaultdict

import numpy as np

from sslviz.arrays import Array
from sslviz.loop import actions
from sslviz.loop.ledger import Ledger
from sslviz.loop.result import Question

REASON = "It was answered before, but the items around it say otherwise. Please look again."
PATIENCE, LABELS_PER_RETRY = 2, 100
"""Nobody is doubted after confirming so many answers, plus one for so many labels, plus two for
every answer that they did change."""
MEANWHILE = 3
"""So many other things are done before an item comes back."""


def set_aside(ledger: Ledger) -> Array:
    """The suspect rows that nobody has vouched for, the likeliest slip first."""
    fit, said = ledger.fit, ledger.state.agreed
    if not fit or not fit.parameters.get("suspects", np.zeros(0)).size:
        return np.zeros(0, np.intp)
    rows, labels = fit.parameters["suspects"]
    rows = rows[said.labels[rows] == labels]
    repeated = _repeated(ledger)
    changed = {row for row, answers in repeated.items() if answers[0] != answers[-1]}
    allowed = PATIENCE + ledger.state.given // LABELS_PER_RETRY + 2 * len(changed)
    if len(repeated) - len(changed) >= allowed:
        return rows[:0]
    # A correction may be a slip too, so it can be doubted once.
    corrected = [row for row in changed if len(repeated[row]) == 2]
    untouched = (said.at[rows] == said.since[rows]) & ~np.isin(rows, list(repeated))
    return rows[untouched | np.isin(rows, corrected)]


def ask_again(ledger: Ledger) -> Question | None:
    """About a single answer that is set aside, and never right after another that came back."""
    if not len(rows := set_aside(ledger)) or len(ledger.standing) < MEANWHILE:
        return None
    latest = ledger.standing[-1].action
    if isinstance(latest, actions.Label | actions.Skip) and len(latest.rows) == 1:
        rows = rows[:0] if int(latest.rows[0]) in _repeated(ledger) else rows
    asked = ledger.because(actions.QUESTION, actions.CLICK)[rows]
    rested = ledger.state.agreed.at[rows] < ledger.standing[-MEANWHILE].number
    return next((Question(int(row), REASON, blind=True) for row in rows[asked & rested]), None)


def _repeated(ledger: Ledger) -> dict[int, list[int]]:
    """The answers about each row that came up alone more than once. A skip repeats the last."""
    answers: dict[int, list[int]] = defaultdict(list)
    labels = ledger.state.labels
    for entry in ledger.standing:
        match entry.action:
            case actions.Label(rows, classes) if len(rows) == 1:
                answers[int(rows[0])].append(int(classes[0]))
            case actions.Skip(rows):
                for row in np.asarray(rows, np.intp)[labels[rows] >= 0].tolist():
                    answers[row] += answers[row][-1:]
    return {row: each for row, each in answers.items() if len(each) > 1}
