"""This module draws the controls for the perceptron and its graph."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from sslviz.experiments.methods import Overrides
from sslviz.graph.build import MOST_NEIGHBOURS
from sslviz.models import SSLMLPClassifier

MOST_HIDDEN_UNITS = 2000
MOST_WEIGHT = 10_000.0
WEIGHTS = {
    "graph_weight": (
        "Graph γ",
        "How strongly neighbours are pulled towards the same answer: the weight of the mean edge "
        "against the mean label. 0 turns it off.",
    ),
    "entropy_weight": (
        "Entropy κ",
        "How strongly every row is pulled towards being unsure: the weight of the mean row "
        "against the mean label. 0 turns it off.",
    ),
    "weight_decay": ("Weight decay λ", "How strongly the network's weights are kept small."),
}
WARM_STARTS = {"Auto": None, "On": True, "Off": False}
SHORT_NAMES = {
    "graph_weight": "γ",
    "entropy_weight": "κ",
    "weight_decay": "λ",
    "pretrain": "warm start",
    "hidden_units": "hidden units",
    "split_column": "test rows from column",
}


def ask_overrides(view: str) -> Overrides:
    hidden_units = SSLMLPClassifier().hidden_units

    def kept(name: str) -> dict[str, Any]:
        return {"key": f"{view}-{name}", "persist_state": "session"}

    with st.expander("Settings", icon=":material/tune:"):
        st.caption("What is left on Auto is chosen from the labels.")
        cells = [cell for _ in range(3) for cell in st.columns(2)]
        weights = {
            name: cell.number_input(
                label, 0.0, MOST_WEIGHT, None, 0.1, "%g", help=why, placeholder="Auto", **kept(name)
            )
            for cell, (name, (label, why)) in zip(cells, WEIGHTS.items(), strict=False)
        }
        warm = cells[3].selectbox(
            "Warm start",
            WARM_STARTS,
            help="Whether the network is first fitted to the propagated labels.",
            **kept("pretrain"),
        )
        units = cells[4].number_input(
            "Hidden units", 1, MOST_HIDDEN_UNITS, hidden_units, required=True, **kept("units")
        )
        k = cells[5].number_input(
            "Neighbours k", 1, MOST_NEIGHBOURS, Overrides.k, required=True, **kept("k")
        )
    return Overrides(
        **weights,
        pretrain=WARM_STARTS[warm],
        hidden_units=None if units == hidden_units else units,
        k=k,
    )


def changed(overrides: Overrides) -> dict[str, Any]:
    """Return the settings that differ from the defaults."""
    defaults = asdict(Overrides())
    return {name: value for name, value in asdict(overrides).items() if value != defaults[name]}


def in_words(settings: dict[str, Any]) -> str:
    """Describe `settings` in words, such as "γ 10, warm start on"."""
    return ", ".join(f"{SHORT_NAMES.get(name, name)} {_word(v)}" for name, v in settings.items())


def _word(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)
