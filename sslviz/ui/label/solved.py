"""The Label page shows a snapshot of each field, with the questions dealt to this person."""

from collections.abc import Mapping
from dataclasses import dataclass

from sslviz.arrays import Array
from sslviz.log import Ledger, Log
from sslviz.log.annotations import OWNER
from sslviz.loop.across import Offer, questions_across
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
    """This is the view by which the map is coloured."""
    who: str
    position: int
    """Every entry up to this one has spread."""
    fields: Mapping[int, Snapshot]
    snapshot: Snapshot
    """This is the view's."""
    questions: list[Question]
    layout: Array
    """It places the first nodes. On a sample, the last is not on the map."""

    @property
    def answers(self) -> dict[int, KnownAnswers]:
        """A sample's known answers by field. They are not for guests, and must cover all fields."""
        known = {id: each.answers for id, each in self.fields.items() if each.answers}
        return known if self.who == OWNER and len(known) == len(self.fields) else {}

    @property
    def points(self) -> str:
        """Nodes mean the same as long as this stays the same."""
        return "-".join(map(str, [len(self.layout), *self.snapshot.state.additions]))

    @property
    def moment(self) -> str:
        """The predictions are the same as long as this stays the same."""
        states = [
            (s.position, s.early, s.fit and id(s.fit), s.models.key) for s in self.fields.values()
        ]
        return f"{self.points}-{self.project.field_id}-{self.project.tag_id}-{states}"

    @property
    def waiting(self) -> int:
        """So many rows are not on the map yet."""
        return int(self.snapshot.graph.counts[len(self.layout) :].sum())

    def has_rows_of(self, points: str) -> bool:
        """Say whether rows mean what they did under those `points`."""
        return points.partition("-")[2] == self.points.partition("-")[2]

    def is_behind(self, log: Log) -> bool:
        now = {id: ledger.state for id, ledger in log.fields.items()}
        return now != {id: snapshot.state for id, snapshot in self.fields.items()}

    def ledger_in(self, log: Log) -> Ledger:
        """Return the view's ledger in a later log, as long as the view is still there."""
        ledger, tag = log.ledgers[self.project.field_id], self.project.tag_id
        if tag is None:
            return ledger
        return ledger.of_tag(tag) if tag in ledger.schema.by_id else self.snapshot.ledger


def solve(
    project: Project, who: str, before: Solved | None = None, showing: int | None = None
) -> Solved:
    """Wait for the workers. `showing` is the row on this person's screen, which stays theirs."""
    log, taken = project.journal.sync(), project.leases.others(who)
    count = QUESTIONS + log.ledger().schema.size // ROWS_PER_SPARE
    workers = {id: project.field(id).worker for id in log.fields}
    begun = {id: worker.publish(count + len(taken)) for id, worker in workers.items()}
    fields = {id: future.result() for id, future in begun.items()}
    if len(fields) > 1:
        early = (id for id in fields if fields[id].early)
        fields |= {id: workers[id].snapshot(count + len(taken)) for id in early}
    if len({each.state.additions for each in fields.values()}) > 1:
        return solve(project, who, before, showing)
    if before and before.fields == fields and not taken:
        questions = before.questions
    else:
        offers = questions_across({id: Offer(s.goals, s.questions) for id, s in fields.items()})
        held = [] if showing is None else [showing]
        questions = questions_for(who, fields, offers, project.leases, count, held)
    view = project.nearest_view(project.field_id, project.tag_id, fields)
    snapshot = view.shown(fields[view.field_id])
    return Solved(view, who, log.position, fields, snapshot, questions, snapshot.map().layout)
