"""The Curves tab plots accuracy by number of labels, with and without the unlabeled rows.

The controls show the plan of the project's latest run, and changing one begins a new run. Whenever
the tab is drawn, it sees to it that a job is working on that run and on no other. So a refresh, a
second tab and a restart need no code of their own.
"""

from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from sslviz.errors import InputError
from sslviz.experiments.interactive import NETWORKS, Curves, CurvesPlan, fingerprint
from sslviz.experiments.methods import METHODS
from sslviz.experiments.scope import Scope, small_test_warning, split_columns
from sslviz.experiments.verdicts import curves_verdict
from sslviz.models import Recipe
from sslviz.phrases import counted
from sslviz.progress import Progress
from sslviz.project import Project
from sslviz.project.snapshot import Snapshot
from sslviz.store.runs import Run, Score, score_table
from sslviz.ui import acting, component, jobs, layout
from sslviz.ui.compare import figures, point_map
from sslviz.ui.compare.runs import (
    BANDS,
    PLOT_HEIGHT,
    Runs,
    explain_tag,
    is_about_all_tags,
    new_run,
    scope_of,
)
from sslviz.ui.compare.settings import in_words
from sslviz.ui.compare.sliders import Sliders
from sslviz.ui.words import literal

QUESTION = "Do the unlabeled rows help?"
NETWORKS_EXPLAINED = (
    "SSL-MLP is a small neural network that also learns from the unlabeled rows. The supervised "
    "MLP is the same network, and learns from the labels alone."
)
EXPLANATION = (
    "Several methods learn from the same few labels, and are scored on rows that they never saw. "
    + NETWORKS_EXPLAINED
)
TITLES = {name: method.title for name, method in METHODS.items()}
HANDOVER_SECONDS = 0.5
"""The tab waits this long for an outdated job to end. A slower one reruns the tab when it does."""


def show(project: Project) -> None:
    if not is_about_all_tags(project, QUESTION):
        tab = CurvesTab(project, project.snapshot())
        explain_tag(project, tab.scope())
        tab.show()


