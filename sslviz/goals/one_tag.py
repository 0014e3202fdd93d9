"""A goal about one tag is an ordinary goal, in the view that shows the tag as two classes."""

from collections.abc import Callable
from dataclasses import replace

from sslviz.goals.goal import Claim, Goal, Status
from sslviz.log import actions
from sslviz.result import Question


class OneTagGoal:
    """It logs its steps as that tag's."""

    def __init__(self, goal: Goal, tag: int) -> None:
        self._goal, self._tag, self.leads = goal, tag, goal.leads

    def status(self) -> Status | None:
        return self._goal.status()

    def questions(self, count: int) -> list[Question] | None:
        return self._goal.questions(count)

    def beliefs(self) -> None:
        return None

    def blind_rows(self) -> list[int]:
        return self._goal.blind_rows()

    def due_step(self, seed: Callable[[], int]) -> actions.OfTag | None:
        step = self._goal.due_step(seed)
        return actions.OfTag(self._tag, step) if step else None

    def claims(self) -> list[Claim]:
        return [replace(claim, tag=self._tag) for claim in self._goal.claims()]
