"""All that the Label page needs of the solver, taken at one go so that nothing else waits on it."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from sslviz.arrays import Array
from sslviz.loop import Loop, actions
from sslviz.project import Project, Snapshot
from sslviz.project.head_start import HeadStart
from sslviz.project.snapshot import KnownAnswers
from sslviz.project.team import questions_for

QUESTIONS = 7
"""The next one, and spares from other regions for a typist who is ahead of the solver."""
ROWS_PER_SPARE = 20_000
"""A large project deals more, which last while it solves for all classes afresh."""


class Ask(NamedTuple):
    row: int
    reason: str
    why: str = actions.QUESTION
    """What the log will say of the answer."""
    blind: bool = False
    """Whether to hide the guess, and all that could give it away."""


@dataclass(frozen=True, eq=False)
class Solved:
    project: Project
    who: str
    snapshot: Snapshot
    questions: list[Ask]
    solver: Project | HeadStart
    """Where the snapshot came from."""
    layout: Array
    """Of the first nodes. On a sample, the last is not on the map."""
    refitting: bool = False
    drawing: bool = False
    map_problem: str | None = None

    @property
    def answers(self) -> KnownAnswers | None:
        """A sample's, which are not for guests."""
        return self.snapshot.answers if self.who == actions.OWNER else None

    @property
    def points(self) -> str:
        """Nodes mean the same as long as this stays the same."""
        return "-".join(map(str, [len(self.layout), *self.snapshot.state.additions]))

    @property
    def waiting(self) -> int:
        """How many rows are not on the map yet."""
        return int(self.snapshot.graph.counts[len(self.layout) :].sum())

    def has_rows_of(self, points: str) -> bool:
        """Whether rows mean what they did under those `points`."""
        return points.partition("-")[2] == self.points.partition("-")[2]


def solve(
    project: Project, who: str, before: Solved | None = None, showing: int | None = None
) -> Solved:
    """`showing` is the row on this person's screen, which stays theirs."""
    project.sync()
    solver = project.head_start or project
    with solver.solving() as loop:
        snapshot = solver.snapshot()
        same = before and before.snapshot is snapshot and not project.leases.others(who)
        questions = before.questions if before and same else _questions(project, loop, who, showing)
        solved = partial(Solved, project, who, snapshot, questions, solver)
        if isinstance(solver, HeadStart):
            return solved(solver.layout)
        map = project.map
        return solved(map.layout, project.refitting, map.drawing, map.problem)


def _questions(project: Project, loop: Loop, who: str, showing: int | None) -> list[Ask]:
    """In the order in which to ask them."""
    held = [] if showing is None else [showing]
    count = QUESTIONS + loop.ledger.state.size // ROWS_PER_SPARE
    dealt, second = questions_for(who, loop, project.leases, count, held)
    return [
        Ask(row, reason, actions.SECOND if row in second else actions.QUESTION, blind)
        for row, reason, blind in dealt
    ]
