"""How a goal of accuracy stands, for the line above the map, and the remedies that it offers."""

from typing import Any

import numpy as np

from sslviz.loop import Ledger, actions
from sslviz.loop.goals import Accuracy
from sslviz.loop.proving import Stage, proving_of
from sslviz.loop.said import SKIPPED
from sslviz.phrases import percent
from sslviz.ui.label.solved import Solved


def proof_status(solved: Solved) -> dict[str, Any] | None:
    """For `web/label/proof.js`. Only the owner is offered a remedy."""
    if not (proving := proving_of(solved.snapshot)):
        return None
    remedy = None
    if proving.stage == Stage.stale:
        remedy = {"type": "renew", "text": "Renew"}
    elif proving.stage != Stage.proved and proving.skips_hinder and len(proving.skipped):
        remedy = {"type": "unskip", "text": "Ask about them again"}
    return {
        "goal": f"Goal: {percent(proving.goal.target)} right",
        "stage": proving.stage,
        "headline": proving.headline,
        "note": proving.note,
        "remedy": remedy if solved.who == actions.OWNER else None,
    }


def renew(ledger: Ledger) -> actions.SetGoal | None:
    goal = ledger.state.goal
    return actions.SetGoal(goal.target) if isinstance(goal, Accuracy) else None


def unskip(ledger: Ledger) -> actions.Unlabel | None:
    rows = np.flatnonzero(ledger.state.marks == SKIPPED)
    return actions.Unlabel(rows) if len(rows) else None
