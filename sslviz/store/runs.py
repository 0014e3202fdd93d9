"""This module keeps a project's experiments in its file, score by score.

A run is one press of a button, and a score one accuracy in it. Each kind has one JSON document,
which lists its runs, and one for the last number that was given out.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import pandas as pd

from sslviz.store.file import Store

COLUMNS = ["series", "labels", "seed", "accuracy"]

ExperimentName = Literal["curves", "race"]


@dataclass(frozen=True, order=True)
class Score:
    series: str
    """This names a method or a query strategy."""
    labels: int
    seed: int
    accuracy: float
    chosen: dict[str, Any] = field(default_factory=dict, compare=False)
    """A perceptron ended up with these settings."""


@dataclass(frozen=True)
class Run:
    number: int
    settings: dict[str, Any]
    """These settings differ from the defaults."""
    answers: str
    """This is "sample" if it was scored against a sample's true classes, or else "given"."""
    rows: int
    """The project had this many rows."""
    scored: int
    """Each accuracy is a share of this many rows."""
    planned: int
    """The run has this many scores once it is complete."""
    scores: list[Score] = field(default_factory=list)


def score_table(scores: Iterable[Score]) -> pd.DataFrame:
    """Return one row per score, in an order that does not depend on which finished first."""
    rows = ((each.series, each.labels, each.seed, each.accuracy) for each in scores)
    return pd.DataFrame(sorted(rows), columns=COLUMNS)


class StoredRuns:
    def __init__(self, store: Store, kind: ExperimentName) -> None:
        self._store, self._name = store, f"runs/{kind}"
        self._last = f"runs/{kind}/last"

    def read(self) -> dict[int, Run]:
        """Return the runs by number, the oldest first."""
        return self._decoded(self._store.document(self._name))

    def begin(
        self, settings: dict[str, Any], *, answers: str, rows: int, scored: int, planned: int
    ) -> int:
        """Store a run with no scores yet, and return its number, which is never used again."""
        with self._changed() as (runs, last):
            number = last + 1
            runs[number] = Run(number, settings, answers, rows, scored, planned)
        return number

    def add(self, number: int, scores: Sequence[Score]) -> None:
        """Add `scores` to a run, unless it was deleted meanwhile."""
        with self._changed() as (runs, _):
            if number in runs:
                runs[number].scores.extend(scores)

    def delete(self, number: int) -> None:
        with self._changed() as (runs, _):
            runs.pop(number, None)

    def _decoded(self, stored: list[dict[str, Any]] | None) -> dict[int, Run]:
        with self._store.decoding():
            return {each["number"]: _decode(**each) for each in stored or []}

    @contextmanager
    def _changed(self) -> Iterator[tuple[dict[int, Run], int]]:
        with self._store.writing() as file:
            runs = self._decoded(file.document(self._name))
            last = max([file.document(self._last) or 0, *runs])
            yield runs, last
            stored = [asdict(each) for each in runs.values()]
            file.put(documents={self._name: stored, self._last: max([last, *runs])})


def download_frame(runs: Sequence[Run], series: str) -> pd.DataFrame:
    """Return one row per score, with its run's settings. `series` names that column."""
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
        for score in sorted(run.scores)
    ]
    return pd.DataFrame(rows)


def _decode(scores: list[dict[str, Any]], **fields: Any) -> Run:
    return Run(**fields, scores=[Score(**score) for score in scores])
