"""The Review page: how far the labels can be trusted, and taking them home."""

from sslviz.ui import shell
from sslviz.ui.review import (
    audit,
    doubts,
    export,
    guesses,
    history,
    learners,
    proof,
    report,
    rows,
    team,
)

VIEWS = {
    "Proof": proof.show,
    "Audit": audit.show,
    "Doubtful labels": doubts.show,
    "Guesses": guesses.show,
    "Progress": history.show,
    "Rows": rows.show,
    "Learners": learners.show,
    "Team": team.show,
    "Export": export.show,
    "Report": report.show,
}


def show() -> None:
    shell.show_views(VIEWS, with_undo=True, only_if={"Guesses": guesses.applies})
