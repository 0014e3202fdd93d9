"""This view downloads the report, and says what it will claim."""

import streamlit as st

from sslviz.project import Project
from sslviz.ui import layout
from sslviz.ui.report import report_html
from sslviz.ui.review.proof import show_claim


def show(project: Project) -> None:
    controls, preview = layout.sides()
    with controls:
        st.markdown(
            "One page for a colleague or a reviewer: what is proved and how, the map, the rows by "
            "class and source, accuracy by class, the confusions, and who answered when. It opens "
            "in any browser, offline, and holds none of your rows."
        )
        layout.download(
            "Download the report",
            lambda: report_html(project),
            f"{project.name} report.html",
            type="primary",
        )
    with preview:
        claims = project.snapshot().goals.claims()
        for claim in claims:
            show_claim(claim)
        if not claims:
            st.info(
                "It will claim nothing about how right the labels are. For that, reach a goal on "
                "the Label page, or finish an audit."
            )
