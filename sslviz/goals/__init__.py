"""A goal asks random checks until it can claim something about the labels."""

from collections.abc import Callable

import numpy as np

from sslviz.arrays import Array
from sslviz.goals.accuracy import AccuracyGoal
from sslviz.goals.audit import AuditGoal
from sslviz.goals.goal import Claim, Goal, Stage, Status
from sslviz.goals.one_tag import OneTagGoal
from sslviz.goals.recall import RecallGoal
from sslviz.goals.shares import SharesGoal
from sslviz.result import Result
from sslviz.tag_result import TagResult

__all__ = ["Claim", "Goal", "Goals", "Stage", "Status"]

GOALS: list[Callable[[Result], Goal]] = [AccuracyGoal, RecallGoal, AuditGoal, SharesGoal]


class Goals:
    """These are all goals of one result. The rest of the program need not know which is set.

    The goals of one tag hide the same rows as those of the field that they are `within`.
    """

    def __init__(self, result: Result, within: "Goals | None" = None) -> None:
        self.result, self._all, self._within = result, [make(result) for make in GOALS], within
        if isinstance(result, TagResult):
            for tag in result.tags_with_goals:
                view = result.of_tag(tag)
                self._all += [OneTagGoal(make(view), tag) for make in GOALS]
        self.leading = next((goal for goal in self._all if goal.leads), None)
        """This one chooses the questions of the labeling loop."""

    def status(self) -> Status | None:
        return self.leading.status() if self.leading else None

    def claims(self) -> list[Claim]:
        """Return all that random checks have shown. Claims with no caveat come first."""
        claims = (claim for goal in self._all for claim in goal.claims())
        return sorted(claims, key=lambda claim: claim.caveat is not None)

    def hidden_rows(self) -> Array:
        """(n,) Say whether showing a row's label would give away a check that is waiting."""
        if self._within:
            return self._within.hidden_rows()
        node_of = self.result.graph.node_of
        return np.isin(node_of, node_of[[row for goal in self._all for row in goal.blind_rows()]])
