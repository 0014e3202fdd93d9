"""The report is one page for someone who was not there. It has no script and fetches nothing."""

import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import jinja2
import pandas as pd
from scipy.stats import binomtest

from sslviz.goals.audit import confusions
from sslviz.goals.goal import Check, Claim
from sslviz.llm.record import run_records
from sslviz.log import Labeling, Ledger, actions
from sslviz.log.annotations import Annotation, Kind
from sslviz.phrases import counted
from sslviz.project import Project, Snapshot
from sslviz.review.tally import rows_by_class
from sslviz.ui.palette import UNREACHED, class_colour
from sslviz.ui.report.map import MapFigure, draw_map
from sslviz.ui.report.methods import Methods, methods
from sslviz.ui.report.shares import share_tables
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


class Section(NamedTuple):
    """This is what the report says of one field."""

    state: Labeling
    claims: list[Claim]
    samples: list[Claim]
    """Of each tag, and of whole rows, this is the first claim that has random checks."""
    colours: dict[int, str]
    map: MapFigure
    counts: pd.DataFrame
    sittings: list[Sitting]
    methods: Methods


def report_html(project: Project) -> str:
    """It covers every field, whichever the `project` is a view of."""
    fields = [project.field(id) for id in project.log.fields]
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
        "place": "{:.2%}".format,
        "counted": counted,
        "by_class": by_class,
        "confusions": confusions,
        "mistakes_by_tag": mistakes_by_tag,
        "share_tables": share_tables,
        "moment": lambda seconds: f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M}",
    }
    return environment.get_template("page.html").render(
        name=project.name,
        made=time.time(),
        version=VERSION,
        fields=[_section(each, has_others=len(fields) > 1) for each in fields],
    )


def _section(project: Project, *, has_others: bool) -> Section:
    snapshot = project.settled()
    state, claims = snapshot.state, snapshot.goals.claims()
    colours = {each.id: class_colour(each.colour) for each in state.classes} | {-1: UNREACHED}
    samples: dict[int | None, Claim] = {}
    for claim in (claim for claim in claims if claim.checks):
        samples.setdefault(claim.tag, claim)
    return Section(
        state,
        [claim.in_field(state.title) for claim in claims] if has_others else claims,
        list(samples.values()),
        colours,
        draw_map(snapshot, snapshot.map().layout, colours),
        _counts(snapshot),
        sittings(snapshot.ledger),
        methods(snapshot, claims, run_records(project)),
    )


def _counts(snapshot: Snapshot) -> pd.DataFrame:
    """Rows by class ID and by the sources that occur, with -1 last if a row has no class."""
    if snapshot.state.has_tags:
        table = rows_by_class(snapshot).set_axis(list(snapshot.state.by_id))
        table = table.loc[:, table.any()].rename(columns={"inferred": "propagated"})
    else:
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


def mistakes_by_tag(checks: Sequence[Check]) -> list[tuple[Hashable, int, int]]:
    """Return how often checks of whole rows found each tag wrongly given, and how often missing."""
    extra: Counter[Hashable] = Counter()
    missing: Counter[Hashable] = Counter()
    for label, answer in checks:
        if isinstance(answer, tuple):
            had = label if isinstance(label, tuple) else ()
            extra.update(tag for tag in had if tag not in answer)
            missing.update(tag for tag in answer if tag not in had)
    return [(tag, extra[tag], missing[tag]) for tag, _ in (extra + missing).most_common()]
