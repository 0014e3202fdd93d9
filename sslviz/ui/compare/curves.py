"""The Curves tab plots accuracy by number of labels, with and without the unlabeled rows."""

from collections.abc import Generator
from contextlib import closing

import streamlit as st

from sslviz.data import Dataset
from sslviz.errors import InputError
from sslviz.experiments.compare import ComparisonPlan, compare
from sslviz.experiments.methods import METHODS
from sslviz.experiments.scope import Scope, small_test_warning, split_columns
from sslviz.experiments.verdicts import curves_verdict
from sslviz.models.laprls import check_size
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.store.runs import Run, Score, score_table
from sslviz.ui.compare import settings
from sslviz.ui.compare.runs import RunKind, Runs

TITLES = {name: method.title for name, method in METHODS.items()}


def _footnote(run: Run) -> str:
    if run.answers == "sample":
        basis = f"Scored on {counted(run.scored, 'row')} of the sample that no method saw."
    else:
        basis = (
            f"Scored on {counted(run.scored, 'given label')} that no method saw, which is not "
            "the accuracy over the whole file: an audit on the Review page measures that."
        )
    return f"{basis} {small_test_warning(run.scored)}".strip()


def _ask(dataset: Dataset, scope: Scope, runs: Runs) -> None:
    column = None
    if splits := split_columns(dataset.table):
        column = st.selectbox(
            "Test rows",
            [None, *splits],
            format_func=lambda name: "A random quarter" if name is None else f"From “{name}”",
        )
    if column is not None:
        scope = Scope(scope.answers, splits[column])
        if obstacle := scope.obstacle_to_curves():
            st.info(obstacle)
            return
    methods = _ask_methods(scope)
    counts = st.multiselect(
        "Numbers of labels",
        scope.label_counts,
        scope.first_label_counts,
        key=f"counts-{runs.project.id}-{scope.label_counts[-1]}",
        help="Drawn evenly by class from the rows that are not held out for the test.",
        persist_state="session",
    )
    seeds = runs.ask_seeds()
    overrides = settings.ask_overrides("curves")
    if dataset.answers is None and (warning := small_test_warning(scope.scored)):
        st.caption(f"Your given labels are the only known answers. {warning}")
    if not (counts and methods):
        st.caption("Choose at least one method and one number of labels.")
    disabled = runs.running or not (counts and methods)
    if st.button("Draw the curves", type="primary", disabled=disabled):
        plan = ComparisonPlan(tuple(sorted(counts)), seeds, methods, overrides)
        runs.start(
            lambda progress: _scores(dataset, scope, plan, progress),
            settings.changed(overrides) | ({} if column is None else {"split_column": column}),
            scored=scope.scored,
            planned=len(plan.points),
        )


def _ask_methods(scope: Scope) -> tuple[str, ...]:
    offered, refusal = list(METHODS), None
    try:
        check_size(int((~scope.test).sum()))
    except InputError:
        offered.remove("laprls")
        refusal = "LapRLS is left out: its dense kernel cannot hold this many rows."
    chosen = st.pills(
        "Methods",
        offered,
        selection_mode="multi",
        wrap=True,
        default=offered,
        format_func=TITLES.__getitem__,
        key=f"methods-{len(offered)}",
        help="The supervised MLP is the same network as SSL-MLP, and sees only the labeled rows. "
        "The other three also use the unlabeled rows.",
        persist_state="session",
    )
    if refusal:
        st.caption(refusal)
    return tuple(name for name in offered if name in chosen)


def _scores(
    dataset: Dataset, scope: Scope, plan: ComparisonPlan, progress: Progress
) -> Generator[list[Score], None, None]:
    features, distance = dataset.features, dataset.distance
    scores = compare(
        features, scope.answers, plan, test=scope.test, distance=distance, progress=progress
    )
    with closing(scores):
        yield from ([score] for score in scores)


CURVES = RunKind(
    name="curves",
    question="Do the unlabeled rows help?",
    invitation="Press **Draw the curves**. Each method gets the same few labels, and is scored on "
    "rows that it never saw. If SSL-MLP is above the supervised MLP, the unlabeled rows help.",
    obstacle=Scope.obstacle_to_curves,
    ask=_ask,
    series="method",
    titles=TITLES,
    x_title="Labels",
    verdict=lambda run: curves_verdict(score_table(run.scores), run.scored),
    footnote=_footnote,
)
