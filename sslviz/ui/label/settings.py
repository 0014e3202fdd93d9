"""This dialog sets the graph, the decision rule and the choice of questions."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from sslviz.graph.build import MOST_NEIGHBOURS
from sslviz.log import Labeling, actions
from sslviz.project import Project
from sslviz.ui import workspace

CHOICES = {
    "distance": {"euclidean": "Euclidean", "cosine": "Cosine", "picture": "As pictures"},
    "weights": {"shared": "Shared neighbours", "rbf": "By distance (RBF)"},
    "strategy": {
        "expected-error": "Fewest expected errors",
        "expected-error-exact": "Fewest expected errors, trying every row",
        "sigma": "Largest uncovered region",
        "margin": "Closest call",
        "random": "At random",
    },
    "rule": {"centred": "Centred", "class-mass": "By class sizes", "plain": "Plain"},
}

RULES = {
    "centred": "Each class is judged against its own average. This works best with few labels.",
    "class-mass": "Each class gets about the share of the rows that you expect it to have.",
    "plain": "This is the textbook's rule, for teaching. It ignores class names, guesses and the "
    "other learners, and with few labels it is often far less accurate.",
}


@st.dialog("Settings", on_dismiss="rerun")
def edit_settings(project: Project, state: Labeling) -> None:
    """Only what differs from `state`, on which it opened, is set: another tab's changes stay."""
    rule = _choose(
        st,
        state,
        "rule",
        "How a row's class is decided",
        "This is the decision rule. By class sizes is class mass normalization.",
    )
    st.caption(RULES[rule])
    # A form sends a typed number along with the click, however soon that follows.
    with st.form("settings", border=False):
        chosen = _ask(project, state, rule)
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            apply = st.form_submit_button("Apply", type="primary", help="Labels are kept.")
            redraw = st.form_submit_button(
                "Redraw the map",
                help="Apply these settings, and draw the map anew.",
            )
    changes = {name: new for name, new in chosen.items() if new != getattr(state.settings, name)}
    if not (apply or redraw):
        return
    with st.spinner("Spreading the labels again"):
        if changes:
            project.do(actions.Configure(changes), actions.Origin(who=workspace.person()))
        if redraw:
            project.map.redraw(project.snapshot().setup.graph)
    st.rerun()


def _ask(project: Project, state: Labeling, rule: str) -> dict[str, Any]:
    chosen: dict[str, Any] = {"rule": rule}
    with st.container():
        if rule == "class-mass" and state.classes:
            chosen["priors"] = _ask_priors(state)
    unfit = None if project.dataset.labeling_distance == "picture" else "picture"
    left, middle, right = st.columns([2, 3, 4])
    return chosen | {
        "k": left.number_input(
            "Neighbours",
            1,
            MOST_NEIGHBOURS,
            state.settings.k,
            help="Each item is linked to so many similar ones.",
        ),
        "distance": _choose(middle, state, "distance", "Distance", None, without=unfit),
        "weights": _choose(right, state, "weights", "Edge weights", None),
        "strategy": _choose(
            st, state, "strategy", "How the next item is chosen", "This is the query strategy."
        ),
        "refit": st.toggle(
            "Learn from the labels in the background",
            state.settings.refit,
            help="Besides spreading labels to similar items, sslviz trains other models on "
            "your answers. Each counts as far as it predicts them well.",
        ),
    }


def _choose(
    place: Any,
    state: Labeling,
    setting: str,
    label: str,
    explanation: str | None,
    without: str | None = None,
) -> str:
    words = {name: title for name, title in CHOICES[setting].items() if name != without}
    index = list(words).index(getattr(state.settings, setting))
    return place.selectbox(label, words, index, words.get, help=explanation)


def _ask_priors(state: Labeling) -> Mapping[Hashable, float] | None:
    st.caption("Give the sizes in any unit, or leave them blank to follow the given labels.")
    names, priors = [each.name for each in state.classes], state.settings.priors or {}
    table = pd.DataFrame({"Class": names, "Size": pd.Series(map(priors.get, names), dtype=float)})
    sizes = st.data_editor(
        table,
        hide_index=True,
        disabled=["Class"],
        height=180,
        column_config={"Size": st.column_config.NumberColumn(min_value=0.000001)},
    )["Size"]
    return {name: size for name, size in zip(names, sizes, strict=True) if size > 0} or None
