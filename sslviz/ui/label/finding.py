"""How the search for a class stands, for the strip above the map."""

from typing import Any

from sslviz.loop.finding import finding_of
from sslviz.loop.goals import Recall
from sslviz.phrases import percent
from sslviz.ui.label.solved import Solved


def finding_status(solved: Solved) -> dict[str, Any] | None:
    """For `web/label/finding.js`."""
    ledger = solved.snapshot.ledger
    if not isinstance(ledger.state.goal, Recall) or not (finding := finding_of(ledger)):
        return None
    return {
        "goal": f"Find {percent(finding.goal.target)} of “{finding.sought.name}”",
        "proved": finding.search.proved,
        "headline": finding.headline,
        "standing": finding.standing,
        "note": finding.note,
        **finding.search.curve()._asdict(),
    }
