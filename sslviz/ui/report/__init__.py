"""One page about a project, for someone who was not there. It has no script and fetches nothing."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from sslviz.loop import Ledger, actions
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.ui.palette import UNREACHED, class_colour
from sslviz.ui.report.claims import claims_of
from sslviz.ui.report.map import draw_map
from sslviz.version import VERSION

SOURCES = {
    "human": "By a person",
    "imported": "Imported",
    "sample": "From the sample's answers",
    "propagated": "Inferred",
    "model": "By a model",
    "unreached": "Unreached",
}
REASONS = {
    actions.QUESTION: "to questions",
    actions.CLICK: "by click",
    actions.LASSO: "by lasso",
    actions.GRID: "in a grid",
    actions.SPLIT: "in a split",
    actions.SECOND: "as a second opinion",
    actions.SETTLED: "settling a dispute",
    actions.MERGED: "from a merged project",
    actions.AUDIT: "in an audit",
    actions.IMPORT: "imported",
    actions.KEPT: "kept on review",
    actions.CHANGED: "changed on review",
    actions.CORRECTED: "in the table",
}
PAUSE = 30 * 60
"""After so many seconds without an answer, the next begins another sitting."""


@dataclass
class Sitting:
    who: str
    first: float | None
    last: float | None
    rows: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    """By how they were answered."""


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
        "moment": lambda seconds: f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M}",
    }
    state = snapshot.state
    colours = {each.id: class_colour(each.colour) for each in state.classes} | {-1: UNREACHED}
    claims = claims_of(snapshot)
    return environment.get_template("page.html").render(
        name=project.name,
        state=state,
        made=time.time(),
        version=VERSION,
        claims=claims,
        samples=[claim for claim in claims if claim.checks],
        colours=colours,
        map=draw_map(snapshot, project.map.layout, colours),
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
    """The answers that were not undone, the earliest first."""
    every: list[Sitting] = []
    latest: dict[str, Sitting] = {}
    for _, action, origin, when in ledger.standing:
        if not isinstance(
            action, actions.Label | actions.Skip | actions.AddRows | actions.SplitClass
        ):
            continue
        if not (rows := np.size(action.rows)):
            continue
        sitting = latest.get(origin.who)
        if sitting is None or abs((when or 0) - (sitting.last or 0)) > PAUSE:
            every.append(sitting := Sitting(origin.who, when, when))
        latest[origin.who], sitting.last = sitting, when
        sitting.rows[_how(action, origin.why)] += rows
    return every


def _how(action: actions.Action, why: str) -> str:
    if isinstance(action, actions.Skip):
        return "skipped"
    if isinstance(action, actions.Label) and action.source == "sample":
        return "from the sample's answers"
    return REASONS.get(why, f"by {why}" if why else "labeled")