class CurvesTab:
    def __init__(self, project: Project, snapshot: Snapshot) -> None:
        self.snapshot, self.runs = snapshot, Runs(project, "curves")
        self.splits = split_columns(snapshot.dataset.table)
        self._scopes: dict[str | None, Scope] = {}

    def scope(self, split_column: str | None = None) -> Scope:
        if split_column not in self._scopes:
            self._scopes[split_column] = scope_of(
                self.runs.project, self.snapshot, self.splits.get(split_column or "")
            )
        return self._scopes[split_column]

    def plan_of(self, run: Run) -> CurvesPlan | None:
        """Return the run's plan, unless the rows or the answers have changed since."""
        if not run.plan:
            return None
        plan = CurvesPlan.from_json(run.plan)
        now = fingerprint(self.snapshot.dataset, self.scope(plan.split_column))
        return plan if plan.data == now else None

    def curves(self, plan: CurvesPlan) -> Curves:
        return Curves(self.snapshot.dataset, self.scope(plan.split_column), plan)

    def show(self) -> None:
        runs, obstacle = self.runs, self.scope().obstacle_to_curves()
        if not (stored := runs.stored.read()):
            if obstacle:
                st.markdown(f"**{QUESTION}** {EXPLANATION}")
                layout.need_labels(obstacle, or_sample=True)
                return
            if runs.project.sample and self.scope().hidden:
                self._begin_afresh()
                stored = runs.stored.read()
        refusal = self._work_on(stored[max(stored)]) if stored else None
        # In this order, a job that has just ended is seen with all its scores.
        running, stored = runs.running, runs.stored.read()
        plan = self.plan_of(stored[max(stored)]) if stored else None
        controls, plots = layout.sides()
        with controls:
            if plan:
                scope, key = self.scope(plan.split_column), runs.key
                Sliders(plan, scope, list(self.splits), key, self._change).show()
            elif obstacle:
                st.info(obstacle)
            else:
                self._invite(has_runs=bool(stored))
        with plots:
            if not stored:
                st.info(f"**{QUESTION}** {EXPLANATION}")
                return
            with st.container(horizontal=True, vertical_alignment="center"):
                with st.container(width="stretch"):
                    self._show_status(stored[max(stored)], plan, running, refusal)
                runs.show_menu(stored)
            picked = runs.picked(stored)
            ghost = _ghost(stored, picked)
            layout.live(lambda: self._draw(picked, ghost), running)

    def _invite(self, has_runs: bool) -> None:
        scope = self.scope()
        if has_runs:
            st.markdown("These curves were drawn earlier, and may not fit today's labels and rows.")
        elif scope.hidden:
            st.markdown(f"The methods are scored against {counted(scope.known, 'hidden answer')}.")
        else:
            st.markdown(
                f"The methods learn from some of your {counted(scope.known, 'given label')}, and "
                f"are scored on {scope.scored:,} others. Your labels do not change. "
                + small_test_warning(scope.scored)
            )
        title = "Draw the curves again" if has_runs else "Draw the curves"
        st.button(title, type="primary", on_click=acting.attempt, args=(self._begin_afresh,))

    def _show_status(
        self, latest: Run, plan: CurvesPlan | None, running: bool, refusal: str | None
    ) -> None:
        job = self.runs.job
        if job and running:
            jobs.watch(job, self.runs.stored.key)
        elif plan and not latest.is_complete:
            if problem := refusal or (job and job.error):
                st.error(literal(problem))
            st.button(
                "Finish the curves", on_click=acting.attempt, args=(self._start, latest, plan)
            )
        else:
            st.markdown(f"**{QUESTION}** Click a point on a curve to see its map.")

    def _begin_afresh(self) -> None:
        self._begin(CurvesPlan.first(self.snapshot.dataset, self.scope()))

    def _change(self, **changes: object) -> None:
        """Begin a run that differs so from the latest, which another tab may have begun."""
        stored = self.runs.stored.read()
        if not stored or not (plan := self.plan_of(stored[max(stored)])):
            return
        plan = plan.changed(**changes)
        if "split_column" in changes:
            scope = self.scope(plan.split_column)
            if obstacle := scope.obstacle_to_curves():
                raise InputError(obstacle)
            first = CurvesPlan.first(self.snapshot.dataset, scope)
            plan = replace(plan, data=first.data, labels=first.labels)
        self._begin(plan)

    def _begin(self, plan: CurvesPlan) -> None:
        """Store a run for `plan`, in place of any that was outdated before it had a curve."""
        scope, stored = self.scope(plan.split_column), self.runs.stored
        self.curves(plan)  # It refuses a plan that cannot be run.
        run = new_run(scope, scored=scope.scored, planned=len(plan.comparison.points))
        earlier = stored.read().values()
        self.runs.begin(replace(run, settings=plan.settings, plan=plan.to_json()))
        for each in earlier:
            if each.plan and not _has_curve(each):
                stored.delete(each.number)

    def _work_on(self, latest: Run) -> str | None:
        """Cancel the work on any other run, and start on this one. Return why that was refused."""
        job = self.runs.job
        if job and job.interim == latest.number:
            return None
        if job:
            job.cancel()
        plan = None if latest.is_complete else self.plan_of(latest)
        if plan and (job is None or job.wait(HANDOVER_SECONDS)):
            try:
                self._start(latest, plan)
            except InputError as error:
                return str(error)
        return None

    def _start(self, run: Run, plan: CurvesPlan) -> None:
        curves, stored = self.curves(plan), self.runs.stored

        def work(progress: Progress) -> Generator[list[Score], None, None]:
            done = {score.point for score in run.scores}
            if plan.awaits_recipe:
                yield from curves.sketch(progress)
                curves.choose_recipe(progress)
                stored.restart(run.number, curves.plan.settings, curves.plan.to_json())
                done = set()
            yield from curves.scores(progress, done)

        self.runs.start(run.number, work)

    def _draw(self, picked: Sequence[Run], ghost: Run | None) -> None:
        shown = self.runs.now(picked)
        if [run.settings for run in shown] != [run.settings for run in picked]:
            st.rerun()  # Cross-validation has chosen, and the sliders must show what.
        if not (ghost or any(run.scores for run in shown)):
            st.info(f"**{QUESTION}** {EXPLANATION}")
            return
        drawn = {run.number: run for run in [*shown, *filter(None, [ghost])]}
        plot = f"{self.runs.stored.key}-plot"
        point = point_map.clicked(component.last_message(plot), drawn)
        figure = figures.scores_figure(shown, TITLES, "Number of labels", bold=NETWORKS)
        if ghost:
            figures.add_ghost(figure, ghost, "ssl-mlp", _ghost_name(ghost, shown[0]))
        figure.update_xaxes(type="log")
        if point:  # Beside a map, the legend needs the toolbar's room.
            figure.update_layout(margin_r=0)
        with st.container(horizontal=True, wrap=False):
            with st.container(width="stretch"):
                layout.plot(figure, plot, PLOT_HEIGHT, toolbar=not point)
            if point:
                with st.container(width="stretch", gap=None):
                    plan = self.plan_of(point.run)
                    duel = partial(self.curves(plan).duel, point.labels) if plan else None
                    point_map.show(point, duel, self.snapshot, self.scope().answers)
        self.runs.show_verdicts(shown, _verdict)
        footnotes = " ".join(dict.fromkeys(map(_footnote, reversed(shown))))
        st.caption(f"{NETWORKS_EXPLAINED} {BANDS} {footnotes}")


def _has_curve(run: Run) -> bool:
    drawn = {score.labels for score in run.scores if score.series == "ssl-mlp"}
    plan = CurvesPlan.from_json(run.plan)
    return drawn == set(plan.labels) and not plan.awaits_recipe


def _ghost(stored: dict[int, Run], picked: Sequence[Run]) -> Run | None:
    """Return the latest earlier run on the same data whose SSL-MLP differs from the one shown."""
    run, *others = picked
    if others or not run.plan:
        return None
    for each in reversed(stored.values()):
        if each.number < run.number and each.plan.get("data") == run.plan["data"]:
            differs = (each.settings, each.plan["labels"]) != (run.settings, run.plan["labels"])
            if differs and _has_curve(each):
                return each
    return None


def _ghost_name(ghost: Run, run: Run) -> str:
    other = {name: was for name, was in ghost.settings.items() if run.settings.get(name) != was}
    return "SSL-MLP before" + (f" ({in_words(other)})" if 0 < len(other) < 3 else "")


def _verdict(run: Run) -> str:
    recipes = [Recipe(**s.chosen) for s in run.scores if s.series == "ssl-mlp" and s.chosen]
    switched_off = bool(recipes) and not any(recipe.uses_unlabeled_rows for recipe in recipes)
    return curves_verdict(score_table(run.scores), run.scored, switched_off=switched_off)


def _footnote(run: Run) -> str:
    if run.answers == "sample":
        basis = f"Accuracy is measured on {counted(run.scored, 'test row')} that no method saw."
    else:
        basis = (
            f"Accuracy is measured on {counted(run.scored, 'given label')} that no method saw. "
            "For the accuracy of the whole file, go to the Review page."
        )
    return f"{basis} {small_test_warning(run.scored)}".strip()
