"""A snapshot is a project at one moment, which is all that a reader ever sees of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial

from sslviz.data import Dataset
from sslviz.goals import Goals
from sslviz.project.contents import Contents, KnownAnswers, Map
from sslviz.result import Question, Result


@dataclass(frozen=True, eq=False)
class Snapshot(Result):
    dataset: Dataset
    goals: Goals
    answers: KnownAnswers | None
    map: Callable[[], Map]
    """The map is made when it is first wanted, and may get a better layout afterwards."""
    questions: Sequence[Question]
    asked: int
    """So many questions were asked for. There may be fewer."""
    early: bool = False
    """The loop is still being set up, so the predictions are stored ones or are about a sample."""
    refitting: bool = False
    problem: str | None = None
    """This says why the latest refit failed."""
    curve: Sequence[tuple[int, float]] = ()
    """For a sample, this is the accuracy against the number of given labels."""

    @classmethod
    def of(
        cls, goals: Goals, contents: Contents, questions: Sequence[Question], asked: int
    ) -> "Snapshot":
        result = {each.name: getattr(goals.result, each.name) for each in fields(Result)}
        map, answers = partial(contents.map, goals.result.graph), contents.answers
        return cls(
            **result, goals=goals, answers=answers, map=map, questions=questions, asked=asked
        )

    @property
    def position(self) -> int:
        """This is the number of its last entry. An action gives it as what was `seen`."""
        return self.ledger.position
