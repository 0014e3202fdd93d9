"""This module names and explains SSL-MLP's settings, and asks for those of a training."""

from typing import Any

import streamlit as st

from sslviz.graph.build import MOST_NEIGHBOURS

MOST_HIDDEN_UNITS = 2000
MOST_WEIGHT = 10_000.0
WEIGHTS = {
    "graph_weight": (
        "Pull of neighbours (γ)",
        "How strongly SSL-MLP is pushed to give neighbouring rows the same class. At 1, all links "
        "between neighbours together weigh as much as all labels. 0 turns it off.",
    ),
    "entropy_weight": (
        "Caution (κ)",
        "How strongly SSL-MLP is kept from being sure of any row. This is the entropy term. At 1, "
        "it weighs as much as all labels. 0 turns it off.",
    ),
    "weight_decay": (
        "Weight decay (λ)",
        "How strongly SSL-MLP's weights are kept small. More of it gives smoother borders "
        "between the classes.",
    ),
}
LETTERS = "\n\n".join(f"**{label}.** {why}" for label, why in WEIGHTS.values())
WARM_START = (
    "Warm start",
    "The labels first spread from neighbour to neighbour, and SSL-MLP begins by learning the "
    "result. So it uses the unlabeled rows even if γ is 0.",
)
NEIGHBOURS = "Neighbours", "Each row is linked to so many of the rows most like it."
HIDDEN_UNITS = "Hidden units", "The size of the network's one hidden layer."
WARM_STARTS = {"Auto": None, "On": True, "Off": False}
SHORT_NAMES = {
    "graph_weight": "γ",
    "entropy_weight": "κ",
    "weight_decay": "λ",
    "pretrain": "warm start",
    "k": "neighbours",
    "hidden_units": "hidden units",
    "split_column": "test rows from column",
}


def ask_settings(key: str) -> dict[str, Any]:
    """Return the settings of a training that a person has set. They last for the visit."""

    def kept(name: str) -> dict[str, Any]:
        return {"key": f"{key}-{name}", "persist_state": "session"}

    with st.expander("Settings of SSL-MLP", icon=":material/tune:"):
        st.caption("sslviz sets what you leave on Auto.")
        cells = [cell for _ in range(3) for cell in st.columns(2)]
        weights = {
            name: cell.number_input(
                label, 0.0, MOST_WEIGHT, None, 0.1, "%g", help=why, placeholder="Auto", **kept(name)
            )
            for cell, (name, (label, why)) in zip(cells, WEIGHTS.items(), strict=False)
        }
        warm = cells[3].selectbox(
            WARM_START[0],
            WARM_STARTS,
            help=WARM_START[1],
            **kept("pretrain"),
        )
        counts = {
            name: cell.number_input(
                label, 1, most, None, help=why, placeholder="Auto", **kept(name)
            )
            for cell, name, (label, why), most in [
                (cells[4], "hidden_units", HIDDEN_UNITS, MOST_HIDDEN_UNITS),
                (cells[5], "k", NEIGHBOURS, MOST_NEIGHBOURS),
            ]
        }
    every = weights | counts | {"pretrain": WARM_STARTS[warm]}
    return {name: value for name, value in every.items() if value is not None}


def in_words(settings: dict[str, Any]) -> str:
    """Describe `settings` in words, such as "γ 10, warm start on"."""
    return ", ".join(f"{SHORT_NAMES.get(name, name)} {_word(v)}" for name, v in settings.items())


def _word(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)
