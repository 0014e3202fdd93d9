"""An estimate holds the shares that one look at a survey shows.

The look fixes the sample. The answers are today's, so a correction or a merge of classes counts.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sslviz.arrays import Array
from sslviz.errors import InputError
from sslviz.goals.survey import Survey
from sslviz.log import actions
from sslviz.phrases import listed
from sslviz.stats.shares import Intervals, Sample, Tally, intervals
from sslviz.stats.strata import KNOWN


@dataclass(frozen=True, eq=False)
class Estimate:
    survey: Survey
    look: actions.ShowShares

    @classmethod
    def latest(cls, survey: Survey) -> "Estimate | None":
        """Once the goal is reached, a later look that stopped short of another does not count."""
        looks = [
            look
            for look in survey.looks.values()
            if not survey.is_finished or (look.finished and look.target.covers(survey.target))
        ]
        return cls(survey, looks[-1]) if looks else None

    @cached_property
    def samples(self) -> list[Sample]:
        """These were checked side by side: one for each group that has a margin, or else one."""
        return list(self.samples_by(self.look.target.margin_by).values())

    def samples_by(self, by: str | None) -> dict[str, Sample]:
        read = np.zeros(self.look.size, bool)
        read[np.asarray(self.look.read, np.intp)] = True
        return self.survey.samples(by, read)

    @cached_property
    def members(self) -> Array:
        """The estimate rests on these rows: the checks, and those answered before the draw."""
        return np.concatenate([each.members for each in self.samples])

    @property
    def checks(self) -> Array:
        return self.members[self.survey.design.strata[self.members] != KNOWN]

    @property
    def unanswered(self) -> Array:
        return self.members[~self.survey.answered[self.members]]

    @cached_property
    def reach(self) -> float:
        """No interval that the margin is about ends further from its estimate."""
        return max(self._intervals(each).reach.max(initial=0) for each in self.samples)

    def table(self, by: str | None = None) -> pd.DataFrame:
        """Return `share`, `low` and `high` by class, or by group and class."""
        if by is None:
            return self._frame(self._intervals(*self.samples))
        groups = self.samples_by(by).items()
        return pd.concat({name: self._frame(self._intervals(s)) for name, s in groups}, names=[by])

    def difference(self, by: str, one: str, other: str) -> pd.DataFrame:
        """Return by class `difference`, `low` and `high`: one group's share less the other's."""
        groups = self.samples_by(by)
        if one == other or not {one, other} <= groups.keys():
            raise InputError(f"Name two different groups of {by!r}: {listed([*groups], 12)}.")
        found = self._intervals(groups[one]).minus(self._intervals(groups[other]))
        return self._frame(found).rename(columns={"share": "difference"})

    def _intervals(self, *samples: Sample) -> Intervals:
        return intervals(Tally.of(samples), self.look.alpha)

    def _frame(self, found: Intervals) -> pd.DataFrame:
        state = self.survey.state
        names = [each.name for each in state.classes]
        index = pd.Index(
            names, object, name="tag" if state.has_tags else "class", tupleize_cols=False
        )
        return pd.DataFrame({"share": found.share, "low": found.low, "high": found.high}, index)
