"""Starting an audit, its result, and extending it."""

import pandas as pd
import streamlit as st

from sslviz.phrases import counted
from sslviz.project import Project
from sslviz.review import audit
from sslviz.stats.interval import Verdict
from sslviz.ui import layout
from sslviz.ui.acting import attempt
from sslviz.ui.review import questions

USUAL_ROWS = 50


def show(project: Project) -> None:
    snapshot = project.snapshot()
    if running := audit.under_way(snapshot.ledger):
        questions.show(project, running)
        return
    latest, inferred = audit.latest_audit(snapshot.ledger), len(snapshot.inferred_rows)
    latest = None if latest and latest.waiting else latest
    stale = audit.why_stale(latest, snapshot) if latest else None
    if latest or inferred:
        controls, result = layout.sides()
        with controls:
            _offer(project, inferred, None if stale else latest, again=latest is not None)
        with result:
            if latest:
                _show_result(latest.verdict(snapshot.ledger), latest.draw.population, stale)
            else:
                st.info("No audit yet. It measures how many of the inferred labels are right.")
    elif snapshot.state.given:
        st.info("No label is inferred, so there is nothing to audit.")
    else:
        layout.need_labels("An audit measures how many inferred labels are right. There are none.")


def _offer(project: Project, inferred: int, current: audit.Audit | None, *, again: bool) -> None:
    st.markdown(
        "You label a random sample of the inferred rows without seeing the guesses. "
        "Your answers are kept as labels too."
    )
    if not inferred:
        return
    most, key = min(inferred, audit.MOST_ROWS), f"audit-rows-{project.id}"
    # A form sends the typed number along with the click, however soon that follows.
    with st.form("audit", border=False, enter_to_submit=False):
        st.number_input("Rows to check", 1, most, min(USUAL_ROWS, most), 10, key=key)
        st.caption("At 90% right, 50 rows measure it to about ±9 points, and 200 rows to ±4.")
        with st.container(horizontal=True):
            st.form_submit_button(
                "Start another audit" if again else "Start an audit",
                type="primary",
                on_click=lambda: attempt(audit.start_audit, project, st.session_state[key]),
            )
            if current and current.spare:
                st.form_submit_button(
                    "Extend this audit",
                    help="Checks so many more rows against the same guesses, for a narrower "
                    "interval. Extending until the result pleases would flatter it: a goal on the "
                    "Label page may be looked at any number of times.",
                    on_click=lambda: attempt(
                        audit.extend_audit, project, current, st.session_state[key]
                    ),
                )


def _show_result(verdict: Verdict, population: int, stale: str | None) -> None:
    if stale:
        st.warning(f"{stale} since this audit, so it is out of date. Start another.")
    with st.container(horizontal=True):
        measured = "Unknown" if verdict.accuracy is None else f"{verdict.accuracy:.0%}"
        st.metric("Inferred labels that were right", measured)
        st.metric("95% interval", f"{verdict.low:.1%} to {verdict.high:.1%}")
    st.markdown(_sentence(verdict, population))
    if verdict.confusions:
        confusions = [(str(guess), str(answer), n) for guess, answer, n in verdict.confusions]
        table = pd.DataFrame(confusions, columns=["Inferred as", "You said", "Rows"])
        st.markdown("**Classes that get confused**")
        st.dataframe(table, hide_index=True, height=min(35 * len(table) + 38, 320))


def _sentence(verdict: Verdict, population: int) -> str:
    sentence = (
        f"{verdict.right:,} right and {verdict.wrong:,} wrong, drawn at random from "
        f"{counted(population, 'inferred row')}. Given labels and unreached rows do not count."
    )
    if verdict.unsure:
        sentence += (
            f" You could not tell {counted(verdict.unsure, 'row')}: the interval allows for all "
            "or none being right."
        )
    return sentence
