"""This part of the Quality tab starts or extends an audit, and shows its result."""

import pandas as pd
import streamlit as st

from sslviz.goals.audit import MOST_ROWS, TITLE, Audit, audits_of, confusions, under_way
from sslviz.project import Project, Snapshot
from sslviz.project.snapshot import TagSnapshot
from sslviz.review.auditing import start_audit
from sslviz.ui import goal, shell, views
from sslviz.ui.acting import attempt
from sslviz.ui.words import literal

USUAL_ROWS = 50


def show(project: Project, seen: Snapshot) -> None:
    st.markdown("**Audit:** measure the predictions with a fixed number of answers")
    if isinstance(seen, TagSnapshot):
        _show_of_tags(project, seen)
        return
    audits = audits_of(seen.ledger, seen.models.key)
    finished = (each for each in audits if each.count and not each.waiting)
    if latest := next(finished, None):
        _show_result(latest)
    if predicted := len(seen.inferred_rows):
        _offer(project, predicted, latest)
    elif seen.state.given:
        st.caption("No row has a prediction, so there is nothing to audit.")
    else:
        st.caption("There are no predictions to audit until some rows have a label.")
        st.page_link(shell.page("label"), label="Label some", icon=":material/arrow_forward:")


def _show_of_tags(project: Project, seen: TagSnapshot) -> None:
    for claim in seen.goals.claims():
        if claim.title == TITLE:
            goal.show_claim(claim)
    for id in seen.tags_with_goals:
        if under_way(seen.ledger.of_tag(id)):
            title = f"Go on with the audit of {literal(seen.state.by_id[id].name)}"
            st.button(title, on_click=views.keep, args=[project.nearest_view(project.field_id, id)])
    st.caption("An audit is about one tag. Choose it at the top, in place of *All tags*.")


def _offer(project: Project, predicted: int, latest: Audit | None) -> None:
    if not latest:
        st.caption(
            "You label a random sample of the rows here, without seeing their predictions. That "
            "shows how often the predictions are right. Your answers are kept as labels."
        )
    most, key = min(predicted, MOST_ROWS), f"audit-rows-{views.key_of(project)}"
    # A form sends the typed number along with the click, however soon that follows.
    with st.form("audit", border=False, enter_to_submit=False):
        st.number_input("Rows to check", 1, most, min(USUAL_ROWS, most), 10, key=key)
        st.caption("If 90% are right, 50 rows measure that to about ±12 points, and 200 to ±6.")
        title = "Start another audit" if latest else "Start an audit"
        st.form_submit_button(
            "Extend this audit" if latest and latest.spare and not latest.stale else title,
            on_click=lambda: attempt(start_audit, project, st.session_state[key]),
        )


def _show_result(audit: Audit) -> None:
    goal.show_claim(claim := audit.claim())
    st.markdown(" ".join(claim.method[:2]))
    if pairs := [(str(label), str(answer), n) for label, answer, n in confusions(audit.checks)]:
        with st.expander("The wrong predictions"):
            table = pd.DataFrame(pairs, columns=["Predicted", "You said", "Rows"])
            st.dataframe(table, hide_index=True, height="auto")
