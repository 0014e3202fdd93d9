"""Write a project's rows with their labels."""

import argparse
import sys
from pathlib import Path

import pandas as pd

from sslviz.cli.flags import add_project, add_table_output
from sslviz.data import Dataset, check_destination, write_table
from sslviz.errors import InputError
from sslviz.phrases import counted, listed
from sslviz.project import open_project
from sslviz.project.export import (
    SOURCES,
    Selection,
    export_frame,
    selected,
    unfound_rows,
    with_answers,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_project(parser)
    add_table_output(parser)
    parser.add_argument(
        "--answers", action="store_true", help="add each person's answer, and whether they differ"
    )
    filters = parser.add_argument_group("filters", "Without any, every row is written.")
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
        help="only rows of this class, or in a search for it the found rows; repeat it for several",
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
    snapshot = open_project(args.project).settled()
    if snapshot.problem:
        print(snapshot.problem, file=sys.stderr)
    known = [str(each.name) for each in snapshot.state.classes]
    for name in args.classes:
        if name not in known:
            choices = f"Its classes are {listed(known, 12)}." if known else "It has none yet."
            raise InputError(f"The project has no class {name!r}. {choices}")
    if unfound := int(unfound_rows(snapshot, selection).sum()):
        print(
            f"Left out {counted(unfound, 'row')} that may have the class, but that the search has "
            "not found. To include them, add: --source given --source inferred",
            file=sys.stderr,
        )
    predictions = selected(snapshot, selection)
    if args.answers:
        predictions = with_answers(predictions, snapshot.state)
    write_export(snapshot.dataset, predictions, args.output, args.format)


def write_export(
    dataset: Dataset, predictions: pd.DataFrame, output: Path, kind: str | None = None
) -> None:
    frame = export_frame(dataset, predictions)
    for note in write_table(frame, output, kind=kind, table=dataset.table):
        print(note, file=sys.stderr)
    sources = ", ".join(f"{n:,} {name}" for name, n in predictions["source"].value_counts().items())
    written = counted(len(predictions), "row")
    print(f"Wrote {written} to {output}: {sources or 'none passes the filters'}", file=sys.stderr)
