"""This module shows the samples, each with its credit."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from sslviz.data import SAMPLES
from sslviz.project.starting import start_sample
from sslviz.store import Listing
from sslviz.table import limits
from sslviz.ui import access, workspace
from sslviz.ui.data import import_flow
from sslviz.ui.data.projects import ask_restart
from sslviz.ui.words import literal

ACROSS = 2


def show_samples(listings: Sequence[Listing]) -> None:
    names = [name for name, sample in SAMPLES.items() if not (sample.downloads and limits.CONFINED)]
    for place, name in enumerate(names):
        if place % ACROSS == 0:
            cells = st.columns(ACROSS)
        started = next((listing for listing in listings if listing.sample == name), None)
        with cells[place % ACROSS].container(
            border=True, height="stretch", gap="xxsmall", key=f"sample-{name}"
        ):
            _card(name, started)


def _card(name: str, started: Listing | None) -> None:
    sample = SAMPLES[name]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(sample.title)}**", width="stretch")
        if started is None:
            button = access.agrees_to_download if sample.downloads else st.button
            if button("Download" if sample.downloads else "Start", key=f"start-{name}"):
                work = partial(start_sample, name, catalog=workspace.current().catalog)
                import_flow.begin(f"Starting {sample.title}", work)
        else:
            if st.button("Restart", key=f"restart-{name}", type="tertiary"):
                ask_restart(started)
            if st.button("Continue", key=f"continue-{name}"):
                import_flow.go_label(started.path)
    st.markdown(literal(sample.description))
    st.caption(literal(sample.credit))
