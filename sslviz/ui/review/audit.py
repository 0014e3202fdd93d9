"""This view starts or extends an audit, and shows its result."""

import pandas as pd
import streamlit as st

from sslviz.goals.audit import MOST_ROWS, Audit, audits_of, confusions, under_way
from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.review.auditing import start_audit
from sslviz.ui import layout
from sslviz.ui.acting import attempt
from sslviz.ui.review import questions

USUAL_ROWS = 50


def show(project: Project) -> None:
    snapshot = project.snapshot()
    if running := under_way(snapshot.ledger):
        questions.show(project, running)
        return
    finished = (each for each in audits_of(snapshot.ledger) if each.count and not each.waiting)
    latest, inferred = next(finished, None), len(snapshot.inferred_rows)
    if latest or inferred:
        controls, result = layout.sides()
        with controls:
            _offer(project, inferred, latest)
        with result:
            if latest:
                _show_result(latest)
            else:
                st.info("No audit yet. It measures how many of the inferred labels are right.")
    elif snapshot.state.given:
        st.info("No label is inferred, so there is nothing to audit.")
    else:
        layout.need_labels("An audit measures how many inferred labels are right. There are none.")


def _offer(project: Project, inferred: int, latest: Audit | None) -> None:
    st.markdown(
        "You label a random sample of the inferred rows without seeing the predictions. "
        "Your answers are kept as labels too."
    )
    if not inferred:
        return
    most, key = min(inferred, MOST_ROWS), f"audit-rows-{project.id}"
    # A form sends the typed number along with the click, however soon that follows.
    with st.form("audit", border=False, enter_to_submit=False):
        st.number_input("Rows to check", 1, most, min(USUAL_ROWS, most), 10, key=key)
        st.caption("At 90% right, 50 rows measure it to about ±12 points, and 200 rows to ±6.")
        title = "Start another audit" if latest else "Start an audit"
        st.form_submit_button(
            "Extend this audit" if latest and latest.spare and not latest.stale else title,
            type="primary",
            on_click=lambda: attempt(start_audit, project, st.session_state[key]),
        )


def _show_result(audit: Audit) -> None:
    (right, wrong, unsure), (low, high) = audit.tally, audit.interval
    if audit.stale:
        st.warning(f"{audit.stale} since this audit, so it is out of date. Start another.")
    with st.container(horizontal=True):
        measured = f"{right / (right + wrong):.0%}" if right + wrong else "Unknown"
        st.metric("Inferred labels that were right", measured)
        st.metric("95% interval", f"{low:.1%} to {high:.1%}")
    either = "the interval allows for all or none being right."
    st.markdown(
        f"{right:,} right and {wrong:,} wrong, drawn at random from "
        f"{counted(audit.draw.population, 'inferred row')}. Given labels and unreached rows do not "
        "count." + (f" You could not tell {counted(unsure, 'row')}: {either}" if unsure else "")
    )
    if pairs := [(str(label), str(answer), n) for label, answer, n in confusions(audit.checks)]:
        table = pd.DataFrame(pairs, columns=["Inferred as", "You said", "Rows"])
        st.markdown("**Classes that get confused**")
        st.dataframe(table, hide_index=True, height=min(35 * len(table) + 38, 320))
