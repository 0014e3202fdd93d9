"""A scene holds the small parts of what the browser draws, and goes with every reply to a key.

None may wait for the solver. The log is the latest, and `solved` may be some answers older.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from sslviz.log import Log
from sslviz.log.actions import DescribeField, RenameField, annotations_of
from sslviz.log.annotations import OWNER, Kind
from sslviz.log.fields import parts_of
from sslviz.propagation.iterative import UNCONVERGED
from sslviz.review.learners import carried_by
from sslviz.table.cells import spread
from sslviz.ui import narration
from sslviz.ui.cards import class_cards, field_card
from sslviz.ui.label.exploring import searching
from sslviz.ui.label.solved import Solved
from sslviz.ui.palette import UNREACHED

Part = dict[str, Any]

TEAM_POLL = 2000
"""A tab looks at what the others, or a language model, have said after so many milliseconds."""
MOST_POINTS = 500


def scene(solved: Solved, log: Log) -> Part:
    return {name: value for part in PARTS for name, value in part(solved, log).items()}


def _position(solved: Solved, log: Log) -> Part:
    asked = [question.row for question in solved.questions]
    answered = (
        row
        for id, snapshot in solved.fields.items()
        if (state := log.ledgers[id].state) is not snapshot.state
        for row in asked
        if row >= state.size or state.agreed["at"][row] > snapshot.position
    )
    return {
        "project": solved.project.id,
        "points": solved.points,
        "additions": solved.snapshot.state.additions,
        "position": log.position,
        "solved": solved.position,
        "moment": solved.moment,
        "behind": solved.is_behind(log),
        "answered": sorted(set(answered)),
    }


def _team(solved: Solved, log: Log) -> Part:
    owner = solved.who == OWNER
    people = {who for ledger in log.fields.values() for who in ledger.state.people}
    alone = owner and len(people) < 2 and not solved.project.leases.others(solved.who)
    views = (solved.project.nearest_view(id, None, solved.fields) for id in solved.fields)
    is_quiet = alone and not any(view.worker.intake.expects_more for view in views)
    return {"owner": owner, "poll": None if is_quiet else TEAM_POLL}


def _classes(solved: Solved, log: Log) -> Part:
    """Until it catches up, the map may show classes that are `gone`."""
    older, ledger = solved.snapshot.ledger, solved.ledger_in(log)
    ids = older.state.by_id.keys() - ledger.state.by_id.keys()
    gone = [each for each in class_cards(older) if each["id"] in ids] if ids else []
    return {"classes": class_cards(ledger), "gone": gone, "grey": UNREACHED}


def _fields(solved: Solved, log: Log) -> Part:
    """The field that the map shows whole has the scene's own classes, which are not sent twice."""
    view, fields = {"field": solved.project.field_id, "tag": solved.project.tag_id}, log.fields
    return {
        "view": view | {"hasTags": solved.snapshot.state.has_tags},
        "fields": [
            field_card(ledger, len(fields) > 1)
            | {"id": id}
            | ({} if view == {"field": id, "tag": None} else {"classes": class_cards(ledger)})
            for id, ledger in fields.items()
        ],
    }


def _tally(solved: Solved, log: Log) -> Part:
    state = solved.ledger_in(log).state
    whole = int(np.count_nonzero(state.labels >= 0)) if state.has_tags else state.given
    return {
        "rows": state.size,
        "given": whole,
        "partly": state.given - whole,
        "skipped": int(np.count_nonzero(state.skipped & (state.labels < 0))),
        "waiting": (waiting := min(solved.waiting, state.size - state.given)),
        "unreached": min(solved.snapshot.unreached, state.size - state.given) - waiting,
    }


def _history(solved: Solved, log: Log) -> Part:
    last = log.latest_by.get(solved.who)
    parts = parts_of(last.action).values() if last else ()
    kinds = {each.kind for part in parts for each in annotations_of(part)}
    is_wording = any(isinstance(part, DescribeField | RenameField) for part in parts)
    outcomes = solved.project.worker.outcomes
    outcome = (
        outcomes.get(last.number) if last and kinds != {Kind.skip} and not is_wording else None
    )
    return {
        "last": {
            "text": narration.what_happened(log, solved.who),
            "number": last and last.number,
            "sender": last and last.origin.sender,
            "changed": outcome and outcome.changed,
        },
        "undo": narration.what_undo_takes_back(log, solved.who),
        "redo": narration.what_redo_brings_back(log, solved.who),
    }


def _background(solved: Solved, log: Log) -> Part:
    snapshot, map = solved.snapshot, solved.snapshot.map()
    return {
        "carriedBy": carried_by(snapshot.setup) if len(snapshot.beliefs.classes) else "",
        "hasPrior": bool(snapshot.setup.prior or snapshot.setup.features.weak.names),
        "isTextbook": snapshot.state.settings.is_textbook,
        "refitting": any(each.refitting or each.early for each in solved.fields.values()),
        "reopening": snapshot.early and not solved.waiting,
        "drawing": map.drawing or map.layout is not solved.layout,
        "warning": snapshot.problem or (None if snapshot.beliefs.converged else UNCONVERGED),
        "mapProblem": map.problem,
    }


def _curve(solved: Solved, log: Log) -> Part:
    """Return a sample's accuracy against the number of given labels."""
    curve = solved.snapshot.curve
    kept = [curve[place] for place in spread(len(curve), MOST_POINTS)]
    return {"curve": kept if solved.answers and kept else None}


PARTS: list[Callable[[Solved, Log], Part]] = [
    _position,
    _team,
    _classes,
    _fields,
    _tally,
    _history,
    _background,
    _curve,
    searching,
]
