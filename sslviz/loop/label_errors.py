"""An answer that is probably an error stops spreading, and is asked about again.

A refit names these. What the person says the second time stands, and spreads again.
"""

import numpy as np

from sslviz.arrays import Array
from sslviz.learners import Fit
from sslviz.log import Labeling, Ledger, actions
from sslviz.result import Question

REASON = "It was answered before, but the items around it say otherwise. Please look again."
FREE_RETRIES, LABELS_PER_RETRY = 2, 100
"""A person is no longer doubted after confirming so many answers, plus one for so many labels,
plus two for every answer that they did change."""
MEANWHILE = 3
"""So many other things are done before an item comes back."""


def set_aside(state: Labeling, fit: Fit | None) -> Array:
    """Return the suspect rows that nobody has vouched for, the likeliest error first."""
    if not fit or not fit.label_errors.size:
        return np.zeros(0, np.intp)
    rows, labels = fit.label_errors
    rows = rows[(state.labels[rows] == labels) & ~np.isin(rows, state.consensus.shared)]
    doubted = np.zeros(len(rows), bool)
    for who in state.people:
        said = state.said(who, rows)
        # A correction may be an error too, so it can be doubted once.
        corrected = (said["answers"] == 2) & (said["first_answer"] != said["label"])
        untouched = (said["answers"] <= 1) & (said["at"] == said["since"])
        theirs = (said["at"] == state.agreed["at"][rows]) & (untouched | corrected)
        doubted |= theirs & (theirs.any() and _may_be_doubted(state, who))
    return rows[doubted]


def ask_again(ledger: Ledger, fit: Fit | None) -> Question | None:
    """Ask about one answer that is set aside, and never right after another that came back."""
    state, recent = ledger.state, ledger.standing(MEANWHILE)
    if not len(rows := set_aside(state, fit)) or len(recent) < MEANWHILE:
        return None
    latest = actions.annotations_of(recent[-1].action)
    if any(len(each.rows) == 1 and state.agreed["answers"][each.rows[0]] > 1 for each in latest):
        return None
    said = state.agreed[rows]
    rested = rows[(said["answers"] > 0) & (said["at"] < recent[0].number)]
    return next((Question(int(row), REASON, blind=True) for row in rested), None)


def _may_be_doubted(state: Labeling, who: str) -> bool:
    again = state.said(who, state.asked_again(who))
    changed = int(np.count_nonzero(state.successors(again["first_answer"]) != again["label"]))
    return len(again) - changed < FREE_RETRIES + state.given // LABELS_PER_RETRY + 2 * changed
