"""Write a project's rows with their labels."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from sslviz.cli.flags import add_project, add_table_output
from sslviz.data import check_destination, write_table
from sslviz.errors import InputError
from sslviz.log import Labeling
from sslviz.phrases import COUNTING, counted, listed
from sslviz.project import open_project
from sslviz.project.export import (
    SOURCES,
    Selection,
    controls_of,
    export_fields,
    selected,
    unfound_rows,
)
from sslviz.provenance import INFERRED, SOURCE, UNREACHED, field_column
from sslviz.result import Result

NOTHING_PREDICTED = (
    "No row could be predicted. Label a few rows first, for example with sslviz app. Class names "
    "alone predict texts only if they occur in them, or with --embed."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_project(parser)
    add_table_output(parser)
    parser.add_argument(
        "--answers", action="store_true", help="add each person's answer, and whether they differ"
    )
    parser.add_argument(
        "--checks",
        action="store_true",
        help="mark the random checks of the shares, with their chances and frozen predictions",
    )
    filters = parser.add_argument_group("filters", "Without any, every row is written.")
    filters.add_argument(
        "--field",
        metavar="NAME",
        help="the field that the filters are about (default: the first); all fields are written",
    )
    filters.add_argument(
        "--source",
        action="append",
        default=[],
        metavar="SOURCE",
        help=f"only rows with this source: {', '.join(SOURCES)}; repeat it for several",
    )
    filters.add_argument(
        "--class",
        action="append",
        default=[],
        dest="classes",
        metavar="NAME",
        help="only rows with this class or tag, or in a search for it the found rows; repeat it "
        "for several",
    )
    filters.add_argument(
        "--min-confidence",
        type=float,
        default=0.0,
        metavar="X",
        help="only given labels, and inferred ones with at least this confidence, from 0 to 1",
    )


def run(args: argparse.Namespace) -> None:
    check_destination(args.output, args.format)
    selection = Selection(args.source, args.classes, args.min_confidence)
    project = open_project(args.project)
    fields = project.settled_fields()
    snapshot = fields[project.log.first if args.field is None else project.log.find(args.field)]
    for problem in filter(None, (each.problem for each in fields.values())):
        print(problem, file=sys.stderr)
    _check_classes(args.classes, snapshot.state, is_only_field=len(fields) == 1)
    if unfound := int(unfound_rows(snapshot, selection).sum()):
        print(
            f"Left out {counted(unfound, 'row')} that may have the class, but that the search has "
            "not found. To include them, add: --source given --source inferred",
            file=sys.stderr,
        )
    rows = selected(snapshot, selection).index
    write_export(
        list(fields.values()),
        args.output,
        args.format,
        rows,
        answers=args.answers,
        checks=args.checks,
    )


def write_export(
    fields: Sequence[Result],
    output: Path,
    kind: str | None,
    rows: pd.Index | None = None,
    *,
    answers: bool = False,
    checks: bool = False,
) -> None:
    frame, dataset = export_fields(fields, rows, answers=answers, checks=checks), fields[0].dataset
    assert dataset is not None
    notes = write_table(frame, output, kind=kind, table=dataset.table, controls=controls_of(fields))
    for note in notes:
        print(note, file=sys.stderr)
    summary, predicted = "", 0
    for place, title in enumerate(each.state.title for each in fields):
        counts = frame[field_column(SOURCE, title if place else None)].value_counts()
        summary += f"\n  {title}: " if len(fields) > 1 else " "
        summary += ", ".join(f"{count:,} {source}" for source, count in counts.items())
        predicted += int(counts.filter(INFERRED).sum())
    if predicted:
        print(COUNTING, file=sys.stderr)
    summary = summary if len(frame) else " none passes the filters"
    print(f"Wrote {counted(len(frame), 'row')} to {output}:{summary}", file=sys.stderr)
    if len(frame) and (frame[SOURCE] == UNREACHED).all():
        print(NOTHING_PREDICTED, file=sys.stderr)


def _check_classes(names: Sequence[str], state: Labeling, *, is_only_field: bool) -> None:
    known = [str(each.name) for each in state.classes]
    noun, nouns = ("tag", "tags") if state.has_tags else ("class", "classes")
    for name in (name for name in names if name not in known):
        choices = f"Its {nouns} are {listed(known, 12)}." if known else "It has none yet."
        if is_only_field:
            raise InputError(f"The project has no {noun} {name!r}. {choices}")
        raise InputError(
            f"The field {state.title!r} has no {noun} {name!r}. {choices} For another field, "
            "add --field NAME."
        )
