"""This module starts, overlays, downloads and deletes the runs of the Curves and Race tabs."""

from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import streamlit as st

from sslviz.data import Dataset, table_bytes
from sslviz.experiments.scope import Scope
from sslviz.progress import Progress
from sslviz.project import Project
from sslviz.store.runs import ExperimentName, Run, Score, StoredRuns, download_frame
from sslviz.ui import acting, jobs, layout
from sslviz.ui.compare import figures, settings
from sslviz.ui.words import literal

PLOT_HEIGHT = 430

Work = Callable[[Progress], Generator[list[Score], None, None]]
"""This function runs an experiment, and yields the scores as they come."""


@dataclass(frozen=True, kw_only=True)
class RunKind:
    """A kind of run holds all that differs between the curves and the race."""

    name: ExperimentName
    question: str
    invitation: str
    """This text stands in place of the plot before the first run."""
    obstacle: Callable[[Scope], str | None]
    ask: Callable[[Dataset, Scope, "Runs"], None]
    """This draws the controls, with the button that starts a run."""
    series: str
    """This word for what competes is the heading of a column in the download."""
    titles: Mapping[str, str]
    x_title: str
    verdict: Callable[[Run], str]
    footnote: Callable[[Run], str]

    def show(self, project: Project) -> None:
        snapshot, runs = project.snapshot(), Runs(project, self)
        dataset = snapshot.dataset
        scope = Scope(snapshot.given_names() if dataset.answers is None else dataset.answers)
        obstacle = self.obstacle(scope)
        if obstacle and not runs.stored.read():
            layout.need_labels(obstacle, or_sample=True)
            return
        controls, plots = layout.sides()
        with controls:
            st.markdown(self.question)
            if obstacle:
                st.info(obstacle)
            else:
                self.ask(dataset, scope, runs)
            layout.follow(runs.job, self.name, "Cancelled. Any finished scores are kept.")
        with plots:
            runs.show()


class Runs:
    """These are a project's runs of one kind. All tabs share them, and the URL picks some."""

    def __init__(self, project: Project, kind: RunKind) -> None:
        self.project, self._kind = project, kind
        self.stored = StoredRuns(project.store, kind.name)
        self._key, self._picker = (kind.name, project.path), f"{kind.name}-shown"
        self.job = jobs.find(self._key)
        self.running = layout.is_running(self.job)

    def ask_seeds(self) -> int:
        return st.number_input(
            "Seeds",
            1,
            20,
            3,
            key=f"{self._kind.name}-seeds",
            help="How often to repeat it with other random draws. More seeds take longer.",
            required=True,
            persist_state="session",
        )

    def start(self, work: Work, changed: dict[str, Any], *, scored: int, planned: int) -> None:
        """Start a run, and show it alone. Each score is stored as it comes."""
        stored, dataset = self.stored, self.project.dataset
        answers = "given" if dataset.answers is None else "sample"
        number = stored.begin(
            changed, answers=answers, rows=len(dataset), scored=scored, planned=planned
        )

        def store_scores(progress: Progress) -> None:
            empty = True
            try:
                with closing(work(progress)) as batches:
                    for scores in batches:
                        stored.add(number, scores)
                        empty = False
            finally:
                if empty:
                    stored.delete(number)

        job = None
        try:
            job = jobs.start(self._key, store_scores, number)
        finally:
            if job is None or job.interim != number:  # It was refused, or another tab was quicker.
                stored.delete(number)
        st.query_params.pop(self._picker, None)
        st.rerun()

    def show(self) -> None:
        if runs := self.stored.read():
            shown = self._pick(runs)
            layout.live(lambda: self._draw(shown), self.running)
        else:
            st.info(self._kind.invitation)

    def _pick(self, runs: dict[int, Run]) -> list[Run]:
        """Draw the picker and return the runs to show. With none picked, that is the latest."""
        picked = st.query_params.get_all(self._picker)
        numbers = [number for number in runs if str(number) in picked] or [max(runs)]
        shown = [runs[number] for number in numbers]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.pills(
                "Runs to overlay",
                list(runs),
                selection_mode="multi",
                format_func="Run {}".format,
                label_visibility="collapsed",
                **layout.bound(self._picker, numbers, self._keep_picked, default_is="default"),
            )
            st.space("stretch")
            layout.download(
                "Download CSV",
                lambda: table_bytes(download_frame(self._now(shown), self._kind.series), ".csv"),
                f"{self.project.name} {self._kind.name}.csv",
                type="tertiary",
            )
            with st.popover(
                "Delete", icon=":material/delete:", type="tertiary", disabled=self.running
            ):
                for number in numbers:
                    st.button(
                        f"Delete run {number}",
                        f"delete-{self._kind.name}-{number}",
                        on_click=acting.attempt,
                        args=(self._delete, number),
                    )
        return shown

    def _keep_picked(self, numbers: list[int]) -> None:
        st.query_params[self._picker] = [str(number) for number in numbers]

    def _delete(self, number: int) -> None:
        self.stored.delete(number)
        if (job := jobs.find(self._key)) and job.interim == number:
            jobs.forget(self._key)

    def _now(self, shown: list[Run]) -> list[Run]:
        """Read `shown` again for new scores. A run that another tab deleted stays as it was."""
        runs = self.stored.read()
        return [runs.get(run.number, run) for run in shown]

    def _draw(self, picked: list[Run]) -> None:
        kind, shown = self._kind, self._now(picked)
        if any(run.scores for run in shown):
            log = kind.name == "curves"
            figure = figures.scores_figure(shown, kind.titles, kind.x_title, log=log)
            layout.plot(figure, f"{kind.name}-plot", PLOT_HEIGHT)
        for run in reversed(shown):
            growing = self.running and self.job is not None and self.job.interim == run.number
            if growing and not run.scores:
                st.info("The curves will fill in as scores come. You can leave, and come back.")
            else:
                st.markdown(f"**{_heading(run, growing)}** {kind.verdict(run)}")
        for footnote in dict.fromkeys(kind.footnote(run) for run in reversed(shown)):
            st.caption(
                "Lines are means. Where two bands part, the gap is probably no luck. More seeds "
                f"make them narrower. {footnote}"
            )


def _heading(run: Run, growing: bool) -> str:
    notes = [literal(settings.in_words(run.settings))] if run.settings else []
    if len(run.scores) < run.planned:
        count = f"{len(run.scores)} of {run.planned} scores"
        notes.append(f"{count} so far" if growing else f"stopped after {count}")
    return f"Run {run.number}" + (f" ({'; '.join(notes)})." if notes else ".")
