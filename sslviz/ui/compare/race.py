"""The Race tab shows which query strategy gets the labels right soonest."""

from functools import partial

import streamlit as st

from sslviz.data import Dataset
from sslviz.experiments.race import budgets, race
from sslviz.experiments.scope import Scope
from sslviz.experiments.verdicts import BASELINE_STRATEGY, race_verdict
from sslviz.phrases import counted
from sslviz.queries import STRATEGIES
from sslviz.store.runs import Run, score_table
from sslviz.ui.compare.runs import RunKind, Runs
from sslviz.ui.label.settings import CHOICES

TITLES = {name: CHOICES["strategy"].get(name, name) for name in STRATEGIES}
FIRST_RIVALS = ["expected-error", "sigma", "margin"]
FIRST_QUESTIONS, MOST_QUESTIONS = 30, 500


def _footnote(run: Run) -> str:
    scored = f"all {counted(run.scored, 'row')}"
    if run.scored < run.rows:
        scored = (
            f"the {counted(run.scored, 'row')} with a given label, the only ones that could be "
            "asked about, so it is not the accuracy over the whole file"
        )
    return f"Scored on {scored}. A row that was asked about counts as right."


def _ask(dataset: Dataset, scope: Scope, runs: Runs) -> None:
    rivals = st.pills(
        "Against asking at random",
        [name for name in TITLES if name != BASELINE_STRATEGY],
        selection_mode="multi",
        wrap=True,
        default=FIRST_RIVALS,
        format_func=TITLES.__getitem__,
        key="rivals",
        help="The query strategies: expected error, Σ-optimality and the smallest margin. "
        "Choose yours under Settings on the Label page.",
        persist_state="session",
    )
    most = min(scope.most_questions, MOST_QUESTIONS)
    questions = st.number_input(
        "Questions",
        2,
        most,
        min(FIRST_QUESTIONS, most),
        step=10,
        key=f"questions-{most}",
        required=True,
        persist_state="session",
    )
    seeds = runs.ask_seeds()
    if not rivals:
        st.caption("Choose at least one strategy.")
    if st.button("Start the race", type="primary", disabled=runs.running or not rivals):
        strategies = [*rivals, BASELINE_STRATEGY]
        work = partial(
            race,
            dataset.features,
            scope.answers,
            strategies,
            questions=questions,
            seeds=seeds,
            distance=dataset.labeling_distance,
        )
        planned = len(strategies) * seeds * len(budgets(questions))
        runs.start(lambda report: work(progress=report), {}, scored=scope.known, planned=planned)


RACE = RunKind(
    name="race",
    question="Does it matter which items you are asked about?",
    invitation="Press **Start the race**. Each strategy starts with no labels and asks its own "
    "questions, which are answered from the known answers. Your own labeling is not touched.",
    obstacle=Scope.obstacle_to_race,
    ask=_ask,
    series="strategy",
    titles=TITLES,
    x_title="Questions answered",
    verdict=lambda run: race_verdict(score_table(run.scores), run.scored, TITLES),
    footnote=_footnote,
)
