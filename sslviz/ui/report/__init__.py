"""The report is one page for someone who was not there. It has no script and fetches nothing."""

import time
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import jinja2
import pandas as pd
from scipy.stats import binomtest

from sslviz.goals.audit import confusions
from sslviz.goals.goal import Check
from sslviz.log import Ledger, actions
from sslviz.log.annotations import Annotation, Kind
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.ui.palette import UNREACHED, class_colour
from sslviz.ui.report.map import draw_map
from sslviz.version import VERSION

SOURCES = {
    "human": "Answered",
    "bulk": "Given in bulk",
    "imported": "Imported",
    "sample": "From the sample's answers",
    "propagated": "Predicted",
    "model": "By a model",
    "unreached": "No label",
}
KINDS = {Kind.skip: "skipped", Kind.bulk: "in bulk", Kind.imported: "imported"}
REASONS = {
    "question": "asked one by one",
    "grid": "on a page of several items",
    "split": "while splitting a class",
    "second": "as a second opinion",
    "settled": "to settle a dispute",
    "merge": "from a merged project",
    "audit": "in an audit",
    "doubt-kept": "kept on review",
    "doubt-changed": "changed on review",
    "table": "corrected on the Review page",
}
PAUSE = 30 * 60
"""After so many seconds without an answer, the next begins another sitting."""


class ClassAccuracy(NamedTuple):
    name: Hashable
    right: int
    checked: int
    low: float
    high: float


@dataclass
class Sitting:
    who: str
    first: float | None
    last: float | None
    rows: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    """They are counted by how they were answered."""


def report_html(project: Project) -> str:
    snapshot = project.settled()
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "n": "{:,}".format,
        "share": "{:.0%}".format,
        "counted": counted,
        "by_class": by_class,
        "confusions": confusions,
        "moment": lambda seconds: f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M}",
    }
    state = snapshot.state
    colours = {each.id: class_colour(each.colour) for each in state.classes} | {-1: UNREACHED}
    claims = snapshot.goals.claims()
    return environment.get_template("page.html").render(
        name=project.name,
        state=state,
        made=time.time(),
        version=VERSION,
        claims=claims,
        samples=[claim for claim in claims if claim.checks],
        colours=colours,
        map=draw_map(snapshot, snapshot.map().layout, colours),
        counts=_counts(snapshot),
        sittings=sittings(snapshot.ledger),
    )


def _counts(snapshot: Snapshot) -> pd.DataFrame:
    """Rows by class ID and by the sources that occur, with -1 last if a row has no class."""
    table = pd.crosstab(snapshot.row_classes, snapshot.predictions()["source"].to_numpy())
    ids = sorted(snapshot.state.by_id, key=lambda id: str(snapshot.state.by_id[id].name).casefold())
    ids += [-1] if -1 in table.index else []
    table = table.reindex(ids, fill_value=0)[[source for source in SOURCES if source in table]]
    return table.rename(columns=SOURCES)


def sittings(ledger: Ledger) -> list[Sitting]:
    """Group the answers that were not undone, the earliest first."""
    every: list[Sitting] = []
    latest: dict[str, Sitting] = {}
    for _, action, origin, when, _ in ledger.standing():
        for each in actions.annotations_of(action):
            if each.kind == Kind.removal or not len(each.rows):
                continue
            sitting = latest.get(origin.who)
            if sitting is None or abs((when or 0) - (sitting.last or 0)) > PAUSE:
                every.append(sitting := Sitting(origin.who, when, when))
            latest[origin.who], sitting.last = sitting, when
            sitting.rows[_how(each, origin.why)] += len(each.rows)
    return every


def _how(annotation: Annotation, why: str) -> str:
    if annotation.source == "sample":
        return "from the sample's answers"
    return KINDS.get(annotation.kind) or REASONS.get(why, f"by {why}" if why else "labeled")


def by_class(checks: Sequence[Check]) -> list[ClassAccuracy]:
    """Return the checks by their label, the least often right first, with Clopper-Pearson bounds.

    "Cannot tell" counts as wrong for the low end, and as right for the high end.
    """
    answers = defaultdict(list)
    for label, answer in checks:
        answers[label].append(answer)
    rows = []
    for label, given in answers.items():
        right = 0 if label is None else given.count(label)
        low = binomtest(right, len(given)).proportion_ci().low
        high = binomtest(right + given.count(None), len(given)).proportion_ci().high
        rows.append(ClassAccuracy(label, right, len(given), low, high))
    return sorted(rows, key=lambda row: (row.right / row.checked, -row.checked, str(row.name)))
