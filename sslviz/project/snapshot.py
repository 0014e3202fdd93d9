"""A snapshot is one field of a project at one moment, which is all that a reader sees of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any

from sslviz.data import Dataset
from sslviz.goals import Goals
from sslviz.project.contents import Contents, KnownAnswers, Map
from sslviz.result import Question, Result
from sslviz.tag_result import TagResult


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
        cls,
        goals: Goals,
        contents: Contents,
        questions: Sequence[Question],
        asked: int,
        field: int = 0,
    ) -> "Snapshot":
        map, answers = partial(contents.map, goals.result.graph), contents.of_field(field)[1]
        kind = TagSnapshot if isinstance(goals.result, TagResult) else Snapshot
        more: dict[str, Any] = {
            "answers": answers,
            "map": map,
            "questions": questions,
            "asked": asked,
        }
        return kind(**_parts(goals.result), goals=goals, **more)

    @property
    def position(self) -> int:
        """This is the number of its last entry. An action gives it as what was `seen`."""
        return self.ledger.position


@dataclass(frozen=True, eq=False)
class TagSnapshot(TagResult, Snapshot):
    def view(self, tag: int) -> Snapshot:
        """Return the snapshot that shows one tag as two classes. Its questions are the field's."""
        if tag not in self._views:
            goals = Goals(self.of_tag(tag), self.goals)
            more: dict[str, Any] = {
                "answers": self.answers and self.answers.of_tag(tag, self.state),
                "map": self.map,
                "questions": self.questions,
                "asked": self.asked,
            }
            self._views[tag] = Snapshot(**_parts(goals.result), goals=goals, **more)
        return self._views[tag]

    @cached_property
    def _views(self) -> dict[int, Snapshot]:
        return {}


def _parts(result: Result) -> dict[str, Any]:
    return {each.name: getattr(result, each.name) for each in fields(Result)}
