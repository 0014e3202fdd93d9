"""The Label page shows a snapshot, with the questions that were dealt to this person."""

from dataclasses import dataclass

from sslviz.arrays import Array
from sslviz.log.annotations import OWNER
from sslviz.project import Project, Snapshot
from sslviz.project.contents import KnownAnswers
from sslviz.project.team import questions_for
from sslviz.result import Question

QUESTIONS = 7
"""They are the next one, and spares from other regions for a typist who is ahead of the solver."""
ROWS_PER_SPARE = 20_000
"""A large project deals more, which last while it solves for all classes afresh."""


@dataclass(frozen=True, eq=False)
class Solved:
    project: Project
    who: str
    snapshot: Snapshot
    questions: list[Question]
    layout: Array
    """It places the first nodes. On a sample, the last is not on the map."""

    @property
    def answers(self) -> KnownAnswers | None:
        """A sample's known answers are not for guests."""
        return self.snapshot.answers if self.who == OWNER else None

    @property
    def points(self) -> str:
        """Nodes mean the same as long as this stays the same."""
        return "-".join(map(str, [len(self.layout), *self.snapshot.state.additions]))

    @property
    def moment(self) -> str:
        """The predictions are the same as long as this stays the same."""
        snapshot = self.snapshot
        fit = snapshot.fit and id(snapshot.fit)
        return f"{snapshot.position}-{self.points}-{snapshot.early}-{fit}"

    @property
    def waiting(self) -> int:
        """So many rows are not on the map yet."""
        return int(self.snapshot.graph.counts[len(self.layout) :].sum())

    def has_rows_of(self, points: str) -> bool:
        """Say whether rows mean what they did under those `points`."""
        return points.partition("-")[2] == self.points.partition("-")[2]


def solve(
    project: Project, who: str, before: Solved | None = None, showing: int | None = None
) -> Solved:
    """Wait for the worker. `showing` is the row on this person's screen, which stays theirs."""
    count, taken = (
        QUESTIONS + project.ledger.schema.size // ROWS_PER_SPARE,
        project.leases.others(who),
    )
    snapshot = project.worker.snapshot(count + len(taken), may_be_early=True)
    if before and before.snapshot is snapshot and not taken:
        questions = before.questions
    else:
        held = [] if showing is None else [showing]
        questions = questions_for(who, snapshot, snapshot.questions, project.leases, count, held)
    return Solved(project, who, snapshot, questions, snapshot.map().layout)
