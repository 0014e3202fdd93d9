"""This module keeps a project's experiments in its file, score by score.

A run is one set of curves, and a score one accuracy in it. For each field or tag, each kind has
one JSON document that lists its runs, and one for the last number that was given out.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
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

    @property
    def point(self) -> tuple[str, int, int]:
        return self.series, self.labels, self.seed


@dataclass(frozen=True, kw_only=True)
class Run:
    number: int = 0
    settings: dict[str, Any]
    """These settings differ from the defaults."""
    answers: str
    """This is "sample" if it was scored against hidden true classes, or else "given"."""
    rows: int
    """The project had this many rows."""
    scored: int
    """Each accuracy is a share of this many rows."""
    planned: int
    """The run has this many scores once it is complete."""
    scores: list[Score] = field(default_factory=list)
    plan: dict[str, Any] = field(default_factory=dict)
    """The run can be continued or repeated from this, unless it is empty."""

    @property
    def is_complete(self) -> bool:
        return len(self.scores) >= self.planned


def score_table(scores: Iterable[Score]) -> pd.DataFrame:
    """Return one row per score, in an order that does not depend on which finished first."""
    rows = ((each.series, each.labels, each.seed, each.accuracy) for each in scores)
    return pd.DataFrame(sorted(rows), columns=COLUMNS)


class StoredRuns:
    def __init__(
        self, store: Store, kind: ExperimentName, field: int = 0, tag: int | None = None
    ) -> None:
        self.key = kind + f"-field-{field}" * bool(field) + f"-tag-{tag}" * (tag is not None)
        """This tells them from the project's other runs."""
        self._store, self._name = store, f"runs/{self.key}"
        self._last = f"{self._name}/last"

    def read(self) -> dict[int, Run]:
        """Return the runs by number, the oldest first."""
        stored = self._store.document(self._name) or []
        with self._store.decoding():
            return {each["number"]: _decode(**each) for each in stored}

    def begin(self, run: Run) -> int:
        """Store `run` under a number that is never used again, and return that number."""
        with self._changed() as (runs, last):
            runs[last + 1] = asdict(replace(run, number=last + 1))
        return last + 1

    def add(self, number: int, scores: Sequence[Score]) -> None:
        """Add those of `scores` that a run does not have yet, unless it was deleted meanwhile."""
        with self._changed() as (runs, _):
            if number in runs:
                have = {Score(**each).point for each in runs[number]["scores"]}
                runs[number]["scores"] += [asdict(s) for s in scores if s.point not in have]

    def restart(self, number: int, settings: dict[str, Any], plan: dict[str, Any]) -> None:
        """Give a run other settings and drop its scores, unless it was deleted meanwhile."""
        with self._changed() as (runs, _):
            if number in runs:
                runs[number] |= {"settings": settings, "plan": plan, "scores": []}

    def delete(self, number: int) -> None:
        with self._changed() as (runs, _):
            runs.pop(number, None)

    @contextmanager
    def _changed(self) -> Iterator[tuple[dict[int, dict[str, Any]], int]]:
        with self._store.writing() as file:
            with self._store.decoding():
                runs = {each["number"]: each for each in file.document(self._name) or []}
            last = max([file.document(self._last) or 0, *runs])
            yield runs, last
            file.put(documents={self._name: list(runs.values()), self._last: max([last, *runs])})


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
