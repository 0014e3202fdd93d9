"""Starting an audit, and its result."""

import pandas as pd
import streamlit as st

from sslviz.phrases import counted
from sslviz.project import Project, audit
from sslviz.project.accuracy import Verdict
from sslviz.ui import layout
from sslviz.ui.review import questions

USUAL_ROWS = 50


def show(project: Project) -> None:
    with project.lock:
        latest, inferred = audit.latest_audit(project), len(audit.inferred_rows(project.loop))
    if latest and latest.waiting:
        questions.show(project)
    elif latest or inferred:
        controls, result = layout.sides()
        with controls:
            _offer(project, inferred, again=latest is not None)
        with result:
            if latest:
                _show_result(latest)
            else:
                st.info("No audit yet. Confidence only ranks rows: an audit measures accuracy.")
    elif project.loop.given:
        st.info("No label is inferred, so there is nothing to audit.")
    else:
        layout.need_labels("An audit measures how many inferred labels are right. There are none.")


def _offer(project: Project, inferred: int, *, again: bool) -> None:
    st.markdown(
        "You label a random sample of the inferred rows without seeing the guesses. "
        "Your answers are kept as labels too."
    )
    if inferred:
        most = min(inferred, audit.MOST_ROWS)
        count = st.number_input("Rows to check", 1, most, min(USUAL_ROWS, most), 10)
        st.caption("At 90% right, 50 rows measure it to about ±9 points, and 200 rows to ±4.")
        title = "Start another audit" if again else "Start an audit"
        st.button(title, type="primary", on_click=audit.start_audit, args=[project, count])


def _show_result(finished: audit.Audit) -> None:
    verdict = finished.verdict()
    if finished.stale:
        st.warning(f"{finished.stale} since this audit, so it is out of date. Start another.")
    with st.container(horizontal=True):
        measured = "Unknown" if verdict.accuracy is None else f"{verdict.accuracy:.0%}"
        st.metric("Inferred labels that were right", measured)
        st.metric("95% interval", f"{verdict.low:.1%} to {verdict.high:.1%}")
    st.markdown(_sentence(verdict, finished.draw))
    if verdict.confusions:
        confusions = [(str(guess), str(answer), n) for guess, answer, n in verdict.confusions]
        table = pd.DataFrame(confusions, columns=["Inferred as", "You said", "Rows"])
        st.markdown("**Classes that get confused**")
        st.dataframe(table, hide_index=True, height=min(35 * len(table) + 38, 320))


def _sentence(verdict: Verdict, draw: audit.Draw) -> str:
    sentence = (
        f"{verdict.right:,} right and {verdict.wrong:,} wrong, drawn at random from "
        f"{counted(draw.population, 'inferred row')}. Given labels and unreached rows do not count."
    )
    if verdict.unsure:
        sentence += (
            f" You could not tell {counted(verdict.unsure, 'row')}: the interval allows for all "
            "or none being right."
        )
    return sentence
