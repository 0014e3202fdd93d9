"""This module draws the controls of the Curves tab. They show a plan, and keep no state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from sslviz.experiments.interactive import NETWORKS, CurvesPlan
from sslviz.experiments.methods import METHODS
from sslviz.experiments.scope import Scope
from sslviz.models import Recipe, SSLMLPClassifier
from sslviz.ui import acting, layout
from sslviz.ui.compare import settings
from sslviz.ui.compare.runs import MOST_SEEDS

STOPS = {
    "graph_weight": (0.0, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0),
    "entropy_weight": (0.0, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0),
    "weight_decay": (0.0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0),
    "k": (1, 2, 3, 5, 7, 10, 15, 20, 30, 50),
}


@dataclass(frozen=True)
class Sliders:
    plan: CurvesPlan
    scope: Scope
    split_columns: Sequence[str]
    key: str
    change: Callable[..., None]
    """This gets the settings that a person has changed, as for `CurvesPlan.changed`."""

    def show(self) -> None:
        plan = self.plan
        with st.container(gap="xsmall"):
            self._weight("graph_weight")
            self._weight("entropy_weight")
            label, why = settings.NEIGHBOURS
            st.select_slider(label, STOPS["k"], help=why, **self._bound("k", plan.k))
            self._labels()
            st.slider(
                "Seeds",
                1,
                MOST_SEEDS,
                help="Each seed draws other rows to be labeled, and all methods get the same ones. "
                "More seeds take longer, and give a firmer answer.",
                **self._bound("seeds", plan.seeds),
            )
            self._origin()
            with st.popover("More settings", icon=":material/tune:"):
                self._more()

    def _bound(
        self, name: str, value: Any, read: Callable[[Any], Any] = lambda new: new, **how: Any
    ) -> dict[str, Any]:
        def keep(new: Any) -> None:
            acting.attempt(self.change, **{name: read(new)})

        return layout.bound(f"{self.key}-{name}", value, keep, **how)

    def _weight(self, name: str) -> None:
        label, why = settings.WEIGHTS[name]
        if (recipe := self.plan.recipe) is None:
            st.select_slider(label, ["Auto", " "], help=why, disabled=True, key=f"auto-{name}")
            return
        bound = self._bound(name, float(getattr(recipe, name)))
        st.select_slider(label, STOPS[name], format_func="{:g}".format, help=why, **bound)

    def _labels(self) -> None:
        counts, labels = self.scope.label_counts, self.plan.labels
        if len(counts) > 1:
            st.select_slider(
                "Number of labels",
                counts,
                format_func="{:,}".format,
                help="The curves run from the smaller number to the larger. The labeled rows are "
                "drawn evenly from the classes.",
                **self._bound(
                    "labels",
                    (labels[0], labels[-1]),
                    lambda ends: tuple(count for count in counts if ends[0] <= count <= ends[1]),
                ),
            )

    def _origin(self) -> None:
        """Say where γ and κ come from."""
        plan = self.plan
        if plan.per_point:
            st.caption("Cross-validation chooses γ and κ for each point, from that point's labels.")
        elif plan.recipe is None:
            st.caption("The first curve is a sketch, until cross-validation has chosen γ and κ.")
        elif plan.chosen_on is None:
            st.button(
                "Choose γ and κ for me",
                on_click=lambda: acting.attempt(self.change, recipe=None),
                type="tertiary",
                icon=":material/restart_alt:",
            )
        elif plan.recipe.graph_weight:
            st.caption(
                f"Cross-validation on {plan.chosen_on:,} labels chose γ and κ for the whole curve. "
                "Move a slider to try others."
            )
        else:
            st.caption(
                f"Cross-validation on {plan.chosen_on:,} labels saw no gain from the neighbours, "
                "so γ is 0. Raise it to see for yourself."
            )

    def _more(self) -> None:
        plan, baselines = self.plan, [name for name in METHODS if name not in NETWORKS]
        st.pills(
            "Methods beside the two networks",
            baselines,
            selection_mode="multi",
            wrap=True,
            format_func=lambda name: METHODS[name].title,
            help="LapRLS is kernel regression that is smooth between neighbours. Harmonic "
            "propagation spreads the labels from neighbour to neighbour. Both use the unlabeled "
            "rows. Logistic regression and the random forest do not.",
            **self._bound("baselines", list(plan.baselines), tuple, default_is="default"),
        )
        st.checkbox(
            "Choose γ and κ anew for each point",
            help="This is slower and stricter: SSL-MLP then chooses from only the labels that it "
            "learns from. `sslviz compare` always does so.",
            **self._bound("per_point", plan.per_point),
        )
        self._weight("weight_decay")
        label, why = settings.WARM_START
        warm = self._bound("pretrain", (plan.recipe or Recipe()).pretrain)
        st.checkbox(label, help=why, disabled=plan.recipe is None, **warm)
        label, why = settings.HIDDEN_UNITS
        units = self._bound("hidden_units", plan.hidden_units or SSLMLPClassifier().hidden_units)
        st.number_input(label, 1, settings.MOST_HIDDEN_UNITS, help=why, **units)
        if self.split_columns:
            st.selectbox(
                "Test rows",
                format_func=lambda name: (
                    f"From the column “{name}”" if name else "A random quarter"
                ),
                **self._bound(
                    "split_column",
                    plan.split_column or "",
                    lambda name: name or None,
                    among=["", *self.split_columns],
                ),
            )
