"""Label a file from the labels that it has, a list of classes or a column of guesses."""

import argparse
from functools import partial
from pathlib import Path

from sslviz.cli.export import write_export
from sslviz.cli.flags import add_table_output
from sslviz.cli.importing import add_import_flags, load_from_flags
from sslviz.data import check_destination
from sslviz.graph import build_graph
from sslviz.loop import Loop
from sslviz.project.starting import starting_log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)
    add_table_output(parser)
    add_import_flags(parser)


def run(args: argparse.Namespace) -> None:
    check_destination(args.output, args.format)
    dataset = load_from_flags(args, needs_labels=True)
    graphs = partial(build_graph, dataset.features, empty=dataset.empty)
    loop = Loop(starting_log(dataset).ledger(), graphs, dataset=dataset)
    write_export(dataset, loop.catch_up().predictions(), args.output, args.format)
