"""The Race tab shows which query strategy gets the labels right soonest."""

from collections.abc import Generator, Sequence
from typing import Any

import streamlit as st

from sslviz.experiments.race import Start, budgets, race
from sslviz.experiments.scope import Scope
from sslviz.experiments.verdicts import BASELINE_STRATEGY, race_verdict
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.project import Project
from sslviz.project.snapshot import Snapshot
from sslviz.queries import STRATEGIES
from sslviz.store.runs import Run, Score, score_table
from sslviz.ui import layout
from sslviz.ui.compare import figures
from sslviz.ui.compare.runs import (
    BANDS,
    MOST_SEEDS,
    PLOT_HEIGHT,
    Runs,
    explain_tag,
    is_about_all_tags,
    new_run,
    scope_of,
)
from sslviz.ui.label.settings import CHOICES

QUESTION = "Does it matter which items you are asked about?"
TITLES = {name: CHOICES["strategy"].get(name, name) for name in STRATEGIES}
FIRST_RIVALS = ["expected-error", "sigma", "margin"]
FIRST_QUESTIONS, MOST_QUESTIONS = 30, 500
FIRST_SEEDS = 5


def show(project: Project) -> None:
    if not is_about_all_tags(project, QUESTION):
        scope = scope_of(project, snapshot := project.snapshot())
        explain_tag(project, scope)
        _show(snapshot, scope, Runs(project, "race"))


def _show(snapshot: Snapshot, scope: Scope, runs: Runs) -> None:
    stored, obstacle = runs.stored.read(), scope.obstacle_to_race()
    if obstacle and not stored:
        st.markdown(f"**{QUESTION}** A race compares the ways of choosing them.")
        layout.need_labels(obstacle, or_sample=True)
        return
    controls, plots = layout.sides()
    with controls:
        st.markdown(f"**{QUESTION}**")
        if obstacle:
            st.info(obstacle)
        else:
            _ask(snapshot, scope, runs)
        layout.follow(
            runs.job, runs.stored.key, "The race was cancelled. Any finished curves are kept."
        )
    with plots:
        if not stored:
            st.info(
                "Press **Start the race**. Each strategy labels this project again from the start, "
                "with its settings, class names and guesses. The computer answers the questions "
                "from the known classes. Your own labels do not change."
            )
            return
        with st.container(horizontal=True, horizontal_alignment="right"):
            runs.show_menu(stored)
        picked = runs.picked(stored)
        layout.live(lambda: _draw(runs, runs.now(picked)), runs.running)


def _ask(snapshot: Snapshot, scope: Scope, runs: Runs) -> None:
    key = runs.key
    rivals = st.pills(
        "Strategies to race against asking at random",
        [name for name in TITLES if name != BASELINE_STRATEGY],
        selection_mode="multi",
        wrap=True,
        default=FIRST_RIVALS,
        format_func=TITLES.__getitem__,
        key=f"{key}-rivals",
        help="A strategy chooses the next item to ask about. The papers call these expected error, "
        "Σ-optimality and smallest margin. Choose yours under Settings on the Label page.",
        persist_state="session",
    )
    most = min(scope.most_questions, MOST_QUESTIONS)
    left, right = st.columns(2)
    questions = left.number_input(
        "Questions",
        2,
        most,
        min(FIRST_QUESTIONS, most),
        step=10,
        key=f"{key}-questions-{most}",
        persist_state="session",
    )
    seeds = right.number_input(
        "Seeds",
        1,
        MOST_SEEDS,
        FIRST_SEEDS,
        key=f"{key}-seeds",
        help="The race is run once for each seed, with other random choices. More seeds take "
        "longer, and give a firmer answer.",
        persist_state="session",
    )
    if not rivals:
        st.caption("Choose at least one strategy.")
    if st.button("Start the race", type="primary", disabled=runs.running or not rivals):
        _start(snapshot, scope, runs, [*rivals, BASELINE_STRATEGY], questions, seeds)
        st.rerun()


def _start(
    snapshot: Snapshot, scope: Scope, runs: Runs, strategies: list[str], questions: int, seeds: int
) -> None:
    def work(progress: Progress) -> Generator[list[Score], None, None]:
        encode = runs.project.worker.contents(snapshot.ledger).encode
        start = Start.of(snapshot.dataset, snapshot, encode)
        options: dict[str, Any] = {"questions": questions, "seeds": seeds, "progress": progress}
        try:
            yield from race(start, scope.answers, strategies, **options)
        finally:
            if (run := runs.stored.read().get(number)) and not run.scores:
                runs.stored.delete(number)

    planned = len(strategies) * seeds * len(budgets(questions))
    number, job = runs.begin(new_run(scope, scored=scope.known, planned=planned)), None
    try:
        job = runs.start(number, work)
    finally:
        if job is None or job.interim != number:  # It was refused, or another tab was quicker.
            runs.stored.delete(number)


def _draw(runs: Runs, shown: Sequence[Run]) -> None:
    if any(run.scores for run in shown):
        figure = figures.scores_figure(shown, TITLES, "Questions answered")
        layout.plot(figure, f"{runs.stored.key}-plot", PLOT_HEIGHT)
    runs.show_verdicts(shown, lambda run: race_verdict(score_table(run.scores), run.scored, TITLES))
    for footnote in dict.fromkeys(map(_footnote, reversed(shown))):
        st.caption(f"{BANDS} {footnote}")


def _footnote(run: Run) -> str:
    if run.answers == "sample":
        basis = f"Accuracy is measured against the hidden answers of {counted(run.scored, 'row')}."
    else:
        basis = f"Accuracy is measured against your {counted(run.scored, 'given label')}."
    if run.scored < run.rows:
        basis += " Only those rows were asked about, so it is not the accuracy of the whole file."
    return f"{basis} A row that was asked about counts as right."
