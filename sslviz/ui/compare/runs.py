"""This module starts, lists, downloads and deletes the runs of the Curves and Race tabs."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing

import numpy as np
import pandas as pd
import streamlit as st

from sslviz.arrays import Array
from sslviz.data import table_bytes
from sslviz.experiments.scope import Scope, hidden_tag
from sslviz.log.one_tag import WITH, WITHOUT
from sslviz.progress import Progress
from sslviz.project import Project
from sslviz.project.snapshot import Snapshot
from sslviz.store.runs import ExperimentName, Run, Score, StoredRuns, download_frame
from sslviz.ui import acting, jobs, layout
from sslviz.ui.compare import settings
from sslviz.ui.words import literal

PLOT_HEIGHT = 320
MOST_SEEDS = 20
SERIES = {"curves": "method", "race": "strategy"}
"""This is the heading of the download's column that says what competed."""
BANDS = "Each line is the mean over the seeds. Where two bands are apart, the gap is probably real."

Work = Callable[[Progress], Generator[list[Score], None, None]]
"""This function runs an experiment, and yields the scores as they come."""


def scope_of(view: Project, snapshot: Snapshot, test: Array | None = None) -> Scope:
    """Score against the project's hidden answers, by today's class names, or else its labels."""
    if view.tag_id is not None:
        schema, answers = view.log.ledger(view.field_id).schema, snapshot.dataset.answers
        if (applies := hidden_tag(answers, schema.guess_meanings, view.tag_id)) is not None:
            return Scope(snapshot.state.names(applies), test, hidden=True)
    if (known := snapshot.answers) is None or snapshot.dataset.answers is None:
        return Scope(snapshot.given_names(), test)
    ids = pd.factorize(snapshot.dataset.answers)[0]
    first_rows = np.unique(ids, return_index=True)[1]
    names = np.array([known.of(row, snapshot.state) for row in first_rows], object)
    return Scope(names[ids], test, hidden=True)


def is_about_all_tags(view: Project, question: str) -> bool:
    """If the view is of all tags at once, say that one must be chosen."""
    if has_tags := view.ledger.schema.has_tags:
        st.markdown(f"**{question}**")
        st.info(
            "This comparison is about a field of classes or about one tag, and not about all tags "
            "at once. "
            + ("Choose a tag at the top." if view.ledger.schema.classes else "Add a tag first.")
        )
    return has_tags


def explain_tag(view: Project, scope: Scope) -> None:
    """Say how one tag is scored. It is usually rare, so that any accuracy looks high."""
    if view.tag_id is None:
        return
    without, own = (view.ledger.schema.by_id[id].name for id in (WITHOUT, WITH))
    said = f"The tag is learned by itself here, as the two classes “{own}” and “{without}”."
    if scope.known:
        share = np.count_nonzero(scope.answers == without) / scope.known
        said += f" Never giving it would be right on {share:.1%} of the rows that are known."
    st.caption(literal(said))


def new_run(scope: Scope, *, scored: int, planned: int) -> Run:
    answers = "sample" if scope.hidden else "given"
    return Run(
        settings={}, answers=answers, rows=len(scope.answers), scored=scored, planned=planned
    )


class Runs:
    """These are one kind of runs on a field or tag. All tabs share them. The URL picks some."""

    def __init__(self, project: Project, name: ExperimentName) -> None:
        self.project, self.name = project, name
        self.stored = StoredRuns(project.store, name, project.field_id, project.tag_id)
        self.key = f"{self.stored.key}-{project.id}"
        """The keys of their widgets begin so."""
        self._job_key, self._picker = (self.stored.key, project.path), f"{self.stored.key}-shown"

    @property
    def job(self) -> jobs.Job[None] | None:
        """This is the latest job, whose `interim` is its run's number."""
        return jobs.find(self._job_key)

    @property
    def running(self) -> bool:
        return layout.is_running(self.job)

    def is_growing(self, run: Run) -> bool:
        return (job := self.job) is not None and job.running and job.interim == run.number

    def begin(self, run: Run) -> int:
        """Store a new run, and show it alone."""
        st.query_params.pop(self._picker, None)
        return self.stored.begin(run)

    def start(self, number: int, work: Work) -> jobs.Job[None]:
        """Store each score of `work` as it comes. If a job is still running, return that one."""
        stored = self.stored

        def store_scores(progress: Progress) -> None:
            with closing(work(progress)) as batches:
                for scores in batches:
                    stored.add(number, scores)

        return jobs.start(self._job_key, store_scores, number)

    def picked(self, runs: dict[int, Run]) -> list[Run]:
        """Return the runs that the URL names, or else the latest."""
        named = st.query_params.get_all(self._picker)
        return [run for run in runs.values() if str(run.number) in named] or [runs[max(runs)]]

    def show_menu(self, runs: dict[int, Run]) -> None:
        """Draw the list of runs and the download, in a horizontal container."""
        shown = self.picked(runs)
        numbers = [run.number for run in shown]
        with st.popover(f"Runs ({len(runs)})", icon=":material/history:", type="tertiary"):
            st.caption("The runs are kept in the project. Tick several to draw them together.")
            for run in reversed(runs.values()):
                self._show_entry(run, numbers)
        layout.download(
            "Download CSV",
            lambda: table_bytes(download_frame(self.now(shown), SERIES[self.name]), ".csv"),
            " ".join([self.project.name, *self._subject(), f"{self.name}.csv"]),
            type="tertiary",
        )

    def now(self, shown: Sequence[Run]) -> list[Run]:
        """Read `shown` again for new scores. A run that another tab deleted stays as it was."""
        runs = self.stored.read()
        return [runs.get(run.number, run) for run in shown]

    def show_verdicts(self, shown: Sequence[Run], verdict: Callable[[Run], str]) -> None:
        for run in reversed(shown):
            words = [f"{title(run)}:"] if len(shown) > 1 else []
            if self.is_growing(run) and not run.scores:
                words.append(
                    "The curves fill in as the scores arrive. You can leave and come back."
                )
            else:
                words.append(verdict(run))
                if not (run.is_complete or self.is_growing(run)):
                    words.append(
                        f"The run stopped after {len(run.scores)} of {run.planned} scores."
                    )
            st.markdown(" ".join(words))

    def _subject(self) -> list[str]:
        """Name the field if there are several, and the tag if there is one."""
        schema, has_fields = self.project.ledger.schema, len(self.project.log.fields) > 1
        field = self.project.log.ledger(self.project.field_id).schema.title
        return [field] * has_fields + [str(schema.tag)] * (self.project.tag_id is not None)

    def _show_entry(self, run: Run, picked: list[int]) -> None:
        def keep(ticked: bool) -> None:
            numbers = {*picked, run.number} if ticked else set(picked) - {run.number}
            st.query_params[self._picker] = [str(number) for number in sorted(numbers)]

        key = f"{self.key}-{run.number}"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.checkbox(
                title(run), width="stretch", **layout.bound(key, run.number in picked, keep)
            )
            st.button(
                f"Delete run {run.number}",
                f"delete-{key}",
                on_click=acting.attempt,
                args=(self._delete, run.number),
                type="tertiary",
                disabled=self.is_growing(run),
            )

    def _delete(self, number: int) -> None:
        self.stored.delete(number)
        if (job := self.job) and job.interim == number:
            jobs.forget(self._job_key)


def title(run: Run) -> str:
    used = f" ({literal(settings.in_words(run.settings))})" if run.settings else ""
    return f"Run {run.number}{used}"
