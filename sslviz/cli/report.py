"""Write one HTML page with what is proved about a project's labels, and how they came about."""

import argparse
import sys
import time
from contextlib import closing

from sslviz.cli.flags import add_output, add_project
from sslviz.errors import InputError
from sslviz.io.saving import check_place, replacing
from sslviz.project import open_project
from sslviz.ui.report import report_html


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_project(parser)
    add_output(parser, "OUT.html")


def run(args: argparse.Namespace) -> None:
    if args.output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write {str(args.output)!r}: a report's name ends in .html.")
    check_place(args.output)
    with closing(open_project(args.project)) as project:
        if project.map.drawing:
            print("Drawing the map", file=sys.stderr)
        while project.map.drawing:
            time.sleep(0.1)
        page = report_html(project)
    with replacing(args.output) as file:
        file.write(page.encode())
    print(f"Wrote the report to {args.output}", file=sys.stderr)
