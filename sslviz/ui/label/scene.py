"""The small parts of what the browser draws, which go with every reply to a key.

None may wait for the solver. The ledger is the latest, and `solved` may be some answers older.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from sslviz.loop import Ledger, actions
from sslviz.loop.said import SKIPPED
from sslviz.propagation.iterative import UNCONVERGED
from sslviz.ui import narration
from sslviz.ui.cards import class_cards
from sslviz.ui.label.exploring import searching
from sslviz.ui.label.solved import Solved
from sslviz.ui.palette import UNREACHED

Part = dict[str, Any]

TEAM_POLL = 2000
"""Milliseconds between a tab's looks at what the others have answered."""


def scene(solved: Solved, ledger: Ledger) -> Part:
    return {name: value for part in PARTS for name, value in part(solved, ledger).items()}


def _whereabouts(solved: Solved, ledger: Ledger) -> Part:
    position, at = solved.snapshot.position, ledger.state.agreed.at
    asked = [ask.row for ask in solved.questions]
    return {
        "project": solved.project.id,
        "points": solved.points,
        "additions": solved.snapshot.state.additions,
        "position": len(ledger),
        "solved": position,
        "behind": (solved.snapshot.state, solved.snapshot.ledger.fit) != (ledger.state, ledger.fit),
        "answered": [row for row in asked if row >= len(at) or at[row] > position],
    }


def _team(solved: Solved, ledger: Ledger) -> Part:
    owner = solved.who == actions.OWNER
    alone = owner and len(ledger.state.said) < 2 and not solved.project.leases.others(solved.who)
    return {"owner": owner, "poll": None if alone else TEAM_POLL}


def _classes(solved: Solved, ledger: Ledger) -> Part:
    """Until it catches up, the map may show classes that are `gone`."""
    older = solved.snapshot.ledger
    ids = older.state.by_id.keys() - ledger.state.by_id.keys()
    gone = [each for each in class_cards(older) if each["id"] in ids] if ids else []
    return {"classes": class_cards(ledger), "gone": gone, "grey": UNREACHED}


def _tally(solved: Solved, ledger: Ledger) -> Part:
    state, snapshot = ledger.state, solved.snapshot
    unreached = int(snapshot.graph.counts @ (snapshot.beliefs.best < 0))
    return {
        "rows": state.size,
        "given": state.given,
        "skipped": int(np.count_nonzero(state.marks == SKIPPED)),
        "waiting": (waiting := min(solved.waiting, state.size - state.given)),
        "unreached": min(unreached, state.size - state.given) - waiting,
    }


def _deeds(solved: Solved, ledger: Ledger) -> Part:
    deed = narration.latest_deed(ledger, solved.who)
    spreads = deed and not isinstance(deed.action, actions.Skip)
    outcome = solved.project.outcomes.get(deed.number) if deed and spreads else None
    return {
        "deed": {
            "text": narration.what_happened(ledger, solved.who),
            "number": deed and deed.number,
            "sender": deed and deed.origin.sender,
            "changed": outcome and outcome.changed,
        },
        "undo": narration.what_undo_takes_back(ledger, solved.who),
        "redo": narration.what_redo_brings_back(ledger, solved.who),
    }


def _background(solved: Solved, ledger: Ledger) -> Part:
    return {
        "refit": ledger.fit and ledger.fit.summary,
        "refitting": solved.refitting,
        "drawing": solved.drawing,
        "warning": None if solved.snapshot.beliefs.converged else UNCONVERGED,
        "mapProblem": solved.map_problem,
    }


def _curve(solved: Solved, ledger: Ledger) -> Part:
    """A sample's accuracy against the number of given labels, without points that were undone."""
    if not solved.answers:
        return {"curve": None}
    curve = [(0, 0.0)]
    for outcome in sorted(solved.project.outcomes.values()):
        if outcome.accuracy is not None:
            while curve and curve[-1][0] >= outcome.given:
                curve.pop()
            curve.append((outcome.given, outcome.accuracy))
    return {"curve": curve}


PARTS: list[Callable[[Solved, Ledger], Part]] = [
    _whereabouts,
    _team,
    _classes,
    _tally,
    _deeds,
    _background,
    _curve,
    searching,
]
