"""A scene holds the small parts of what the browser draws, and goes with every reply to a key.

None may wait for the solver. The ledger is the latest, and `solved` may be some answers older.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from sslviz.log import Ledger
from sslviz.log.actions import annotations_of
from sslviz.log.annotations import OWNER, Kind
from sslviz.propagation.iterative import UNCONVERGED
from sslviz.review.learners import carried_by
from sslviz.table.cells import spread
from sslviz.ui import narration
from sslviz.ui.cards import class_cards, question_card
from sslviz.ui.label.exploring import searching
from sslviz.ui.label.solved import Solved
from sslviz.ui.palette import UNREACHED

Part = dict[str, Any]

TEAM_POLL = 2000
"""A tab looks at what the others have answered after so many milliseconds."""
MOST_POINTS = 500


def scene(solved: Solved, ledger: Ledger) -> Part:
    return {name: value for part in PARTS for name, value in part(solved, ledger).items()}


def _position(solved: Solved, ledger: Ledger) -> Part:
    position, at = solved.snapshot.position, ledger.state.agreed["at"]
    asked = [ask.row for ask in solved.questions]
    return {
        "project": solved.project.id,
        "points": solved.points,
        "additions": solved.snapshot.state.additions,
        "position": ledger.position,
        "solved": position,
        "moment": solved.moment,
        "behind": solved.snapshot.state is not ledger.state,
        "answered": [row for row in asked if row >= len(at) or at[row] > position],
    }


def _team(solved: Solved, ledger: Ledger) -> Part:
    owner = solved.who == OWNER
    alone = owner and len(ledger.state.people) < 2 and not solved.project.leases.others(solved.who)
    return {"owner": owner, "poll": None if alone else TEAM_POLL}


def _classes(solved: Solved, ledger: Ledger) -> Part:
    """Until it catches up, the map may show classes that are `gone`."""
    older = solved.snapshot.ledger
    ids = older.state.by_id.keys() - ledger.state.by_id.keys()
    gone = [each for each in class_cards(older) if each["id"] in ids] if ids else []
    return {"classes": class_cards(ledger), "gone": gone, "grey": UNREACHED}


def _question(solved: Solved, ledger: Ledger) -> Part:
    return question_card(ledger)


def _tally(solved: Solved, ledger: Ledger) -> Part:
    state, snapshot = ledger.state, solved.snapshot
    unreached = int(snapshot.graph.counts @ (snapshot.beliefs.best < 0))
    return {
        "rows": state.size,
        "given": state.given,
        "skipped": int(np.count_nonzero(state.skipped & (state.labels < 0))),
        "waiting": (waiting := min(solved.waiting, state.size - state.given)),
        "unreached": min(unreached, state.size - state.given) - waiting,
    }


def _history(solved: Solved, ledger: Ledger) -> Part:
    last = ledger.latest_by.get(solved.who)
    kinds = {each.kind for each in annotations_of(last.action)} if last else set()
    outcome = (
        solved.project.journal.outcomes.get(last.number) if last and kinds != {Kind.skip} else None
    )
    return {
        "last": {
            "text": narration.what_happened(ledger, solved.who),
            "number": last and last.number,
            "sender": last and last.origin.sender,
            "changed": outcome and outcome.changed,
        },
        "undo": narration.what_undo_takes_back(ledger, solved.who),
        "redo": narration.what_redo_brings_back(ledger, solved.who),
    }


def _background(solved: Solved, ledger: Ledger) -> Part:
    snapshot, map = solved.snapshot, solved.snapshot.map()
    return {
        "carriedBy": carried_by(snapshot.setup) if len(snapshot.beliefs.classes) else "",
        "hasPrior": snapshot.setup.prior is not None,
        "isTextbook": ledger.state.settings.is_textbook,
        "refitting": snapshot.refitting or snapshot.early,
        "reopening": snapshot.early and not solved.waiting,
        "drawing": map.drawing or map.layout is not solved.layout,
        "warning": snapshot.problem or (None if snapshot.beliefs.converged else UNCONVERGED),
        "mapProblem": map.problem,
    }


def _curve(solved: Solved, ledger: Ledger) -> Part:
    """Return a sample's accuracy against the number of given labels."""
    curve = solved.snapshot.curve
    kept = [curve[place] for place in spread(len(curve), MOST_POINTS)]
    return {"curve": kept if solved.answers and kept else None}


PARTS: list[Callable[[Solved, Ledger], Part]] = [
    _position,
    _team,
    _classes,
    _question,
    _tally,
    _history,
    _background,
    _curve,
    searching,
]
