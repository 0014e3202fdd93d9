"""All that the Label page needs of the solver, taken at one go so that nothing else waits on it."""

from dataclasses import dataclass
from typing import NamedTuple

from sslviz.loop import Loop, actions
from sslviz.project import Project, Snapshot
from sslviz.project.contents import Map

QUESTIONS = 7
"""The next one, and spares from other regions for a typist who is ahead of the solver."""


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
    map: Map
    refitting: bool
    drawing: bool

    @property
    def points(self) -> str:
        """Nodes mean the same as long as this stays the same."""
        return "-".join(map(str, [self.snapshot.graph.size, *self.snapshot.state.additions]))


def solve(project: Project, who: str, before: Solved | None = None) -> Solved:
    project.sync()
    with project.solving() as loop:
        snapshot, map = project.snapshot(), project.map
        same = before and before.snapshot is snapshot
        questions = before.questions if before and same else _questions(loop, snapshot, who)
    return Solved(project, who, snapshot, questions, map, project.refitting, map.drawing)


def _questions(loop: Loop, snapshot: Snapshot, who: str) -> list[Ask]:
    """In the order in which to ask them."""
    return [Ask(row, reason, blind=blind) for row, reason, blind in loop.questions(QUESTIONS)]
