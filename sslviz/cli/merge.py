"""Join copies of a project that were labeled apart. Where people differ, the row is disputed."""

import argparse
import sys
import tempfile
from pathlib import Path

from sslviz.data import check_place, replacing
from sslviz.errors import InputError
from sslviz.phrases import counted
from sslviz.project import Project, open_project
from sslviz.project.merging import given_and_disputed, merge_projects
from sslviz.store import Catalog
from sslviz.store.catalog import SUFFIX


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="PROJECT", help="a project's name or its file")
    parser.add_argument("others", metavar="PROJECT", nargs="+", help="copies of it")
    parser.add_argument(
        "-o", "--output", metavar=f"OUT{SUFFIX}", type=Path, required=True, help="the new project"
    )


def run(args: argparse.Namespace) -> None:
    check_place(args.output)
    if args.output.suffix != SUFFIX:
        raise InputError(f"{str(args.output)!r} must end in {SUFFIX}.")
    if args.output.exists():
        raise InputError(f"{str(args.output)!r} exists, and may hold work. Choose a new name.")
    copies = [open_project(each) for each in (args.first, *args.others)]
    with tempfile.TemporaryDirectory() as folder:
        merged = Project(merge_projects(copies, catalog=Catalog(Path(folder))))
        with replacing(args.output) as file:
            file.write(merged.store.to_bytes())
    given, disputed = given_and_disputed(merged.log)
    print(
        f"Wrote {args.output}: {counted(given, 'given label')}, {disputed:,} disputed."
        + (" Settle those on the Review page, under Team." if disputed else ""),
        file=sys.stderr,
    )
