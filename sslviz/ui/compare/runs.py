"""Stored runs of one kind: starting another, and overlaying, downloading and deleting them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from sslviz.arrays import Array
from sslviz.data import Dataset, table_bytes
from sslviz.experiments.scope import Scope
from sslviz.progress import Progress
from sslviz.project import Project
from sslviz.store.runs import Kind, Run, Score, StoredRuns, download_frame
from sslviz.ui import jobs, layout
from sslviz.ui.compare import figures, settings
from sslviz.ui.words import literal

PLOT_HEIGHT = 430

Work = Callable[[Progress], Iterator[Sequence[Score]]]
"""It yields the scores as they come."""


@dataclass(frozen=True)
class Contest:
    """How runs of one kind are shown."""

    kind: Kind
    series: str
    """What competes, as the heading of a column."""
    titles: Mapping[str, str]
    x_title: str
    invitation: str
    """What stands in place of the plot before the first run."""
    verdict: Callable[[Run], str]
    footnote: Callable[[Run], str]


def known_answers(project: Project) -> tuple[Dataset, Array]:
    """The data, and (n,) a sample's own answers or else the given labels."""
    snapshot = project.snapshot()
    dataset = snapshot.dataset
    return dataset, snapshot.given_names() if dataset.answers is None else dataset.answers


def ask_seeds(contest: Contest) -> int:
    return st.number_input(
        "Seeds",
        1,
        20,
        3,
        key=f"{contest.kind}-seeds",
        help="How often to repeat it with other random draws. More seeds take longer.",
        required=True,
        persist_state="session",
    )


class Runs:
    def __init__(self, project: Project, contest: Contest) -> None:
        self._project, self._contest = project, contest
        self._studies = StoredRuns(project.store, contest.kind)
        self._key = contest.kind, project.path
        self._job = jobs.find(self._key)
        self._picker = f"{contest.kind}-shown"
        self.running = layout.is_running(self._job)

    def exist(self) -> bool:
        return bool(self._studies.read())

    def start(
        self, work: Work, changed: dict[str, Any], scope: Scope, *, scored: int, planned: int
    ) -> None:
        """Start a run, and show it alone. Each score is stored as it comes."""
        if layout.is_running(jobs.find(self._key)):
            return
        studies = self._studies
        answers = "given" if self._project.dataset.answers is None else "sample"
        number = studies.begin(
            changed, answers=answers, rows=len(scope.answers), scored=scored, planned=planned
        )

        def store_scores(progress: Progress) -> None:
            empty = True
            try:
                for scores in work(progress):
                    studies.add(number, scores)
                    empty = False
            finally:
                if empty:
                    studies.delete(number)

        jobs.start(self._key, store_scores)
        st.session_state[self._picker] = [number]
        st.rerun()

    def follow(self) -> None:
        layout.follow(self._job, self._contest.kind, "Cancelled. Any finished scores are kept.")

    def show(self) -> None:
        studies = self._studies.read()
        if not studies:
            st.info(self._contest.invitation)
            return
        numbers = self._pick(studies)
        layout.live(lambda: self._draw(numbers), self.running)

    def _pick(self, studies: dict[int, Run]) -> list[int]:
        """With none picked, the latest is shown."""
        with st.container(horizontal=True, vertical_alignment="center"):
            picked = st.pills(
                "Runs to overlay",
                list(studies),
                selection_mode="multi",
                format_func="Run {}".format,
                key=self._picker,
                bind="query-params",
                label_visibility="collapsed",
            )
            numbers = sorted(number for number in picked if number in studies) or [max(studies)]
            st.space("stretch")
            st.download_button(
                "Download CSV",
                lambda: self._csv(numbers),
                f"{self._project.name} {self._contest.kind}.csv",
                "text/csv",
                on_click="ignore",
                icon=":material/download:",
                type="tertiary",
            )
            with st.popover(
                "Delete", icon=":material/delete:", type="tertiary", disabled=self.running
            ):
                for number in numbers:
                    st.button(f"Delete run {number}", on_click=self._delete, args=[number])
        return numbers

    def _delete(self, number: int) -> None:
        if not layout.is_running(jobs.find(self._key)):
            self._studies.delete(number)
            jobs.forget(self._key)
            picked = st.session_state[self._picker]
            st.session_state[self._picker] = [other for other in picked if other != number]

    def _csv(self, numbers: list[int]) -> bytes:
        shown = [study for number, study in self._studies.read().items() if number in numbers]
        return table_bytes(download_frame(shown, self._contest.series), ".csv")

    def _draw(self, numbers: list[int]) -> None:
        contest, studies = self._contest, self._studies.read()
        shown = [studies[number] for number in numbers if number in studies]
        if any(study.scores for study in shown):
            log = contest.kind == "curves"
            figure = figures.scores_figure(shown, contest.titles, contest.x_title, log=log)
            layout.plot(figure, f"{contest.kind}-plot", PLOT_HEIGHT)
        for study in reversed(shown):
            growing = self.running and study.number == max(studies)
            if growing and not study.scores:
                st.info("The curves will fill in as scores come. You can leave, and come back.")
            else:
                st.markdown(f"**{_heading(study, growing)}** {contest.verdict(study)}")
        for footnote in dict.fromkeys(contest.footnote(study) for study in reversed(shown)):
            st.caption(footnote)


def _heading(study: Run, growing: bool) -> str:
    notes = [literal(settings.in_words(study.settings))] if study.settings else []
    if len(study.scores) < study.planned:
        count = f"{len(study.scores)} of {study.planned} scores"
        notes.append(f"{count} so far" if growing else f"stopped after {count}")
    return f"Run {study.number}" + (f" ({'; '.join(notes)})." if notes else ".")
