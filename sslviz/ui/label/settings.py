"""The dialog for the graph, the decision rule and the choice of questions."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from sslviz.graph.build import MOST_NEIGHBOURS
from sslviz.loop import Labeling, actions
from sslviz.project import Project

CHOICES = {
    "distance": {"euclidean": "Euclidean", "cosine": "Cosine", "picture": "As pictures"},
    "weights": {"shared": "Shared neighbours", "rbf": "The paper's RBF"},
    "strategy": {
        "expected-error": "Fewest expected errors",
        "expected-error-exact": "Fewest expected errors, trying every row",
        "sigma": "Largest uncovered region",
        "margin": "Closest call",
        "random": "At random",
    },
    "rule": {"centred": "Centred", "class-mass": "By class sizes", "plain": "Plain"},
}


@st.dialog("Settings", on_dismiss="rerun")
def edit_settings(project: Project) -> None:
    state = project.ledger.state
    unfit = None if project.dataset.labeling_distance == "picture" else "picture"
    left, middle, right = st.columns([2, 3, 4])
    chosen: dict[str, Any] = {
        "k": left.number_input("Neighbours", 1, MOST_NEIGHBOURS, state.settings.k),
        "distance": _choose(middle, state, "distance", "Distance", None, without=unfit),
        "weights": _choose(right, state, "weights", "Edge weights", None),
        "strategy": _choose(st, state, "strategy", "Next item", "The query strategy."),
        "rule": _choose(
            st,
            state,
            "rule",
            "How a class wins a row",
            "The decision rule. Centred works best with few labels. By class sizes is class mass "
            "normalization. Plain takes the largest harmonic value.",
        ),
    }
    if chosen["rule"] == "class-mass" and state.classes:
        chosen["priors"] = _ask_priors(state)
    chosen["refit"] = st.toggle(
        "Learn from the labels in the background",
        state.settings.refit,
        help="Refits. What is learned is used only if the given labels support it.",
    )
    changes = {name: new for name, new in chosen.items() if new != getattr(state.settings, name)}
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        apply = st.button("Apply", type="primary", disabled=not changes, help="Labels are kept.")
        redraw = st.button("Redraw the map", help="Lay out the graph as it is now, with UMAP.")
    if apply:
        with st.spinner("Spreading the labels again"):
            project.do(actions.Configure(changes))
    if redraw:
        project.map.redraw(project.snapshot().learned_graph)
    if apply or redraw:
        st.rerun()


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
    st.caption("Sizes in any unit. With none, they are taken from the given labels.")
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
