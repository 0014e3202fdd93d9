"""Which way of choosing the questions gets the labels right soonest."""

from collections.abc import Iterator
from contextlib import closing

import streamlit as st

from sslviz.data import Dataset
from sslviz.experiments.race import budgets, race
from sslviz.experiments.scope import Scope
from sslviz.experiments.verdicts import BASELINE_STRATEGY, race_verdict
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.project import Project
from sslviz.queries import STRATEGIES
from sslviz.store.runs import Run, Score
from sslviz.ui import layout
from sslviz.ui.compare.runs import Contest, Runs, ask_seeds, known_answers
from sslviz.ui.label.settings import CHOICES

TITLES = {name: CHOICES["strategy"].get(name, name) for name in STRATEGIES}
FIRST_RIVALS = ["expected-error", "sigma", "margin"]
FIRST_QUESTIONS, MOST_QUESTIONS = 30, 500


def _footnote(study: Run) -> str:
    scored = f"all {counted(study.scored, 'row')}"
    if study.scored < study.rows:
        scored = (
            f"the {counted(study.scored, 'row')} with a given label, the only ones that could be "
            "asked about, so it is not the accuracy over the whole file"
        )
    return (
        "Lines are means, and bands run from the worst seed to the best. "
        f"Scored on {scored}. A row that was asked about counts as right."
    )


RACE = Contest(
    "race",
    "strategy",
    TITLES,
    "Questions answered",
    "Press **Start the race**. Each strategy starts with no labels and asks its own questions, "
    "which are answered from the known answers. Your own labeling is not touched.",
    lambda study: race_verdict(study.table(), study.scored, TITLES),
    _footnote,
)


def show(project: Project) -> None:
    dataset, answers = known_answers(project)
    runs, scope = Runs(project, RACE), Scope(answers)
    obstacle = scope.obstacle_to_race()
    if obstacle and not runs.exist():
        layout.need_labels(obstacle, or_sample=True)
        return
    controls, plots = layout.sides()
    with controls:
        st.markdown("Does it matter which items you are asked about?")
        if obstacle:
            st.info(obstacle)
        else:
            _ask(dataset, scope, runs)
        runs.follow()
    with plots:
        runs.show()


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
    seeds = ask_seeds(RACE)
    if not rivals:
        st.caption("Choose at least one strategy.")
    if st.button("Start the race", type="primary", disabled=runs.running or not rivals):
        strategies = [*rivals, BASELINE_STRATEGY]
        runs.start(
            lambda progress: _scores(dataset, scope, strategies, questions, seeds, progress),
            {},
            scope,
            scored=scope.known,
            planned=len(strategies) * seeds * len(budgets(questions)),
        )


def _scores(
    dataset: Dataset,
    scope: Scope,
    strategies: list[str],
    questions: int,
    seeds: int,
    progress: Progress,
) -> Iterator[list[Score]]:
    laps = race(
        dataset.features,
        scope.answers,
        strategies,
        questions=questions,
        seeds=seeds,
        distance=dataset.labeling_distance,
        progress=progress,
    )
    with closing(laps):
        for strategy, seed, checkpoints in laps:
            yield [Score(strategy, each.budget, seed, each.accuracy) for each in checkpoints]
