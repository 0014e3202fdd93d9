"""Every goal follows this protocol. It is derived from a result, and keeps no state of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Protocol

from sslviz.goals.estimate import Estimate
from sslviz.learners import Beliefs
from sslviz.log import actions
from sslviz.log.classes import Name
from sslviz.result import Question
from sslviz.stats.recall import Curve

TEST = (
    "The test is a sequential one for sampling without replacement, so it is valid whenever the "
    "checks stop (Waudby-Smith and Ramdas 2020)"
)

Check = tuple[Name, Name]
"""A random row had this label, and got this answer. An answer of None is "cannot tell"."""


class Stage(StrEnum):
    learning = "learning"
    checking = "checking"
    proved = "proved"
    stale = "stale"
    """It was proved, and its labels have changed. Nothing is asked until the goal is renewed."""
    blocked = "blocked"
    """More rows are skipped or disputed than may be wrong."""


class Status(NamedTuple):
    """A status says how a goal stands."""

    title: str
    target: float
    stage: Stage
    answers_left: int | None
    """It is a rough forecast, and None while nothing can be said."""
    headline: str
    note: str | None = None
    remedy: str | None = None
    """The owner could "renew" the goal, or "unskip" rows."""
    so_far: str | None = None
    """This much is proved already."""
    curve: Curve | None = None
    ending: tuple[str, str] | None = None
    """This heading and sentence stand in for a question at the end, unless the usual ones do."""


@dataclass(frozen=True)
class Claim:
    """A claim is what random checks have shown, for a reader who was not there."""

    title: str
    sentence: str
    assumption: str
    method: list[str]
    caveat: str | None = None
    """It says that the claim is out of date, or short of its goal."""
    checks: Sequence[Check] = ()
    curve: Curve | None = None
    tag: int | None = None
    """Among the claims of a field of tags, it is about the tag of this ID, or about whole rows."""

    shares: Estimate | None = None
    """It is about these shares, and says nothing of how many labels are right."""

    def in_field(self, title: str) -> "Claim":
        """Return it with a sentence that names its field, for a project that has several."""
        sentence = self.sentence[0].lower() + self.sentence[1:]
        return replace(self, sentence=f"In the field “{title}”, {sentence}")


class Goal(Protocol):
    @property
    def leads(self) -> bool:
        """It is the goal that is set, so the labeling loop asks its questions."""

    def status(self) -> Status | None:
        """Say how it stands, if it is set."""

    def questions(self, count: int) -> list[Question] | None:
        """Return up to `count`, the best first. None leaves the choice to the query strategy."""

    def beliefs(self) -> Beliefs | None:
        """Return other beliefs than the learners', if it asks by a ranking of its own."""

    def blind_rows(self) -> list[int]:
        """Return the random checks that are waiting, whose labels no page may show."""

    def due_step(self, seed: Callable[[], int]) -> actions.SamplingStep | None:
        """Return what must be logged before the next question, if anything must."""

    def claims(self) -> list[Claim]:
        """Return what it has shown, even if another goal has followed it."""
