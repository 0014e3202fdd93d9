"""The experiments that were run on a project, kept in its file score by score.

Each kind has one JSON document, which lists its runs.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import pandas as pd

from sslviz.store.file import Store

COLUMNS = ["series", "labels", "seed", "accuracy"]

Kind = Literal["curves", "race"]


@dataclass(frozen=True)
class Score:
    series: str
    """A method, or a query strategy."""
    labels: int
    seed: int
    accuracy: float
    chosen: dict[str, Any] = field(default_factory=dict)
    """The settings that a perceptron ended up with."""


@dataclass(frozen=True)
class Run:
    number: int
    settings: dict[str, Any]
    """Those that differ from the defaults."""
    answers: str
    """What it was scored against: the "sample"'s answers, or the "given" labels."""
    rows: int
    """How many the project had."""
    scored: int
    """How many rows each accuracy is a share of."""
    planned: int
    """How many scores it has once it is complete."""
    scores: list[Score] = field(default_factory=list)

    def table(self) -> pd.DataFrame:
        """One row per score, in an order that does not depend on which finished first."""
        rows = ((each.series, each.labels, each.seed, each.accuracy) for each in self.scores)
        return pd.DataFrame(sorted(rows), columns=COLUMNS)


class StoredRuns:
    def __init__(self, store: Store, kind: Kind) -> None:
        self._store, self._name = store, f"runs/{kind}"

    def read(self) -> dict[int, Run]:
        """By number, the oldest first."""
        return self._decoded(self._store.document(self._name))

    def begin(
        self, settings: dict[str, Any], *, answers: str, rows: int, scored: int, planned: int
    ) -> int:
        """Store a run with no scores yet, and return its number."""
        with self._changed() as runs:
            number = max(runs, default=0) + 1
            runs[number] = Run(number, settings, answers, rows, scored, planned)
        return number

    def add(self, number: int, scores: Sequence[Score]) -> None:
        """A run that was deleted meanwhile stays deleted."""
        with self._changed() as runs:
            if number in runs:
                runs[number].scores.extend(scores)

    def delete(self, *numbers: int) -> None:
        with self._changed() as runs:
            for number in numbers:
                runs.pop(number, None)

    def _decoded(self, stored: list[dict[str, Any]] | None) -> dict[int, Run]:
        with self._store.decoding():
            return {each["number"]: _decode(**each) for each in stored or []}

    @contextmanager
    def _changed(self) -> Iterator[dict[int, Run]]:
        with self._store.writing() as file:
            runs = self._decoded(file.document(self._name))
            yield runs
            file.put(documents={self._name: [asdict(each) for each in runs.values()]})


def download_frame(runs: Sequence[Run], series: str) -> pd.DataFrame:
    """One row per score, with all that is needed to read it. `series` heads that column."""
    rows = [
        {
            "run": run.number,
            series: score.series,
            "labels": score.labels,
            "seed": score.seed,
            "accuracy": score.accuracy,
            "scored_rows": run.scored,
            "answers": run.answers,
            **run.settings,
            **score.chosen,
        }
        for run in runs
        for score in sorted(run.scores, key=lambda each: (each.series, each.labels, each.seed))
    ]
    return pd.DataFrame(rows)


def _decode(scores: list[dict[str, Any]], **fields: Any) -> Run:
    return Run(**fields, scores=[Score(**score) for score in scores])
